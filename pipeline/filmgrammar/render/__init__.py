"""The virtual camera: it re-shoots layered scenes along a known path."""
