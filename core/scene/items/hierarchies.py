"""Which parents and children move as one, and which parents only keep the outliner tidy."""

from collections.abc import Callable, Collection, Sequence

import shapely

from ...geometry.graphs import descendants
from ...geometry.polygons import grown
from ..dimensions import REACH
from ..item import boxes_of
from ..objects import SceneObject, object_bounds
from .clumps import APART
from .index import SceneIndex

SPRAWL = 0.5  # an empty whose children spread over this share of a floor only gathers them
LARGEST_SET = 300.0  # square metres; or over this much of a park
THINLY = 0.25  # or if they cover less of the area around them, as the pictures on two walls do


def hierarchies_on(
    outline: shapely.Polygon,
    near: Sequence[SceneObject],
    stays: Callable[[SceneObject], bool],
    structure: Collection[SceneObject],
    index: SceneIndex,
) -> list[list[SceneObject]]:
    """The hierarchies of the objects near a floor, root first, without any object that `stays`.

    The `structure` is the floor with its walls and finishes; an empty that holds any of it is no item.
    """
    gathering: dict[SceneObject, bool] = {}

    def only_gathers(obj: SceneObject) -> bool:
        if obj not in gathering:
            is_plain_empty = not obj.meshes and obj.mark != "TRAVEL"
            members = obj.family()[1:] if is_plain_empty else []
            holds_structure = any(member in structure for member in members)
            gathering[obj] = holds_structure or (_sprawl(members, outline, index) and not follows_its_parent(obj))
        return gathering[obj]

    def follows_its_parent(obj: SceneObject) -> bool:
        return obj.parent is not None and not stays(obj.parent) and not only_gathers(obj.parent)

    def root_of(obj: SceneObject) -> SceneObject:
        while obj.parent and follows_its_parent(obj):
            obj = obj.parent
        return obj

    def followers(obj: SceneObject) -> list[SceneObject]:
        return [child for child in obj.children if not stays(child) and not only_gathers(child)]

    members = [obj for obj in near if not stays(obj) and not (obj.children and only_gathers(obj))]
    hierarchies = [descendants(root, followers) for root in dict.fromkeys(map(root_of, members))]
    return [found for found in hierarchies if any(obj.meshes or (obj.is_light and not obj.hidden) for obj in found)]


def free_hierarchies(objects: Sequence[SceneObject]) -> list[list[SceneObject]]:
    """The hierarchies of objects that are on no floor, root first."""
    among = set(objects)
    roots = [obj for obj in objects if obj.parent is None or obj.parent not in among or _holds_apart(obj.parent)]
    families = [root.family() for root in roots if not _holds_apart(root)]
    return [family for family in families if any(member.meshes for member in family)]


def _sprawl(members: list[SceneObject], outline: shapely.Polygon, index: SceneIndex) -> bool:
    """Whether the members of an empty are a whole room or more, as those of an imported scene are, or are strewn."""
    shown = [member for member in members if member.is_shown]
    if len(shown) < 2:
        return False
    if not shapely.dwithin(outline, _bounds(shown), REACH).all():
        return True
    boxes = boxes_of(list(index.shapes(shown).values())).polygons()
    spread = shapely.convex_hull(shapely.multipolygons(boxes)).area
    if spread > min(SPRAWL * outline.area, LARGEST_SET):
        return True
    return bool(shapely.area(boxes).sum() < THINLY * spread) and _stand_apart(boxes)


def _holds_apart(obj: SceneObject) -> bool:
    """Whether an empty holds meshes that stand well apart."""
    if obj.meshes:
        return False
    shown = [member for member in obj.family() if member.meshes]
    return len(shown) > 1 and _stand_apart(_bounds(shown))


def _stand_apart(boxes: shapely.Geometry) -> bool:
    return len(shapely.get_parts(shapely.union_all(grown(boxes, APART / 2)))) > 1


def _bounds(objects: Sequence[SceneObject]) -> shapely.Geometry:
    lows, highs = object_bounds(objects)
    return shapely.box(*lows[:, :2].T, *highs[:, :2].T)
