"""Finding, opening, decoding and writing video files."""
