"""How much colour counts against form. This module loads no library, since the sidebar's settings use it."""

from numbers import Real

from ..errors import LikewiseError

COLOUR_WEIGHT = 0.4  # from 0 to 1. Sets are found about equally well from 0.3 to 0.5


def checked_colour(colour: float) -> float:
    if not (isinstance(colour, Real) and 0 <= colour <= 1):
        raise LikewiseError(f"Give colour a weight from 0 for form alone to 1 for colour alone, not {colour!r:.80}.")
    return float(colour)
