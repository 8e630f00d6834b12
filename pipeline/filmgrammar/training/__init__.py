"""Training LWSRNet on a manifest."""
