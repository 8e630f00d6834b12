"""What the network sees besides the frame: flow, segmentation and saliency."""
