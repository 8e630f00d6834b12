"""Tells titles from pictures. It learns from rendered cards and is tested on real films."""
