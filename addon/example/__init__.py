"""The scenes of Add Example Scene, modelled by code: bedrooms with a showroom, and a park with empty lots."""
