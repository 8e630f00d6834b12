"""Turning the data sets and edit lists that people have into a study's films and labels."""
