"""Which objects are walls, where their openings are, and the rooms that they make."""
