"""Fixtures for the tests of the style distance and of its training: three sets of furniture made by code."""

import numpy as np
import pytest

from likewise.core.style.description import describe
from tools.fixtures.furniture_sets import FurnitureStyle, make_furniture

STYLES = {
    "plain": FurnitureStyle("straight", "none", 4, 0.02, 0.03, 0.1, 0, 0.0, 2),
    "turned": FurnitureStyle("turned", "knobs", 16, 0.025, 0.025, 0.35, 3, 0.0, 4),
    "chunky": FurnitureStyle("tapered", "slats", 6, 0.045, 0.07, 0.2, 1, 0.15, 3),
}


@pytest.fixture(scope="session")
def furniture():
    rng = np.random.default_rng(3)
    functions = ("chair", "table", "cabinet")
    return {
        (name, function): make_furniture(style, function, rng)
        for name, style in STYLES.items()
        for function in functions
    }


@pytest.fixture(scope="session")
def described(furniture):
    return {key: describe(*mesh) for key, mesh in furniture.items()}
