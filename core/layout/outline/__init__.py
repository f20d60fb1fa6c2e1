"""A floor's outline and openings as the solver meets them, on the example and on a target alike."""
