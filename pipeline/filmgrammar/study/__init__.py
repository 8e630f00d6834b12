"""A study: the params, folders and checks that the stages share."""
