"""The one exception that artists see."""


class LikewiseError(ValueError):
    """Input that cannot be used. The message names the object and the remedy."""
