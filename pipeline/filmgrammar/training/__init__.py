"""Training a network on a manifest."""
