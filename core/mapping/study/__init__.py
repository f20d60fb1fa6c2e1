"""Learns from a study of mapped points, and measures what was learned. Nothing here is imported at run time."""
