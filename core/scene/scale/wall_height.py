"""How high the walls are, as seen from among the objects on a floor, in whatever unit those come in."""

from collections.abc import Collection, Mapping

import numpy as np

from ...arrays import Floats
from ...geometry.plane import Points, as_points
from ..objects import SceneObject, object_bounds
from .faces import SampledFaces

MOST_VIEWPOINTS = 8
DIRECTIONS = np.exp(2j * np.pi * (np.arange(16) + 0.3) / 16)  # none runs along an axis, and so along a wall
MOST_FACES = 1500  # the largest upright ones
SAME_WALL_TOP = 0.05  # of a wall's height
ENCLOSING = 0.3  # of all directions end at walls of one height; the two walls of a cutaway take about half
WALL_PROPORTION = 0.25  # of its height; a wall is thinner than this, and longer
FOOTING = 0.5  # of its height over the floor; a wall goes less far down, unlike a box around the whole scene
ROOFED = 0.7  # of an object's box from above, for the area of its faces from there
FURNISHED = 0.1  # of their height, something between walls reaches; a desk over its own feet is no room
TOWERING = 1.5  # walls are at least this many times as high as the usual object between them


def wall_height(
    standing: Mapping[SceneObject, SampledFaces],
    sides: Mapping[SceneObject, Floats],
    ground: SampledFaces,
    level: float,
    low: Floats,
    high: Floats,
) -> float | None:
    """The height at which the highest upright faces end in many directions, within (2,) bounds. None in the open.

    The walls are among the objects that are `standing` on the floor, or in its own faces, the `ground`. `sides` are the
    (2,) width and length of each, whichever way it is turned.
    """
    things = list(standing)
    if not things:
        return None
    lows, highs = object_bounds(things)
    middles = (lows + highs)[:, :2] / 2
    walls = [
        faces
        for obj, faces in standing.items()
        if not (_is_block(obj, faces, sides[obj], middles) or _is_sky(obj, level))
    ]
    corners, tops = _upright_faces([ground, *walls], level)
    viewpoints = as_points(middles[:: 1 + len(things) // MOST_VIEWPOINTS])
    seen = np.concatenate([_highest_around(point, corners, tops, low, high) for point in viewpoints])
    agreeing = (np.abs(seen - seen[:, None]) < SAME_WALL_TOP * seen[:, None]).mean(1)
    height = float(seen[agreeing.argmax()])
    inner = highs[:, 2] - level
    inner = inner[np.abs(inner - height) > SAME_WALL_TOP * height]
    if agreeing.max() < ENCLOSING or not len(inner) or height < TOWERING * np.median(inner):
        return None
    return height if inner.max() > FURNISHED * height else None


def _is_block(obj: SceneObject, faces: SampledFaces, sides: Floats, middles: Floats) -> bool:
    """Whether it is a post, or is stout and roofed like a house and does not hold most of the (n, 2) objects."""
    holds = ((middles >= obj.low[:2]) & (middles <= obj.high[:2])).all(1).mean() > 0.5
    is_roofed = faces.areas @ faces.rises > ROOFED * sides.prod()
    is_post = sides[1] < WALL_PROPORTION * obj.size[2]
    is_stout = sides[0] > WALL_PROPORTION * max(obj.size[2], sides[1])
    return bool(is_post or (is_roofed and is_stout and not holds))


def _is_sky(obj: SceneObject, level: float) -> bool:
    return bool(level - obj.low[2] > FOOTING * (obj.high[2] - level))


def _upright_faces(samples: Collection[SampledFaces], level: float) -> tuple[Points, Floats]:
    """The (m, 3) corners from above of the largest, and their (m,) tops over the floor."""
    faces = SampledFaces.joined([sample.upright for sample in samples])
    faces = faces[np.argsort(-faces.areas, kind="stable")[:MOST_FACES]]
    return faces.corners[..., 0] + 1j * faces.corners[..., 1], faces.tops - level


def _highest_around(viewpoint: complex, corners: Points, tops: Floats, low: Floats, high: Floats) -> Floats:
    """For each direction, the top of the highest face that lies that way within the bounds; 0 if none does."""
    local = (corners.T - viewpoint)[:, None] * DIRECTIONS.conj()[:, None]  # (3, directions, m); a ray runs along X
    left, right = (np.take_along_axis(local, pick(local.imag, 0)[None], 0)[0] for pick in (np.argmax, np.argmin))
    is_across = (left.imag > 0) & (right.imag < 0)
    distances = (right.real * left.imag - left.real * right.imag) / np.where(is_across, left.imag - right.imag, 1)
    hits = viewpoint + distances * DIRECTIONS[:, None]
    is_within = (hits.real >= low[0]) & (hits.real <= high[0]) & (hits.imag >= low[1]) & (hits.imag <= high[1])
    return np.where(is_across & (distances > 0) & is_within, tops, 0).max(1, initial=0)
