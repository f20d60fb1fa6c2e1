"""Reads the scene once a click, into the types of `core.scene`."""
