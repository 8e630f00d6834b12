"""The published methods that LWSRNet is compared with."""
