"""The whole things of a scene, as Rank and Swap take them: the same as the items of a layout."""

from collections.abc import Iterable, Sequence

import bpy
import numpy as np
import shapely

from ...core.arrays import Floats
from ...core.floors.clumps import APART
from ...core.floors.parts import TOUCH
from ...core.floors.solids import Solid
from ...core.floors.things import ON_FLOOR, Thing, assembled, measured
from ...core.geometry.graphs import connected
from .site import Site
from .storeys import all_floors

SMALLEST_FLOOR = 6.0  # square metres, without walls; in a file of assets, a table top may be the widest thing in sight


def whole_thing(context: bpy.types.Context, obj: bpy.types.Object) -> list[bpy.types.Object]:
    """The objects of the thing that this one is a part of, its root or largest part first."""
    return whole_things(context, [obj], with_architecture=True)[0]


def whole_things(
    context: bpy.types.Context, objects: Iterable[bpy.types.Object], *, with_architecture: bool = False
) -> list[list[bpy.types.Object]]:
    """The things that these objects belong to, each once. A floor, a wall or a door is left out, or else is alone.

    An object that is hidden or in another scene comes with its descendants. A mesh of many clumps is one thing here.
    """
    site, objects = Site(context), list(objects)
    asked = [site.solids[obj] for obj in objects if obj in site.solids]
    wholes, architecture = _on_floors(site, asked)
    rest = [solid for solid in site.surroundings.solids if solid not in wholes and solid not in architecture]
    if not {*wholes, *architecture}.issuperset(asked):
        wholes = _off_floors(site, rest) | wholes
    found: dict[bpy.types.Object, list[bpy.types.Object]] = {}
    for obj in objects:
        solid = site.solids.get(obj)
        if solid in wholes:
            found.setdefault(site.objects[wholes[solid][0]], [site.objects[member] for member in wholes[solid]])
        elif solid is None:
            found[obj] = [obj, *obj.children_recursive]
        elif solid not in architecture:
            found[obj] = [site.objects[member] for member in solid.family()]
        elif with_architecture:
            found[obj] = [obj]
    inner = {member for members in found.values() for member in members[1:]}
    return [members for root, members in found.items() if root not in inner]


def _on_floors(site: Site, asked: list[Solid]) -> tuple[dict[Solid, Sequence[Solid]], set[Solid]]:
    """The thing of each solid on the floors under those asked for, and the architecture there."""
    bounds = np.reshape([(*solid.low[:2], *solid.high[:2]) for solid in asked], (-1, 4))
    region = shapely.box(*bounds[:, :2].min(0), *bounds[:, 2:].max(0)) if asked else None
    wholes: dict[Solid, Sequence[Solid]] = {}
    architecture: set[Solid] = set()
    for room in all_floors(site, site.surroundings.near(region, TOUCH) if region else ()):
        if room.survey.has_walls or room.floor.polygon.area > SMALLEST_FLOOR:
            architecture.update(room.survey.verdicts, (site.solids[member] for member in room.members))
            wholes |= {s: thing.solids for thing in room.survey.things for s in thing.solids if not s.clump}
    return wholes, architecture


def _off_floors(site: Site, solids: list[Solid]) -> dict[Solid, Sequence[Solid]]:
    among = set(solids)
    roots = [solid for solid in solids if solid.parent not in among or _only_gathers(solid.parent)]
    families = [root.family() for root in roots if not _only_gathers(root)]
    things = measured([family for family in families if any(member.parts for member in family)], site.surroundings)
    return {solid: thing.solids for thing in assembled(things, site.surroundings, _lifts) for solid in thing.solids}


def _only_gathers(solid: Solid | None) -> bool:
    """Whether an empty holds things that stand well apart."""
    if solid is None or solid.parts or len(shown := [member for member in solid.family() if member.parts]) < 2:
        return False
    lows, highs = np.array([(member.low[:2], member.high[:2]) for member in shown]).transpose(1, 0, 2)
    return len(shapely.get_parts(shapely.union_all(shapely.box(*(lows - APART / 2).T, *(highs + APART / 2).T)))) > 1


def _lifts(things: Sequence[Thing]) -> Floats:
    """With no floor, the ground is the lowest point of all that touches."""
    lows, highs = np.array([(thing.solids[0].low, thing.solids[0].high) for thing in things]).transpose(1, 0, 2)
    boxes = shapely.box(*(lows[:, :2] - TOUCH).T, *(highs[:, :2] + TOUCH).T)
    a, b = pairs = shapely.STRtree(boxes).query(boxes)
    heaps = connected(len(things), *pairs[:, (lows[a, 2] < highs[b, 2] + TOUCH) & (lows[b, 2] < highs[a, 2] + TOUCH)])
    grounds = np.full(len(things), np.inf)
    np.minimum.at(grounds, heaps, lows[:, 2])
    return lows[:, 2] - grounds[heaps] - ON_FLOOR
