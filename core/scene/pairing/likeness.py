"""How unlike two rooms are, by what a floor plan shows of them."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...geometry.polygons import widest_circle
from .connections import Connections


@dataclass(frozen=True, eq=False)
class Profiles:
    """Of some rooms."""

    values: Floats  # (n, k)


def profiles_of(connections: Connections, flat: list[int]) -> Profiles:
    floors = [connections.floors[row] for row in flat]
    return Profiles(
        np.array(
            [
                (np.log(f.polygon.area), np.log(widest_circle(f.polygon, 0.05)[1]), bool(f.windows), len(f.doors) > 2)
                for f in floors
            ]
        )
    )


def unlikeness(targets: Profiles, examples: Profiles) -> Floats:
    """(t, e), 0 for twins."""
    return np.abs(targets.values[:, None] - examples.values).sum(2)
