"""Where each grid belongs on a target: at which wall, or on which part of the floor and which way round."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...geometry.boxes import Boxes
from ...geometry.plane import Motions, Points, as_points, as_xy, least_twist
from ..target.space import TargetSpace
from .cells import Site
from .grid import Grid
from .ground import Ground, stretched_knots
from .walls import StraightWall


def floor_site(space: TargetSpace, grid: Grid, others: Sequence[Grid], rigid: Motions, *, keeps_front: bool) -> Site:
    """In a mirrored layout a grid has the mirrored ground, but its units stay as they are and face the same way.

    One that `keeps_front` has its spare room behind it.
    """
    facing = grid.facing * grid.direction
    direction = complex(rigid.with_mirroring(False, 0, facing).directions(grid.direction)[0])
    if space.zones is None:
        corners = Ground(space, rigid, grid, others, keeps_front).points(grid.corners)
    else:
        anchors = space.example.centres[grid.units.anchors]
        corners = as_points(space.zones.forward(as_xy(np.append(anchors, space.example.outline.clamp(grid.corners)))))
    ground, limits = _extents(corners / direction), _extents(space.outline.rings[0] / direction)
    leaning = _leaning(ground, limits)
    if keeps_front:
        ahead = as_xy(np.array(grid.facing))
        leaning = np.where(ahead != 0, (1 + ahead) / 2, leaning)
    return Site(direction, ground, limits, (leaning[0], leaning[1]))


def wall_site(grid: Grid, others: Sequence[Grid], wall: StraightWall, *, mirrored: bool) -> Site:
    """`others` are the rows that share the example's wall with it."""
    assert grid.wall is not None
    own = np.array([grid.wall.start, grid.wall.end]) / grid.direction
    new = np.array([wall.start, wall.end]) / wall.axis
    knots = stretched_knots(tuple(own.real), tuple(new.real), [grid, *others], grid.direction)
    along = np.interp(grid.lines[0].extent, *knots)
    along = new.real.sum() - along[::-1] if mirrored else along
    across = np.array(grid.lines[1].extent) - own[0].imag + new[0].imag
    ground, limits = np.array([along, across]), np.array([new.real, across.mean() + np.zeros(2)])
    return Site(wall.axis, ground, limits, (_leaning(ground, limits)[0], 0.5))


def _extents(points: Points) -> Floats:
    return np.column_stack([as_xy(points).min(0), as_xy(points).max(0)])


def _leaning(ground: Floats, limits: Floats) -> Floats:
    """A grid shares its spare room between its two sides as it does the rest, so a centred one stays centred."""
    sides = np.abs(ground - limits) + 1e-3
    return sides[:, 0] / sides.sum(1)


def with_wings(site: Site, wings: Sequence[Boxes], grid: Grid) -> list[Site]:
    """The site less the wings, and then one in each wing, square to its walls."""
    if not wings:
        return [site]
    sites = [replace(site, bounds=Boxes.joined(wings))]
    for wing in wings:
        direction = complex(site.direction * least_twist(wing.axis / site.direction)[0])
        limits = _extents(wing.corners()[0] / direction)
        sites.append(Site(direction, limits + grid.margin * np.array([1, -1]), limits, (0.5, 0.5)))
    return sites
