"""The values of `model.backbone`: a file each, with `build(channels, depth)`."""
