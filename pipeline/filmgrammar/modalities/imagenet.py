"""The colour scale of encoders that were pretrained on ImageNet."""

MEAN = (0.485, 0.456, 0.406)
STD = (0.229, 0.224, 0.225)
