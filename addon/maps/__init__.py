"""Transfer Maps, for the operator and the console alike."""
