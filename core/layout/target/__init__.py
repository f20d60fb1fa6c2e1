"""One target: what is asked of it, where a stack can stand on it, and where the map says that each belongs."""
