"""Gives scattered copies their spacing again, where the map has pressed them together."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.boxes import SLACK
from ...geometry.plane import GOLDEN_ANGLE, nearest, turns_along
from ...steps import Progress, Steps
from ..target.copies import Copies
from ..target.space import TargetSpace

RELAXATIONS = 8
NEIGHBOURS = 6  # that push each copy
KEPT_SPACING = 0.85  # the share of its distance to the next in the example that a plant tries to keep


def relax(space: TargetSpace, copies: Copies, standing: Copies, spacings: Floats, margins: Floats) -> Steps[Copies]:
    """Push scattered copies apart, all at once, and away from the outline and from those that already stand."""
    if not len(copies):
        return copies
    centres, radii = space.example.centres, space.example.colliders.radii[copies.stack]
    start, fixed = copies.motion.points(centres[copies.stack]), standing.motion.points(centres[standing.stack])
    spacings, margins = np.maximum(spacings, 2 * radii), np.maximum(margins, radii)
    ways_out = space.heading * np.exp(1j * GOLDEN_ANGLE * np.arange(len(start)))  # for those on the very same spot
    points = space.outline.inset(start, margins)
    for step in range(RELAXATIONS):
        crowd = np.concatenate([points, fixed])
        if step % 2 == 0:
            near = nearest(crowd, points, NEIGHBOURS + 1)[1]
            wanted = _wanted_distances(near, spacings, radii, len(fixed))
            yield Progress(f"Planting {space.floor.name}", 0.5)
        offsets = points[:, None] - crowd[near]
        shortfalls = np.maximum(wanted - np.abs(offsets), 0)
        pushes = (turns_along(offsets + SLACK * ways_out[:, None]) * shortfalls).sum(1) / 2
        if not pushes.any():
            break
        points = space.outline.inset(points + pushes, margins)
    return replace(copies, motion=copies.motion.shifted(points - start))


def _wanted_distances(near: Ints, spacings: Floats, radii: Floats, fixed_count: int) -> Floats:
    """(n, k) metres from each copy to its neighbours, and 0 to itself. `near` counts the fixed copies last."""
    lesser_spacings = np.minimum(spacings[:, None], np.append(spacings, np.full(fixed_count, np.inf))[near])
    touching = radii[:, None] + np.append(radii, np.zeros(fixed_count))[near]
    return np.maximum(lesser_spacings, touching) * (near != np.arange(len(near))[:, None])
