"""The values of `model.architecture` other than `lwsrnet`."""

BASELINES: dict[str, str] = {}  # name to "module:Class" in this package
