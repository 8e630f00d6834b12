"""The modalities that are worked out from others, and from which."""

READS = {"camera": ("segmentation", "saliency")}
