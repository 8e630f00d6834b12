"""Doing work film by film: on all the cores or on a cluster, and only once."""
