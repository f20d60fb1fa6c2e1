"""Infers a scene's real size. It comes before every rule that has a size in metres, and so uses none."""
