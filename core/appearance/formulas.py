"""A material as a formula, which is worked out at points of a mesh without Blender and without rendering.

Values are (n, 1) for numbers and (n, 3) for colours and vectors; n is 1 for what is the same everywhere. What a missing
texture would have given is NaN.
"""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True)
class Texture:
    """An image that is read only if it is looked at."""

    key: str  # changes whenever its pixels do
    pixels: Callable[[], Floats | None] = field(repr=False)  # (height, width, 4), bottom row first; None if missing
    is_srgb: bool


class Formula:
    """`operation(*settings, *values of the inputs)`. Settings are plain values, which their `repr` tells apart."""

    def __init__(self, operation: Callable[..., Floats], *inputs: "Formula", settings: tuple[Any, ...] = ()) -> None:
        self.operation, self.inputs, self.settings = operation, inputs, settings
        own = settings[:1] if operation is _attribute else ()
        self.attributes: frozenset[str] = frozenset(own).union(*(each.attributes for each in inputs))
        parts = operation.__name__, settings, [each.key for each in inputs]
        self.key: str = hashlib.sha256(repr(parts).encode()).hexdigest()

    def at(self, attributes: Mapping[str, Floats]) -> Floats:
        """The value at n points, given the mesh's attributes there. One that the mesh lacks is NaN."""
        values: dict[str, Floats] = {}

        def value(formula: Formula) -> Floats:
            if formula.key not in values:
                given = [attributes] if formula.operation is _attribute else map(value, formula.inputs)
                values[formula.key] = formula.operation(*formula.settings, *given)
            return values[formula.key]

        with np.errstate(all="ignore"):  # artists do divide by zero
            return value(self)


def constant(*numbers: float) -> Formula:
    return Formula(_constant, settings=numbers)


def attribute(name: str) -> Formula:
    """(n, 4): a colour with its alpha, or a vector with a one."""
    return Formula(_attribute, settings=(name,))


def _constant(*numbers: float) -> Floats:
    return np.array([numbers], np.float32)


def _attribute(name: str, attributes: Mapping[str, Floats]) -> Floats:
    return attributes.get(name, np.full((1, 4), np.nan, np.float32))
