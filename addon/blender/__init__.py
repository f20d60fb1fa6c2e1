"""Moves data in and out of Blender: arrays, units, marks, duplicating, removing and stored records."""
