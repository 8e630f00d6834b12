"""From a film and its shots to a record of small pictures and point tracks per shot."""
