"""Label files as people type them, rounds of labelling, and the list of films."""
