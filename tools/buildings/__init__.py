"""Buildings as artists model them, for tests and measurements: python -m tools.buildings LAYOUTS."""
