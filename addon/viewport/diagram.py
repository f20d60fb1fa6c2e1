"""Draws the floors and items as Likewise understands them, and where the forest would put one item."""

from collections.abc import Sequence

import numpy as np
import shapely

from ...core.arrays import Floats
from ...core.geometry.plane import as_xy
from ...core.geometry.polygons import hull_of
from ...core.mapping.alignment import Alignment
from ...core.mapping.mapper import Mapper
from ...core.scene.floor import Floor
from ...core.scene.item import ItemShape, boxes_of
from .drawing import Colour, Drawing, base_of, on_ground

EXAMPLE = (0.35, 1.0, 0.5, 1.0)
TARGET = (0.3, 0.75, 1.0, 1.0)
DOOR = (1.0, 0.35, 0.75, 1.0)
WINDOW = (0.75, 1.0, 1.0, 1.0)
ITEM = (1.0, 1.0, 1.0, 0.85)
GROUP = (1.0, 0.85, 0.2, 1.0)
RULE = (0.8, 0.6, 1.0, 1.0)
OBSTACLE = (1.0, 0.3, 0.25, 1.0)

CORNER_RADIUS = 0.014  # of the floor's size
CORNER_SIDES = 10
GROUP_MARGIN = 0.08  # m
HEAT_CELLS = 40  # along the longer side of a target
# From unlikely to the target's most likely place. It grows brighter throughout, so it reads without colour vision.
HEAT_RAMP = np.array([(0.1, 0.0, 0.35, 0.15), (0.6, 0.1, 0.5, 0.6), (1.0, 0.45, 0.1, 0.8), (1.0, 1.0, 0.6, 0.9)])


def draw_floor(drawing: Drawing, floor: Floor, colour: Colour, *, labelled: bool) -> None:
    """The outline, a dot on each corner, and the doors and windows."""
    drawing.outline(floor, colour, width=2.0)
    turns = np.linspace(0, 2 * np.pi, CORNER_SIDES + 1)
    rim = CORNER_RADIUS * floor.outline.size * np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
    fan = np.stack([0 * rim[1:], rim[:-1], rim[1:]], axis=1)
    drawing.triangles((on_ground(floor, floor.outline.corners)[:, None, None] + fan).reshape(-1, 3, 3), colour)
    for name, openings, tint in (("Door", floor.doors, DOOR), ("Window", floor.windows, WINDOW)):
        for opening in openings:
            ends = on_ground(floor, opening.ends)
            drawing.lines(ends, tint, width=7.0)
            if labelled:
                drawing.label(ends.mean(0) + np.array([0, 0, (opening.bottom + opening.top) / 2]), name, tint)


def draw_items(drawing: Drawing, shapes: Sequence[ItemShape], colour: Colour) -> None:
    """Each item's box, at the height where it begins."""
    drawing.loops(np.reshape([base_of(shape) for shape in shapes], (-1, 4, 3)), colour, width=1.0)


def draw_group(drawing: Drawing, floor: Floor, members: Sequence[ItemShape]) -> None:
    drawing.lines(_ring_around(floor, members), GROUP)


def draw_rule(drawing: Drawing, floor: Floor, members: Sequence[ItemShape], text: str) -> None:
    ring = _ring_around(floor, members)
    drawing.lines(ring, RULE, width=2.5)
    drawing.label([*(ring.min(0) + ring.max(0))[:2] / 2, max(shape.top for shape in members)], text, RULE)


def _ring_around(floor: Floor, members: Sequence[ItemShape]) -> Floats:
    hull = hull_of(as_xy(boxes_of(members).corners().ravel()))
    return on_ground(floor, shapely.get_coordinates(hull.buffer(GROUP_MARGIN, quad_segs=3)))


def draw_heat(drawing: Drawing, example: Floor, point: Floats, target: Floor, alignment: Alignment) -> None:
    """The forest's likelihood that a (2,) point of the example belongs at each place of the target."""
    low, high = np.reshape(target.polygon.bounds, (2, 2))
    columns, rows = np.ceil((high - low) / (high - low).max() * HEAT_CELLS).astype(int) + 1
    grid = np.stack(np.meshgrid(np.linspace(low[0], high[0], columns), np.linspace(low[1], high[1], rows)), axis=2)
    grid = grid.reshape(-1, 2)
    firsts = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1, 1)
    triangles = (firsts + np.array([(0, 1, columns + 1), (0, columns + 1, columns)])).reshape(-1, 3)
    triangles = triangles[shapely.intersects(target.polygon, shapely.polygons(grid[triangles]))]
    places = target.outline.clamp(grid)
    likelihood = Mapper(example.outline, target.outline, alignment).likelihood(point[None], places)[0]
    shares = np.sqrt(likelihood / max(likelihood.max(), 1e-9))  # the root brings out second choices
    stops = np.linspace(0, 1, len(HEAT_RAMP))
    colours = np.column_stack([np.interp(shares, stops, channel) for channel in HEAT_RAMP.T])
    drawing.triangles(on_ground(target, places)[triangles], colours[triangles])
