"""LWSRNet: what goes in, its parts, its losses and its checkpoints."""
