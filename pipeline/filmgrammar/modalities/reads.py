"""What running a modality takes to know about it, without importing it."""

READS = {"camera": ("segmentation", "saliency")}  # worked out from these others
IN_THREADS = ("camera", "features", "saliency", "segmentation")  # safe for several shots at once
