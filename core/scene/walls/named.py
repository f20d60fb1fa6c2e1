"""Settles by their names the objects that are shaped and placed like architecture, but which no rule has taken."""

from collections.abc import Mapping

from ..dimensions import HANGING, HEADROOM, PART_TOUCH, REACH
from ..floor import Floor
from ..item import ItemShape, footprint
from ..names import named_as
from ..objects import SceneObject
from ..verdict import DOUBTFUL, Verdict
from .linings import DOOR_SIZE, NAMED_FRONT
from .rules import RUN


def find_named(shapes: Mapping[SceneObject, ItemShape], floor: Floor) -> dict[SceneObject, Verdict]:
    """Among the objects in a level room. The door of a wardrobe is called a door too, but is fitted to furniture."""
    found = {obj: verdict for obj, shape in shapes.items() if (verdict := _as_named(obj, shape, floor))}
    others = {obj: shape for obj, shape in shapes.items() if obj not in found}
    return {
        obj: verdict
        for obj, verdict in found.items()
        if obj.parent not in others and not any(_is_fitted_to(shapes[obj], shape) for shape in others.values())
    }


def _as_named(obj: SceneObject, shape: ItemShape, floor: Floor) -> Verdict | None:
    named = named_as(obj.name)
    if named in (None, "FURNITURE"):
        return None
    bottom, top = shape.bottom - floor.surface.level, shape.top - floor.surface.level
    is_thin = shape.size.min() < NAMED_FRONT + PART_TOUCH or shape.size.min() > 2 * RUN  # or it is several
    is_upright = is_thin and bottom < HANGING and top > DOOR_SIZE[2] and shape.size.max() > DOOR_SIZE[0]
    is_at_the_edge = floor.polygon.boundary.dwithin(footprint(shape), REACH / 2)
    if named == "WALL" and is_upright:
        return Verdict("WALL", "it is a tall slab, and called a wall", DOUBTFUL)
    if named == "DOOR" and is_upright and is_at_the_edge:
        return Verdict("DOOR", "it is as large as a door, and called one", DOUBTFUL)
    if named == "WINDOW" and is_thin and is_at_the_edge and min(shape.height, shape.size.max()) > REACH:
        return Verdict("WINDOW", "it is at a wall, and called a window", DOUBTFUL)
    if named == "CEILING" and bottom > HEADROOM and shape.size.max() > 2 * RUN:
        return Verdict("CEILING", "it is overhead, and called a ceiling", DOUBTFUL)
    return None


def _is_fitted_to(shape: ItemShape, other: ItemShape) -> bool:
    is_as_high = min(shape.top, other.top) - max(shape.bottom, other.bottom) > 0.8 * shape.height
    is_as_large = other.size.min() > NAMED_FRONT and shape.size.max() < other.size.max() + REACH
    return bool(is_as_high and is_as_large and footprint(shape).dwithin(footprint(other), PART_TOUCH))
