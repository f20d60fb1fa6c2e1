"""The doors, windows, gates and streets that are objects of their own, as openings of an outline."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import shapely

from ..dimensions import HEADROOM, REACH, WALL_TOUCH
from ..floor import Floor, Opening
from ..item import ItemShape, footprint
from ..items.index import SceneIndex
from ..objects import SceneObject
from ..verdict import CERTAIN, Verdict

VERGE = 5.0  # m between a lot and its street, at most
SMALLEST_OPENING = 0.3  # square metres; a smaller object of a door or a window is its handle or a bar
STREET_PLAY = 0.02  # of its length, by which a street may stray from the side of its lot
KERB = 0.5  # m; a street is no higher, unless it climbs


def with_marked_openings(floor: Floor, verdicts: Mapping[SceneObject, Verdict], index: SceneIndex) -> Floor:
    """With these openings too. Marked objects come before what was found in the walls, and guessed ones after."""
    marked = {obj: verdict for obj, verdict in verdicts.items() if verdict.confidence == CERTAIN}
    doors, windows = (_openings(floor, kind, marked, index) for kind in ("DOOR", "WINDOW"))
    if not doors and (floor.is_outdoors or not floor.doors):
        doors = _street(floor, index)
    doors, windows = (
        [*_uncovered(found, doors + windows), *own] for found, own in ((floor.doors, doors), (floor.windows, windows))
    )
    guessed = {obj: verdict for obj, verdict in verdicts.items() if obj not in marked}
    for kind, openings in (("DOOR", doors), ("WINDOW", windows)):
        for opening in sorted(_openings(floor, kind, guessed, index), key=_area, reverse=True):
            openings += _uncovered((opening,), doors + windows) if _area(opening) > SMALLEST_OPENING else []
    return replace(floor, doors=tuple(doors), windows=tuple(windows))


def _area(opening: Opening) -> float:
    return opening.width * (opening.top - opening.bottom)


def opening_at(floor: Floor, shape: ItemShape, farthest: float = REACH) -> Opening | None:
    """The stretch of the outline that a door, window, gate or street lies at; None if it belongs to another floor."""
    covered, boundary = footprint(shape), floor.polygon.boundary
    gap, level = covered.distance(boundary), floor.surface.heights(shape.centre[None])[0]
    is_at_its_height = shape.top > level - REACH and shape.bottom < level + HEADROOM
    if gap > farthest or (floor.surface.is_level and not is_at_its_height):
        return None
    near = boundary & covered.buffer(gap + max(WALL_TOUCH, STREET_PLAY * shape.size.max()), join_style="mitre")
    corners = shapely.get_coordinates(shapely.convex_hull(near))
    if len(corners) < 2:
        return None
    # Where the side wall of a corner is caught too, the longest straight stretch is the opening's.
    stretches = [shapely.get_coordinates(line) for line in shapely.get_parts(shapely.line_merge(near))]
    steps = np.concatenate([np.diff(line, axis=0) for line in stretches] or [np.diff(corners, axis=0)])
    longest = np.hypot(*steps.T).argmax()
    start = np.concatenate([line[:-1] for line in stretches] or [corners])[longest]
    along = steps[longest] / np.hypot(*steps[longest])
    span, reach = (shapely.get_coordinates(covered) - start) @ along, (corners - start) @ along
    first, last = max(span.min(), reach.min()), min(span.max(), reach.max())
    if last - first < min(0.3, shape.size.max() / 2):
        return None
    return Opening(start + np.outer([first, last], along), shape.bottom - level, shape.top - level)


def _openings(floor: Floor, kind: str, verdicts: Mapping[SceneObject, Verdict], index: SceneIndex) -> list[Opening]:
    objects = dict.fromkeys(obj for obj, verdict in verdicts.items() if verdict.kind == kind)
    items = index.items(obj.family() for obj in objects if obj.parent not in objects)
    return list(filter(None, (opening_at(floor, item.shape) for item in items)))


def _street(floor: Floor, index: SceneIndex) -> list[Opening]:
    """The nearest long, flat object that is marked as a door, which orients a lot even from beyond a verge."""
    marked = index.shapes(obj for obj in index.near(floor.polygon, VERGE) if obj.mark == "DOOR" and obj.meshes)
    long = [shape for shape in marked.values() if shape.size.max() > VERGE]
    flat = [shape for shape in long if shape.height < max(KERB, shape.size.max() / 10)]
    flat.sort(key=lambda shape: floor.polygon.distance(footprint(shape)))
    return list(filter(None, (opening_at(floor, shape, VERGE) for shape in flat)))[:1]


def _uncovered(found: tuple[Opening, ...], marked: list[Opening]) -> list[Opening]:
    if not found or not marked:
        return list(found)
    lines = shapely.MultiLineString([opening.ends for opening in marked])
    return [opening for opening in found if not lines.dwithin(shapely.Point(opening.ends.mean(0)), REACH / 4)]
