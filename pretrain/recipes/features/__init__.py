"""Adapts DINOv2 to see framing, from stills and photographs. It sees no labelled film."""
