"""Names the scale and camera movement of every shot in a film."""
