"""Even samples of the surface, and how much of the sky each one sees."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.indexing import spread_evenly
from ..geometry.plane import GOLDEN_ANGLE
from ..geometry.vectors import TINY, bounding_cube
from .clean_mesh import CleanMesh

SAMPLES = 32_768
VIEW_AXES = 12  # each is looked along from both ends
SAMPLES_PER_PIXEL = 6  # enough that a wall seldom has a hole to see through
MOST_PIXELS = 256  # along a side of a depth image
GRAZING = 0.25  # cosine below which a view is too oblique to judge depth
IN_SIGHT = 0.15  # the exposure at which a sample counts in full
FAINT = 0.02  # the weight of what is hidden, so that no sum is empty
R2 = np.array([0.7548776662466927, 0.5698402909980532])  # steps of a low-discrepancy sequence in the square


@dataclass(frozen=True)
class Samples:
    """Ordered along a space-filling curve, so that every k-th sample is again an even sampling."""

    points: Floats  # (n, 3)
    normals: Floats  # (n, 3)
    triangles: Ints  # (n,)
    exposure: Floats  # (n,) the share of views that see the sample: one minus its ambient occlusion

    @property
    def visibility(self) -> Floats:
        return np.clip(self.exposure / IN_SIGHT, FAINT, 1)

    def visible(self, count: int) -> "Samples":
        """An even choice of the samples that can be seen from outside."""
        chosen = spread_evenly(self.visibility, count)
        return Samples(self.points[chosen], self.normals[chosen], self.triangles[chosen], self.exposure[chosen])

    def visibility_near(self, places: Floats) -> Floats:
        """The mean visibility of the samples next to each place (k, 3), for facets too small to have their own."""
        low, extent = bounding_cube(self.points)
        after = np.searchsorted(_curve_order((self.points - low) / extent), _curve_order((places - low) / extent))
        return np.convolve(np.pad(self.visibility, (3, 3), "edge"), np.full(6, 1 / 6), "valid")[after]


def sample(mesh: CleanMesh) -> Samples:
    """Stratified samples stand in for the paper's Poisson discs: as even, and far quicker."""
    triangles = spread_evenly(mesh.areas, SAMPLES)
    square = (np.arange(SAMPLES)[:, None] * R2 % 1).astype(np.float32)
    u, v = np.where(square.sum(axis=1, keepdims=True) > 1, 1 - square, square).T[..., None]
    a, b, c = mesh.corners.take(triangles, axis=0).transpose(1, 0, 2)
    points = a + u * (b - a) + v * (c - a)
    low, extent = bounding_cube(points)
    order = np.argsort(_curve_order((points - low) / extent), kind="stable")
    points, triangles = points.take(order, axis=0), triangles[order]
    normals = mesh.normals.take(triangles, axis=0)
    pixel = float(np.sqrt(SAMPLES_PER_PIXEL * mesh.areas.sum() / SAMPLES))
    return Samples(points, normals, triangles, _exposure(points, normals, pixel))


def _curve_order(points: Floats) -> Ints:
    """The place of each point of the unit cube along a Morton curve."""
    bits = np.clip(points * 1024, 0, 1023).astype(np.int32)
    for shift, mask in ((16, 0x030000FF), (8, 0x0300F00F), (4, 0x030C30C3), (2, 0x09249249)):
        bits = (bits | bits << shift) & mask
    return bits[:, 0] | bits[:, 1] << 1 | bits[:, 2] << 2


def _view_frames() -> Floats:
    """Frames (VIEW_AXES, 3, 3) whose last rows spiral evenly over the upper half of the sphere."""
    z = (np.arange(VIEW_AXES) + 0.5) / VIEW_AXES
    turn = np.arange(VIEW_AXES) * GOLDEN_ANGLE
    across = np.stack([-np.sin(turn), np.cos(turn), 0 * z], axis=1)
    along = np.stack([np.cos(turn) * np.sqrt(1 - z**2), np.sin(turn) * np.sqrt(1 - z**2), z], axis=1)
    return np.stack([across, np.cross(along, across), along], axis=1).astype(np.float32)


def _exposure(points: Floats, normals: Floats, pixel: float) -> Floats:
    """Splat the samples into depth images. Of a sample's two sides, the more open one counts."""
    pixel = max(pixel, 2 * float(np.linalg.norm(points, axis=1).max()) / MOST_PIXELS)
    seen_front, seen_back, possible = np.zeros((3, len(points)), np.float32)
    for frame in _view_frames():
        x, y, depth = (frame / pixel) @ points.T
        cosine = normals @ frame[2]
        pixels = (x - x.min()).astype(np.intp) * (int(np.ptp(y)) + 2) + (y - y.min()).astype(np.intp)
        order = np.argsort((depth * 64).astype(np.int16), kind="stable")
        sorted_pixels, sorted_depth = pixels[order], depth[order]
        top, bottom = np.empty((2, pixels.max() + 1), np.float32)
        top[sorted_pixels] = sorted_depth
        bottom[sorted_pixels[::-1].copy()] = sorted_depth[::-1].copy()
        steepness = np.abs(cosine)
        slack = 0.2 + 1.2 * np.sqrt(np.abs(1 - cosine**2)) / np.maximum(
            steepness, GRAZING
        )  # its own slope across a pixel
        weight = steepness * (steepness > GRAZING)
        above, below = top[pixels] - depth < slack, depth - bottom[pixels] < slack
        up = cosine > 0
        seen_front += weight * (above & up | below & ~up)
        seen_back += weight * (below & up | above & ~up)
        possible += weight
    return np.maximum(seen_front, seen_back) / (possible + TINY)
