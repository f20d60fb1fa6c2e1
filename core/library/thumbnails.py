"""What the panel shows of an asset: its picture, or its proxy mesh in clay with elements marked; and its palette.

All are RGBA (side, side, 4), premultiplied and bottom row first, as Blender keeps previews.
"""

from collections.abc import Sequence

import numpy as np

from ..appearance.camera import Camera
from ..appearance.colours import to_srgb
from ..appearance.palette import SHARE
from ..appearance.picture import KEY_LIGHT, SIDE, SUPERSAMPLE, shrunk
from ..appearance.shading import COLOUR
from ..arrays import Floats
from ..geometry.indexing import spread_evenly
from ..geometry.mesh import Mesh, normals_of
from ..geometry.vectors import unit
from .appearances import stored_picture
from .assets import Asset
from .descriptions import proxy_of
from .proxy_mesh import ProxyMesh

CLAY = (0.86, 0.84, 0.80)
HIGHLIGHTS = [  # one for each element of an explanation
    (1.0, 0.58, 0.1),
    (0.25, 0.62, 1.0),
    (0.3, 0.85, 0.5),
    (0.95, 0.45, 0.75),
    (0.55, 0.35, 0.95),
    (0.9, 0.15, 0.15),
]
STEP = 0.03  # a jump in depth beyond this share of the thumbnail's side is drawn as an edge


def asset_thumbnail(asset: Asset) -> Floats:
    picture = stored_picture(asset)
    return thumbnail_of(proxy_of(asset), SIDE) if picture is None else picture[::-1] / np.float32(255)


def with_palette(thumbnail: Floats, swatches: Floats, height: int) -> Floats:
    """A thumbnail over a strip of its swatches, each as wide as its share. The side grows by twice `height`."""
    pixels = np.pad(thumbnail, [(2 * height, 0), (height, height), (0, 0)])
    if len(swatches):
        pixels[:height, :, :3] = to_srgb(swatches[spread_evenly(swatches[:, SHARE], len(pixels)), COLOUR])
        pixels[:height, :, 3] = 1
    return pixels


def thumbnail_of(mesh: ProxyMesh, side: int, regions: Sequence[Floats] = (), samples: Floats | None = None) -> Floats:
    """In clay. `samples` (n, 3) cover the surface, and each of `regions` is some of them, in a colour of its own."""
    fine = side * SUPERSAMPLE
    camera = Camera(Mesh(*mesh), fine)
    fragments = camera.fragments()
    (y, x), face, depth = np.divmod(fragments.pixels, fine), fragments.triangles, fragments.depths
    normals = unit(normals_of(mesh.vertices[mesh.triangles]) @ camera.axes.T)
    lit = 0.44 + 0.6 * np.clip(normals @ KEY_LIGHT * np.sign(normals[:, 2]), 0, 1)
    colours = np.tile(CLAY, (len(x), 1))
    if regions and samples is not None:
        colours = _region_colours(camera.points(fragments), regions, samples)
    depths = np.full((fine, fine), -np.inf)
    depths[y, x] = depth
    nearest = np.max([np.roll(depths, by, axis) for by in (-1, 1) for axis in (0, 1)], axis=0)
    shade = lit[face] * np.where(nearest[y, x] - depth > STEP * fine, 0.45, 1)

    pixels = np.zeros((fine, fine, 4), np.float32)
    pixels[y, x] = np.column_stack([colours * shade[:, None], np.ones(len(x))])
    return shrunk(pixels, SUPERSAMPLE)


def _region_colours(points: Floats, regions: Sequence[Floats], samples: Floats) -> Floats:
    """Each point takes the colour of its nearest sample."""
    from scipy.spatial import KDTree

    tree, colours = KDTree(samples), np.tile(CLAY, (len(samples), 1))
    for region, colour in reversed(list(zip(regions, HIGHLIGHTS[: len(regions)], strict=True))):
        colours[tree.query(region)[1]] = colour
    return colours[tree.query(points)[1]]
