"""Transfer Layout, for the operators and the console alike."""
