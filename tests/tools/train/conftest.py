from furniture_sets import described, furniture  # noqa: F401
