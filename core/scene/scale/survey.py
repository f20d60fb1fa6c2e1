"""Measures what is on a floor, by proportions alone. Lengths are in whatever unit the objects come in."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.indexing import Table, occurrences, stable_order, thinned, totals
from ...geometry.mesh import MeshInstance, bounds_of
from ...geometry.transforms import rotation
from ...geometry.vectors import length
from ..items.index import SceneIndex
from ..objects import SceneObject
from .faces import SampledFaces, sample_faces
from .wall_height import wall_height

BROADEST_OBJECTS = 40  # are tried as floors, if none is named
MOST_FLOORS = 3  # of them are surveyed
MOST_OBJECTS = 100  # are measured; more would not sharpen the answer
MOST_ALIKE = 16  # of them have one size, which is enough for walls of modules
LARGE_OBJECTS = 8  # the largest may hold the walls among much detail, so more of their faces are sampled
LARGE_SAMPLE, SMALL_SAMPLE = 12_000, 1000  # triangles
MOST_TILE_RINGS = 30  # of tiles or planks around the first
TILE_GAP = 0.25  # of a tile's width, to the next
MARGIN = 0.2  # of a floor's width; its walls may stand this far outside it
BROAD_SHARE = 0.2  # of the area at the broadest height of a floor's object, for another at which it may be stood on
SAME_HEIGHT = 0.03  # of an object's height, for faces that make one surface
STANDING = 0.15  # of an object's top, for its bottom
PLINTH = 0.25  # of a wall's top, for its bottom
TURNS = rotation(np.radians(np.arange(0, 90, 7.5)))  # one of these gives a box that is nearly the tightest


@dataclass(frozen=True, eq=False)
class Measurements(Table):
    """A row for each object. Heights are over the floor."""

    length: Floats
    width: Floats
    bottom: Floats
    top: Floats
    surface: Floats  # the height of its broadest level faces, such as a seat; NaN if it has none
    surface_area: Floats


@dataclass(frozen=True)
class Survey:
    objects: Measurements
    wall_height: float | None


def likely_floors(index: SceneIndex) -> list[SceneObject]:
    """A few broad objects on which the most others begin, by their bounds alone."""
    sizes = np.nan_to_num(index.highs - index.lows, posinf=0.0)
    spans, (x, y, _) = sizes[:, 0] * sizes[:, 1], (index.lows + sizes / 2).T
    bottoms, slack = index.lows[:, 2], STANDING * sizes[:, 2]
    counts = {}
    for row in np.argsort(-spans, kind="stable")[:BROADEST_OBJECTS]:
        (x0, y0, z0), (x1, y1, z1) = index.lows[row], index.highs[row]
        is_over = (x > x0) & (x < x1) & (y > y0) & (y < y1) & (spans < spans[row] / 2)
        counts[index.visible[row]] = np.count_nonzero(is_over & (bottoms > z0 - slack) & (bottoms < z1 + slack))
    fullest = sorted(counts, key=lambda obj: -counts[obj])[:MOST_FLOORS]
    return [obj for obj in fullest if counts[obj]]


def survey_floor(index: SceneIndex, floor: Sequence[SceneObject]) -> Survey:
    """What is over the objects of a floor, and over the tiles that continue them."""
    meshes = [instance for obj in floor for instance in _ground_meshes(obj) if instance.mesh.is_finite]
    ground = sample_faces(meshes, LARGE_SAMPLE)
    if not len(ground):
        return Survey(_tabled([]), None)
    own_low, own_high = bounds_of(meshes)
    low, high = _tiled_bounds(index, own_low, own_high)
    margin = MARGIN * (high - low)[:2].min() * np.array([1, 1, 0])
    low, high = low - margin, high + margin
    rows = _rows_over(index, low, high)
    level = _level(ground, index.lows[rows], index.highs[rows])
    rows = _most_telling(index, rows, own_low[:2], own_high[:2], own_low[2] if level is None else level)
    faces = _faces_by_object([obj for obj in (index.visible[row] for row in rows) if obj not in floor])
    if level is None:
        return Survey(_tabled([_measure(faces[obj], obj.low[2]) for obj in faces]), None)
    standing = {obj: faces[obj] for obj in faces if obj.low[2] - level < PLINTH * (obj.high[2] - level)}
    measurements = _tabled([_measure(sample, level) for sample in faces.values()])
    sides = dict(zip(faces, np.column_stack([measurements.width, measurements.length]), strict=True))
    return Survey(measurements, wall_height(standing, sides, ground, level, low[:2], high[:2]))


def _ground_meshes(obj: SceneObject) -> Sequence[MeshInstance]:
    """A floor's own faces, the area inside a curve, or else what it instances."""
    return [instance for instance in obj.floor_meshes if len(instance.mesh.triangles)] or obj.meshes


