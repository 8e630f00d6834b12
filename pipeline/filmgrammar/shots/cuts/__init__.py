"""Our boundary detector: likeness between tiny pictures, read by a small temporal network."""
