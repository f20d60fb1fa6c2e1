"""Trains the style distance, and measures it on styles that it has not seen."""
