"""What is painted under an example's buildings, which also goes under what already stands on a target."""

from collections.abc import Collection, Sequence

import numpy as np
import shapely

from ..arrays import Floats
from ..geometry.polygons import grown, points_over
from ..scene.dimensions import HANGING
from ..scene.floor import Floor
from ..scene.item import ItemShape, footprint
from .channels import channel_values
from .paint import Paint
from .resolution import GRID_STEPS

LEAST_BASE = 2.0  # square metres; what covers less ground is a trunk, a post or a pot
LOWEST_BUILDING = 1.5  # m; what is lower may be a pond or a bed of flowers, with paint of its own
MOST_BUILDINGS = 16  # the largest speak for all
WALL = 0.3  # m; paint may reach this far under a building
AROUND = 2.5  # m from a building, where its surroundings are read
ALIKE = 0.1  # of a gradient's range
MOSTLY = 0.8  # of the ground under buildings has one value, if that value is meant
UNLIKE = 0.4  # of their surroundings has another, if that was painted for them


def paint_under_buildings(paint: Paint, shapes: Sequence[ItemShape], numbers: Collection[int]) -> dict[int, Floats]:
    """For those of the numbered maps that are even there, the (channels,) value; none if all just run on beneath."""
    buildings = _bases(paint.floor, [shape for shape in shapes if shape.height > LOWEST_BUILDING])
    buildings = sorted(buildings, key=lambda base: -base.area)[:MOST_BUILDINGS]
    cores = [core for base in buildings if not (core := grown(base, -WALL) & paint.floor.polygon).is_empty]
    if not cores:
        return {}
    ring = shapely.union_all(buildings).buffer(AROUND).boundary & paint.floor.polygon
    under = _values(paint, np.vstack([points_over(core) for core in cores]))
    around = _values(paint, shapely.get_coordinates(ring.segmentize(1.0)))
    found, is_meant = {}, False
    for number in numbers:
        value = np.sort(under[number], axis=0)[len(under[number]) // 2]
        slack = 0 if paint.maps[number].is_labels else ALIKE * np.ptp(np.vstack([under[number], around[number]]))
        if (np.abs(under[number] - value) <= slack).all(1).mean() >= MOSTLY:
            found[number] = value
            is_meant |= (np.abs(around[number] - value) > slack).any(1).sum() > UNLIKE * len(around[number])
    return found if is_meant else {}


def built_on(floor: Floor, shapes: Sequence[ItemShape]) -> shapely.Geometry:
    """The ground under what stands on a floor, and a cell of the grid more, across which paint blends."""
    area = shapely.union_all(_bases(floor, shapes)).buffer(GRID_STEPS[0] * floor.polygon.area**0.5, join_style="mitre")
    shapely.prepare(area)
    return area


def _bases(floor: Floor, shapes: Sequence[ItemShape]) -> list[shapely.Polygon]:
    shapes = [shape for shape in shapes if shape.area > LEAST_BASE]
    ground = floor.surface.heights(np.reshape([shape.centre for shape in shapes], (-1, 2)))
    standing = (shape for shape, height in zip(shapes, ground, strict=True) if shape.bottom < height + HANGING)
    return [base for shape in standing if (base := footprint(shape, base=True)).area > LEAST_BASE]


def _values(paint: Paint, points: Floats) -> dict[int, Floats]:
    """By the number of each map, its (n, channels) values at (n, 2) world points."""
    return {
        number: np.column_stack([channel_values(channel, reading) for channel in channels])
        for channel_set, reading in paint.read(paint.chart.from_world(points)).items()
        for number, channels in channel_set.columns.items()
    }
