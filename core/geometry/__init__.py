"""Meshes, boxes, polygons and graphs: what knows nothing of rooms."""
