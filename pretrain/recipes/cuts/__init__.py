"""The boundary detector, from real shots joined by rendered transitions."""
