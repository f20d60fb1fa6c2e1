"""Learns from a study of mapped points, and measures what was learned."""
