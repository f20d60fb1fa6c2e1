"""Geometry and learning on arrays and shapely. Nothing here imports bpy or mathutils."""
