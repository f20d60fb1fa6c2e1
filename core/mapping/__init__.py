"""Where a point of one outline belongs in another (Hecher et al. 2018)."""
