"""Finding shots in saved tables, and cutting them out of their films."""
