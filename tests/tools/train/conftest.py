from helpers.furniture import described, furniture  # noqa: F401
