"""The camera's path through a shot, fitted to its point tracks."""
