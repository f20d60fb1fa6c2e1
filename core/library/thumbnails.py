"""Clay thumbnails of proxy meshes, drawn in NumPy: no GPU, no render job, and no colour to distract from the form."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.indexing import expand
from ..geometry.mesh import normals_of
from .proxy_mesh import ProxyMesh

TURN, TILT = np.radians(32), np.radians(22)  # from the front right, a little above
LIGHT = np.array([-0.45, 0.7, 0.55])  # in view space: from over the left shoulder
CLAY = (0.86, 0.84, 0.80)
HIGHLIGHTS = [  # one for each element of an explanation
    (1.0, 0.58, 0.1),
    (0.25, 0.62, 1.0),
    (0.3, 0.85, 0.5),
    (0.95, 0.45, 0.75),
    (0.55, 0.35, 0.95),
    (0.9, 0.15, 0.15),
]
SUPERSAMPLE = 2
FILL = 0.92  # of the thumbnail's side
STEP = 0.03  # a jump in depth beyond this share of the thumbnail's side is drawn as an edge


def thumbnail_of(mesh: ProxyMesh, side: int, regions: Sequence[Floats] = (), samples: Floats | None = None) -> Floats:
    """RGBA (side, side, 4), premultiplied and bottom row first, as Blender keeps previews.

    `samples` (n, 3) cover the surface, and each of `regions` is some of them, to be shown in a colour of its own.
    """
    fine = side * SUPERSAMPLE
    view = _view()
    seen = mesh.vertices @ view.T
    scale = FILL * fine / max(np.ptp(seen[:, :2], axis=0).max(), 1e-12)
    shift = fine / 2 - scale * (seen.min(0) + seen.max(0)) / 2
    corners = (seen * scale + shift)[mesh.triangles]
    normals = normals_of(corners)
    drawn = np.abs(normals[:, 2]) > 1e-9
    corners, normals = corners[drawn], normals[drawn] * np.sign(normals[drawn, 2:])
    x, y, depth, face = _rasterise(corners, normals)

    lit = 0.44 + 0.6 * np.clip(normals @ LIGHT / np.linalg.norm(normals, axis=1), 0, 1)
    colours = np.tile(CLAY, (len(x), 1))
    if regions and samples is not None:
        points = ((np.column_stack([x + 0.5, y + 0.5, depth]) - shift) / scale) @ view
        colours = _region_colours(points, regions, samples)
    depths = np.full((fine, fine), -np.inf)
    depths[y, x] = depth
    nearest = np.max([np.roll(depths, by, axis) for by in (-1, 1) for axis in (0, 1)], axis=0)
    shade = lit[face] * np.where(nearest[y, x] - depth > STEP * fine, 0.45, 1)

    pixels = np.zeros((fine, fine, 4), np.float32)
    pixels[y, x] = np.column_stack([colours * shade[:, None], np.ones(len(x))])
    return pixels.reshape(side, SUPERSAMPLE, side, SUPERSAMPLE, 4).mean((1, 3))


def _view() -> Floats:
    """Rows: right, up and towards the eye."""
    right = np.array([np.cos(TURN), np.sin(TURN), 0])
    eye = np.array([np.sin(TURN) * np.cos(TILT), -np.cos(TURN) * np.cos(TILT), np.sin(TILT)])
    return np.array([right, np.cross(eye, right), eye])


def _centres_between(low: Floats, high: Floats) -> tuple[Ints, Ints]:
    """Every pixel whose centre lies in each interval, as (interval, pixel)."""
    first = np.ceil(low - 0.5).astype(int)
    owner, place = expand(np.maximum(np.ceil(high - 0.5).astype(int) - first, 0))
    return owner, first[owner] + place


def _rasterise(corners: Floats, normals: Floats) -> tuple[Ints, Ints, Floats, Ints]:
    """Column, row, depth and triangle of each covered pixel, for triangles (m, 3, 3) in pixels."""
    corners = np.take_along_axis(corners, corners[:, :, 1].argsort(1)[:, :, None], 1)
    face, y = _centres_between(corners[:, 0, 1], corners[:, 2, 1])
    low, middle, high = corners[face].transpose(1, 0, 2)

    def crossing(a: Floats, b: Floats) -> Floats:
        return a[:, 0] + (b[:, 0] - a[:, 0]) * (y + 0.5 - a[:, 1]) / np.maximum(b[:, 1] - a[:, 1], 1e-12)

    ends = crossing(low, high), np.where(y + 0.5 < middle[:, 1], crossing(low, middle), crossing(middle, high))
    span, x = _centres_between(np.minimum(*ends), np.maximum(*ends))
    face, y = face[span], y[span]
    origin, slope = corners[face, 0], (normals[:, :2] / normals[:, 2:])[face]
    depth = origin[:, 2] - slope[:, 0] * (x + 0.5 - origin[:, 0]) - slope[:, 1] * (y + 0.5 - origin[:, 1])
    pixel = y * (x.max(initial=0) + 1) + x
    front = np.full(pixel.max(initial=0) + 1, -np.inf)
    np.maximum.at(front, pixel, depth)
    kept = depth == front[pixel]
    return x[kept], y[kept], depth[kept], face[kept]


def _region_colours(points: Floats, regions: Sequence[Floats], samples: Floats) -> Floats:
    """Each point takes the colour of its nearest sample."""
    from scipy.spatial import KDTree

    tree, colours = KDTree(samples), np.tile(CLAY, (len(samples), 1))
    for region, colour in reversed(list(zip(regions, HIGHLIGHTS[: len(regions)], strict=True))):
        colours[tree.query(region)[1]] = colour
    return colours[tree.query(points)[1]]
