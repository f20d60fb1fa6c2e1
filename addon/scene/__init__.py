"""Reads the scene into core's types, and writes results back."""
