"""Writing the shot table in the formats that people use."""
