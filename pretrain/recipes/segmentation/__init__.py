"""Trains the shipped segmentation network."""
