"""Which objects make the items of a fence: each post and panel is one, however they touch or were put together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from ...geometry.indexing import members_of
from ...geometry.plane import Points, as_points
from ...geometry.routes import Route
from ...geometry.segments import Segments
from ...geometry.transforms import rotation, transformed
from ..floor import Floor
from ..item import Item
from ..objects import SceneObject
from .clumps import clump_object, components_with_bounds, rejoined_clumps
from .fence_finding import SHORTEST_FENCE, WIDEST_BAY, find_fences
from .fence_parts import FARTHEST, LOWEST_TOP, PLAY, THIN, boundary_of
from .index import SceneIndex

FEWEST_FENCE_PARTS, MOST_FENCE_PARTS = 10, 5000  # of a fence in one mesh; four walls are fewer, and leaves are more
NEARLY_ALL = 0.8  # of its parts are posts, panels and the like, if a hierarchy or a mesh is a fence
SAMPLED_MESHES, SAMPLED_VERTICES = 100, 2000  # of an item, which tell where it stands and how thick it is


def with_fences_apart(items: Sequence[Item], floor: Floor, index: SceneIndex) -> tuple[list[Item], list[Item]]:
    """The finished items of the fences among some items, and the others, whose loose parts are yet to be joined."""
    if not items or not floor.may_be_outdoors:
        return [], list(items)
    items = _joined_by_routes(items, floor, index)
    parts = {item: _parts_of(item, floor, index) for item in items}
    everything = [part for item in items for part in parts[item]]
    fences = find_fences(floor, [part.shape for part in everything])
    fenced = {everything[row] for fence in fences for row in fence.items}
    # A bush may be a stem and a crown, and a gate a frame and its bars.
    tiers = [tier for fence in fences for tier in fence.tiers if fence.thickness < THIN or tier.type != "PICKET"]
    finished = {everything[row] for tier in tiers for row in tier.parts.item}
    apart = {item for item in items if sum(part in fenced for part in parts[item]) > NEARLY_ALL * len(parts[item])}
    items = [part for item in items for part in (parts[item] if item in apart else [item])]
    return [item for item in items if item in finished], [item for item in items if item not in finished]


def fence_objects(objects: Sequence[SceneObject], floor: Floor, index: SceneIndex) -> set[SceneObject]:
    """Those of some objects that are a fence, or a part of one."""
    finished, _ = with_fences_apart(index.items([obj] for obj in objects), floor, index)
    return {obj.whole for item in finished for obj in item.objects}


def _joined_by_routes(items: Sequence[Item], floor: Floor, index: SceneIndex) -> list[Item]:
    """All that is bent along one curve by the boundary becomes one item, which covers a strip and not the lot."""
    by_route: dict[Route, list[Item]] = defaultdict(list)
    unbroken = {item.shape.route for item in items}
    for item in items:  # an array of posts has been split into clumps
        route = item.root.whole.route if item.clump else item.shape.route
        if route is not None and route in unbroken:
            by_route[route].append(item)
    for route, bent in by_route.items():
        line = shapely.LineString(np.nan_to_num(route.line()[:, :2]))
        if not SHORTEST_FENCE / 2 < line.length < 2 * floor.polygon.length:
            continue
        (whole,) = index.items([rejoined_clumps([obj for item in bent for obj in item.objects])])
        points = shapely.get_coordinates(line.segmentize(FARTHEST))
        is_near = boundary_of(floor).nearest(as_points(points))[0].max() < FARTHEST
        if whole.shape.route and is_near and whole.shape.height > LOWEST_TOP + np.ptp(floor.surface.heights(points)):
            items = [*(item for item in items if item not in bent), _as_strip(whole, line)]
    return list(items)


def _as_strip(item: Item, line: shapely.LineString) -> Item:
    shape, samples = item.shape, _samples(item)
    width = max(2 * float(np.quantile(Segments([as_points(line.coords)]).nearest(samples)[0], NEARLY_ALL)), PLAY)
    strip = line.buffer(width / 2, cap_style="flat", join_style="bevel")
    own = shapely.transform(strip, lambda points: (points - shape.centre) @ rotation(shape.angle))
    return Item(item.objects, replace(shape, footprint=own, base=None, strip_width=width))


def _parts_of(item: Item, floor: Floor, index: SceneIndex) -> list[Item]:
    """What a long item by the boundary would come apart into: the branches of a hierarchy, or a mesh's components."""
    shape, root = item.shape, item.root
    if shape.size.max() < WIDEST_BAY or shape.route is not None or any(obj.mark for obj in item.objects):
        return [item]
    samples = _samples(item)
    if not len(samples) or np.mean(boundary_of(floor).nearest(samples)[0] < FARTHEST) < NEARLY_ALL:
        return [item]
    if len(item.objects) > 1:
        branches = [[obj for obj in child.family() if obj in item.objects] for child in root.children]
        shown = [branch for branch in ([root], *branches) if any(obj.meshes for obj in branch)]
        is_one_tree = sum(map(len, branches)) + 1 == len(item.objects)
        if not is_one_tree:
            return [item]
        return [part for each in index.items(shown) for part in _parts_of(each, floor, index)]
    return index.items([clump] for clump in index.once(_components, root)) or [item]


def _samples(item: Item) -> Points:
    """Some of its vertices, from above."""
    meshes = [each for obj in item.objects for each in obj.meshes]
    meshes = meshes[:: 1 + len(meshes) // SAMPLED_MESHES]
    step = 1 + sum(len(mesh.vertices) for mesh, _ in meshes) // SAMPLED_VERTICES
    points = [transformed(matrix, mesh.vertices[::step])[:, :2] for mesh, matrix in meshes]
    return as_points(np.concatenate([np.empty((0, 2)), *points]))


def _components(obj: SceneObject) -> list[SceneObject]:
    """None for an array, which takes another length by its count."""
    if not obj.is_one_mesh or obj.clump or obj.is_array or not len(obj.meshes[0].mesh.triangles):
        return []
    labels = components_with_bounds(obj.meshes[0].mesh)[0]
    if not FEWEST_FENCE_PARTS <= labels.max() + 1 <= MOST_FENCE_PARTS:
        return []
    return [clump_object(obj, triangles) for triangles in members_of(labels)]
