"""Fits the scale model on the adapted encoder, and one model for each held-out film."""
