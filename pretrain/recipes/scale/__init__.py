"""Calibrates the scale model on the labelled films, and one model for each held-out film."""
