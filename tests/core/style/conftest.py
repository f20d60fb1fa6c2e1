from furniture_sets import described, pieces  # noqa: F401
