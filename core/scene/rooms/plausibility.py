"""Notices when an example has probably been misread. The rules compare the floor with what is on it."""

from typing import NamedTuple

import numpy as np
import shapely

from ...geometry.polygons import hull_of
from ...wording import counted, listed
from ..dimensions import HEADROOM, RUG_HEIGHT, SAME_LEVEL, STEP
from ..item import Item, ItemShape, footprint
from ..objects import SceneObject, object_middles
from ..verdict import CERTAIN
from .room import Room

WALL_TO_WALL = 0.95  # of a room's length; a bar or a row of cupboards may come close to this
THINNEST_ITEM, WIDEST_ITEM = (
    0.07,
    0.85,
)  # of its width; a wall or a skirting board is thinner, a ceiling or a cornice wider
OVERHANGING = 1.25  # of a garden's length; a hedge or a path may be as long as the garden
WALL_HIGH = 0.25  # of its own length; a hedge along a garden is lower
STEM = 0.2  # of an item's area; a tree stands on less
STANDS_ON = 0.05  # of a floor's area, under an object that does not merely touch its edge
WELL_INSIDE = 0.1  # of a floor's width, from its outline; architecture gathers nearer to it
FEWEST_TELLING = 4  # objects; fewer say nothing about a floor
HUDDLE = 0.02  # of a floor's area; the furniture of even a sparse room spreads over several times as much


class Doubt(NamedTuple):
    text: str  # for the artist, with the remedy
    items: tuple[Item, ...] = ()  # those that probably should not travel


def doubts_about(example: Room, *, is_chosen: bool = False) -> list[Doubt]:
    """None, if the reading is plausible. Items that the artist has marked or chosen are not doubted."""
    tiny_floor = _tiny_floor(example)
    if tiny_floor:  # which explains all else that is odd
        return [tiny_floor]
    found = _vast_floor(example), _most_ignored(example), None if is_chosen else _long_items(example)
    return [doubt for doubt in found if doubt]


def staying_over(example: Room, margin: float = 0.0) -> list[SceneObject]:
    """What stays although its middle is over or under the floor, at least `margin` inside the outline."""
    stayed = [obj for obj in example.contents.stayed if obj not in example.floor_objects]
    inside = shapely.contains_xy(example.floor.polygon.buffer(-margin), *object_middles(stayed).T)
    return [stayed[row] for row in np.flatnonzero(inside)]


def _sides(example: Room) -> tuple[float, float]:
    """The width and the length of the smallest rectangle around the floor."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(example.floor.polygon))
    width, length = sorted(np.linalg.norm(np.diff(corners[:3], axis=0), axis=1))
    return float(width), float(length)


def _tiny_floor(example: Room) -> Doubt | None:
    """One plank or tile: what stands on it is wider than it is."""
    width, _ = _sides(example)
    contents = example.contents
    beyond = [obj for obj, verdict in contents.stayed.items() if verdict.kind == "ELSEWHERE"]
    wide = [obj for obj in beyond if obj.size[:2].min() > width and obj.meshes]
    shapes = [*(item.shape for item in contents.items), *contents.enclosure.index.shapes(wide).values()]
    for shape in shapes:
        if shape.size.min() > width and _dwarfs(shape, example):
            return Doubt(
                f"'{example.name}' is narrower than '{shape.name}', which stands on it. If it is only a part of the "
                "floor, select all the parts and press One Floor."
            )
    return None


def _dwarfs(shape: ItemShape, example: Room) -> bool:
    """Whether a shape stands on the floor, with most of its base beside it."""
    polygon, level = example.floor.polygon, example.floor.surface.level
    if abs(shape.bottom - level) > STEP or shape.top < level + RUG_HEIGHT:
        return False
    base = footprint(shape, base=True).convex_hull
    return bool(STANDS_ON * polygon.area < (base & polygon).area < base.area / 2)


def _vast_floor(example: Room) -> Doubt | None:
    """The ground that a room was built on."""
    furniture = example.contents.furniture
    if len(furniture) < FEWEST_TELLING:
        return None
    centres = np.array([item.shape.centre for item in furniture])
    margin = np.median([item.shape.size.max() for item in furniture]) / 2
    if hull_of(centres).buffer(margin).area > HUDDLE * example.floor.polygon.area:
        return None
    return Doubt(
        f"'{example.name}' is vast beside what stands on it. If it is the ground around a room, mark that room's "
        "walls, or give the room a floor of its own."
    )


def _most_ignored(example: Room) -> Doubt | None:
    """More stays by a guess than travels, in the middle of the room. Other storeys do not count."""
    contents, width = example.contents, _sides(example)[0]
    expected = {"FINISH", "CEILING", "DOOR", "WINDOW"}
    lowest = min(obj.low[2] for obj in example.floor_objects) + SAME_LEVEL
    tops = [item.shape.top for item in contents.furniture]
    highest = max(example.floor.surface.level + HEADROOM, np.median(tops) if tops else -np.inf)
    ignored = []
    for obj in staying_over(example, WELL_INSIDE * width):
        verdict = contents.stayed[obj]
        is_guess = verdict.confidence < CERTAIN and verdict.kind not in expected
        if is_guess and obj.is_shown and obj.high[2] > lowest and obj.low[2] < highest:
            ignored.append(obj)
    travelling = sum(len(item.objects) for item in contents.items)
    if len(ignored) < FEWEST_TELLING or len(ignored) <= travelling:
        return None
    largest = max(ignored, key=lambda obj: obj.span)
    return Doubt(
        f"Most of what is on '{example.name}' stays behind: {counted(len(ignored), 'object')}, such as "
        f"'{largest.name}' ({contents.stayed[largest].reason}). Select the furniture and press Only These Travel."
    )


def _long_items(example: Room) -> Doubt | None:
    """Architecture that was taken for furniture."""
    width, length = _sides(example)
    is_indoors = example.contents.enclosure.has_walls and not example.floor.is_outdoors
    long = []
    for item in example.contents.items:
        thickness, extent = sorted(item.shape.size)
        is_built = is_indoors or _is_wall_high(item.shape)
        is_unlike_furniture = is_built and not THINNEST_ITEM * width < thickness < WIDEST_ITEM * width
        limit = WALL_TO_WALL if is_unlike_furniture else OVERHANGING
        if extent > limit * length and item.root.mark != "TRAVEL" and not _is_carpet(item.shape, example):
            long.append(item)
    if not long:
        return None
    names = listed([f"'{item.shape.name}'" for item in long])
    return Doubt(
        f"{names} {'travels, but is' if len(long) == 1 else 'travel, but are'} about as long as '{example.name}' or "
        "longer. If that is no furniture, click it under Check and press Make It Stay.",
        tuple(long),
    )


def _is_wall_high(shape: ItemShape) -> bool:
    """As walls are that were not recognised, and neither a hedge nor a tree."""
    has_stem = shape.base is not None and shape.base.convex_hull.area < STEM * shape.area
    return bool(shape.height > WALL_HIGH * shape.size.max() and not has_stem)


def _is_carpet(shape: ItemShape, example: Room) -> bool:
    return shape.top - example.floor.surface.level < RUG_HEIGHT
