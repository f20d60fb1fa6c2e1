"""Whether a target's faces are fine enough to hold the example's paint, and the grid to cut them on if not."""

from typing import NamedTuple

import numpy as np
import shapely

from ..arrays import Floats, Ints
from ..geometry.transforms import rotation
from .floor_faces import MOST_OF, FloorFaces

# Widths of faces, as shares of the square root of their floor's area.
FINE_ENOUGH = 1 / 24  # a mesh this fine is the artist's choice, and is never cut
GRID_STEPS = (1 / 64, 1 / 16)  # the finest and the coarsest grid
COARSER = 2.0  # faces this many times as wide as the example's lose detail
COARSE_SHARE = 0.1  # of a floor, in faces that are too wide, before any is cut
MOST_GRID_CELLS = 60_000  # of one mesh's grid
MOST_FACES = 200_000  # a larger mesh is never cut: each cut takes time in proportion to the whole
MEASURED = 20_000  # faces


class CutGrid(NamedTuple):
    faces: Ints  # those to cut
    axes: Floats  # (2, 2) by row, in the world
    lines: tuple[Floats, Floats]  # how far along each axis to cut, rising
    step: float


def face_width(floor_faces: FloorFaces) -> float:
    """The width of the faces that cover the coarsest tenth of a floor, for a floor of area one."""
    sheet, area = floor_faces.sheet, floor_faces.floor.polygon.area
    faces = floor_faces.elements("FACE")
    if sheet.shadows[faces].sum() < MOST_OF * area:  # large faces reach in from beside the floor
        faces = floor_faces.faces
    faces = faces[:: 1 + len(faces) // MEASURED]
    if not len(faces):
        return 0.0
    widths = sheet.widths(faces)
    order = np.argsort(-widths)
    covered = np.cumsum(sheet.shadows[faces[order]])
    return float(widths[order[np.searchsorted(covered, COARSE_SHARE * covered[-1])]] / area**0.5)


def is_too_coarse(floor_faces: FloorFaces, detail: float) -> bool:
    """`detail` is the `face_width` of the example."""
    return face_width(floor_faces) > max(COARSER * detail, FINE_ENOUGH)


def grid_for(floors: list[FloorFaces], detail: float) -> CutGrid | None:
    """One grid over all the floors on one sheet that are too coarse; None if there are none, or it would not help."""
    coarse = [floor_faces for floor_faces in floors if is_too_coarse(floor_faces, detail)]
    if not coarse:
        return None
    sheet = coarse[0].sheet
    if sheet.count("FACE") > MOST_FACES:
        return None
    axes = rotation(coarse[0].floor.outline.directions[0]).T
    outlines = shapely.get_coordinates([floor_faces.floor.polygon for floor_faces in coarse]) @ axes.T
    if np.ptp(outlines[:, 1]) > np.ptp(outlines[:, 0]):  # the first cuts are cheap, so let them be the many
        axes, outlines = axes[::-1], outlines[:, ::-1]
    low, high = outlines.min(0), outlines.max(0)
    least_area = min(floor_faces.floor.polygon.area for floor_faces in coarse)
    step = float(np.clip(detail / COARSER, *GRID_STEPS) * least_area**0.5)
    step = max(step, np.sqrt((high - low).prod() / MOST_GRID_CELLS), (high - low).max() / np.sqrt(10 * MOST_GRID_CELLS))
    faces = np.unique(np.concatenate([floor_faces.faces for floor_faces in coarse]))
    faces = faces[sheet.widths(faces) > 1.2 * step]
    x, y = (np.linspace(a, b, int(np.ceil((b - a) / step)) + 1) for a, b in zip(low, high, strict=True))
    return CutGrid(faces, axes, (x, y), step) if len(faces) else None
