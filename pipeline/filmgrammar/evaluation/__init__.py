"""Scoring guesses against labels."""
