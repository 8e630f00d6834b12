"""Optical flow between two pictures."""
