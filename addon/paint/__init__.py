"""Reads the example's paint, and writes it on targets."""
