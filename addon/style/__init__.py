"""Ranking, swapping and tagging by style, for the operators and the console alike."""
