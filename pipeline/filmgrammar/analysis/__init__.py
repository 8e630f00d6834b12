"""Labelling a film's shots with trained models."""
