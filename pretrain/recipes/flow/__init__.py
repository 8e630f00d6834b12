"""Trains the shipped flow network."""
