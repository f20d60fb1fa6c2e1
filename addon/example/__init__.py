"""The scenes of Add Example Scene, modelled by code: bedrooms with a showroom, a restaurant, and a park."""
