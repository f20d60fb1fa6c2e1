"""Which objects are one floor, what of them can be stood on, and the terrain under it."""
