"""Trains the shipped saliency network."""
