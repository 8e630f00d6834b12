"""A study: the params, folders and remembered results that the stages share."""
