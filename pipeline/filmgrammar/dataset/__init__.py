"""From shots and labels to a manifest that is split by film."""
