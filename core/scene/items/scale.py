"""Guesses the unit of an asset whose file states none."""

import numpy as np

WRONG_UNIT = 20  # an asset is this many times the size of what it replaces
FILE_UNITS = 0.01, 0.001  # metres a unit, in a file that states none


def likely_unit(size: float, expected: float) -> float:
    """Metres for one unit of a file that states none, given the mesh's size and roughly what it should be."""
    if size < WRONG_UNIT * expected:
        return 1.0
    return min(FILE_UNITS, key=lambda unit: abs(np.log(size * unit / expected)))