def _faces_by_object(objects: Sequence[SceneObject]) -> dict[SceneObject, SampledFaces]:
    """Of those that have any. The largest objects come first."""
    samples = {
        obj: sample_faces(obj.meshes, LARGE_SAMPLE if rank < LARGE_OBJECTS else SMALL_SAMPLE)
        for rank, obj in enumerate(objects)
    }
    return {obj: sample for obj, sample in samples.items() if len(sample)}


def _tabled(rows: Sequence[tuple[float, ...]]) -> Measurements:
    return Measurements(*np.reshape(rows, (-1, len(fields(Measurements)))).T)


def _tiled_bounds(index: SceneIndex, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The (3,) corners of a floor's box, grown over the objects beside it that begin and end at the same heights."""
    width = (high - low)[:2].min()
    is_tile = np.maximum(np.abs(index.lows[:, 2] - low[2]), np.abs(index.highs[:, 2] - high[2])) <= SAME_HEIGHT * width
    lows, highs, gap = index.lows[is_tile], index.highs[is_tile], TILE_GAP * width
    for _ in range(MOST_TILE_RINGS):
        is_next = ((lows <= high + gap) & (highs >= low - gap)).all(1)
        if not is_next.any():
            break
        low, high = np.minimum(low, lows[is_next].min(0)), np.maximum(high, highs[is_next].max(0))
        lows, highs = lows[~is_next], highs[~is_next]
    return low, high


def _rows_over(index: SceneIndex, low: Floats, high: Floats) -> Ints:
    """The rows of the index whose objects take up room over a box's bottom, and overlap the box from above."""
    sizes = index.highs - index.lows
    overlaps = ((index.lows[:, :2] <= high[:2]) & (index.highs[:, :2] >= low[:2])).all(1)
    return np.flatnonzero(overlaps & (index.highs[:, 2] > low[2]) & (sizes[:, 2] > 0) & np.isfinite(sizes).all(1))


def _level(faces: SampledFaces, lows: Floats, highs: Floats) -> float | None:
    """Of the heights of a floor's broad level faces, that at which most objects begin. None for uneven ground."""
    width = np.ptp(faces.corners[..., :2], axis=(0, 1)).max()
    flat = faces.level
    if not len(flat):
        return None
    heights, areas = _surfaces(flat, SAME_HEIGHT * float(max(np.ptp(faces.tops), SAME_HEIGHT * width)))
    if areas.max() < BROAD_SHARE * areas.sum():
        return None
    candidates = heights[areas >= BROAD_SHARE * areas.max()][::-1]
    misses = np.abs(lows[:, 2] - candidates[:, None]) / (STANDING * (highs - lows)[:, 2])
    votes = np.exp(-misses) @ np.sqrt((highs - lows)[:, 2])
    return float(candidates[votes.argmax()])


def _surfaces(flat: SampledFaces, step: float) -> tuple[Floats, Floats]:
    """The mean height and the area of level faces in each occupied band of heights, from the lowest up."""
    tops = flat.tops
    bands = np.unique(np.round((tops - tops.max()) / (step or 1.0)), return_inverse=True)[1]
    areas = totals(bands, flat.areas)
    return totals(bands, flat.areas * tops) / areas, areas


def _most_telling(index: SceneIndex, rows: Ints, low: Floats, high: Floats, level: float) -> Ints:
    """The objects that look largest from the (2,) bounds of a floor, in that order, and then a sample of the rest."""
    rows = rows[index.highs[rows, 2] > level]
    lows, highs = index.lows[rows], index.highs[rows]
    low, high = np.append(low, level), np.append(high, level)
    diagonals, distances = length(highs - lows), length(np.maximum(np.maximum(lows - high, low - highs), 0))
    looks = diagonals**2 / (diagonals + 2 * distances)
    order = stable_order(-looks / looks.max(initial=0))
    sizes = np.round(np.log(diagonals[order] / diagonals.max(initial=0)), 2)
    order = order[occurrences(sizes) < MOST_ALIKE]
    largest, rest = order[: MOST_OBJECTS // 2], order[MOST_OBJECTS // 2 :]
    sampled, _ = thinned(looks[rest], MOST_OBJECTS // 2)
    return rows[np.concatenate([largest, rest[sampled]])]


def _measure(faces: SampledFaces, level: float) -> tuple[float, ...]:
    """One row of `Measurements`."""
    points = faces.corners.reshape(-1, 3)
    sides = np.ptp(TURNS.reshape(-1, 2) @ points[:, :2].T, axis=1).reshape(-1, 2)
    width, long_side = np.sort(sides[sides.prod(1).argmin()])
    bottom, top = points[:, 2].min() - level, points[:, 2].max() - level
    flat = faces.level
    flat = flat[flat.tops - level > STANDING * top]
    if not len(flat):
        return long_side, width, bottom, top, np.nan, 0.0
    heights, areas = _surfaces(flat, SAME_HEIGHT * top)
    uppermost = np.flatnonzero(areas >= 0.7 * areas.max())[-1]  # a board has an underside as broad as its top
    return long_side, width, bottom, top, heights[uppermost] - level, areas[uppermost]
