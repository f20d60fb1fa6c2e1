"""Rooms with all that is in them, and which of them the artist means."""
