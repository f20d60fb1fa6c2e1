"""Plain floors, boxes and trees for benchmarks and tests."""

from collections.abc import Callable, Iterable
from typing import Any

import bpy
import numpy as np
import shapely

BOX_FACES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (1, 3, 7, 5), (3, 2, 6, 7), (2, 0, 4, 6)]


def collection(name: str) -> bpy.types.Collection:
    if name not in bpy.data.collections:
        bpy.context.scene.collection.children.link(bpy.data.collections.new(name))
    return bpy.data.collections[name]


def add_object(
    name: str, data: Any, at: Any = (0, 0, 0), angle: float = 0.0, into: str | None = None
) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, data)
    (collection(into) if into else bpy.context.scene.collection).objects.link(obj)
    obj.location, obj.rotation_euler.z = (*at, 0)[:3], angle
    return obj


def add_mesh(
    name: str, vertices: Any, faces: Any, at: Any = (0, 0, 0), angle: float = 0.0, into: str | None = None
) -> bpy.types.Object:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([tuple(vertex) for vertex in vertices], [], [tuple(map(int, face)) for face in faces])
    return add_object(name, mesh, at, angle, into)


def add_floor(
    name: str, outline: Any = ((0, 0), (6, 0), (6, 4), (0, 4)), at: Any = (0, 0, 0), angle: float = 0.0
) -> bpy.types.Object:
    """One n-gon from a list of corners, or unwelded triangles from a shapely polygon."""
    if isinstance(outline, shapely.Geometry):
        rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(outline)).reshape(-1, 4, 2)
        corners = rings[:, 2::-1].reshape(-1, 2)
        return add_mesh(name, np.pad(corners, ((0, 0), (0, 1))), np.arange(len(corners)).reshape(-1, 3), at, angle)
    return add_mesh(name, [(x, y, 0) for x, y in outline], [range(len(outline))], at, angle)


def add_grid(
    name: str, size: Any, cells: Any, height: Callable[..., Any] = lambda x, y: 0 * x, at: Any = (0, 0, 0)
) -> bpy.types.Object:
    """A grid of quads from the origin to `size`."""
    x, y = np.meshgrid(np.linspace(0, size[0], cells[0] + 1), np.linspace(0, size[1], cells[1] + 1))
    first = np.arange(x.size).reshape(x.shape)[:-1, :-1].ravel()
    faces = first[:, None] + [0, 1, cells[0] + 2, cells[0] + 1]
    mesh = bpy.data.meshes.new(name)  # not from lists, whose memory would hide that of what a benchmark measures
    for elements, key, values, width in (
        (mesh.vertices, "co", np.stack([x, y, height(x, y)], -1).astype(np.float32), 3),
        (mesh.loops, "vertex_index", faces.astype(np.int32), 1),
        (mesh.polygons, "loop_start", np.arange(0, faces.size, 4, np.int32), 1),
    ):
        elements.add(values.size // width)
        elements.foreach_set(key, values.ravel())
    mesh.update(calc_edges=True)
    return add_object(name, mesh, at)


def box_corners(size: Any, offset: Any = (0, 0, 0)) -> np.ndarray:
    """Centred in plan, standing on z = 0."""
    return np.array([(x, y, z) for z in (0, 1) for y in (-0.5, 0.5) for x in (-0.5, 0.5)]) * size + offset


def add_box(name: str, at: Any, size: Any, angle: float = 0.0, into: str | None = None) -> bpy.types.Object:
    return add_mesh(name, box_corners(size), BOX_FACES, at, angle, into)


def add_boxes(
    name: str, boxes: Any, at: Any = (0, 0, 0), angle: float = 0.0, into: str | None = None
) -> bpy.types.Object:
    """One mesh from pairs of size and offset."""
    faces = np.concatenate([np.add(BOX_FACES, 8 * index) for index in range(len(boxes))])
    return add_mesh(name, np.concatenate([box_corners(*box) for box in boxes]), faces, at, angle, into)


def add_tree(name: str, at: Any) -> bpy.types.Object:
    return add_boxes(name, [((0.3, 0.3, 2), (0, 0, 0)), ((2, 2, 2.5), (0, 0, 2))], at)


def select(active: bpy.types.Object, others: Iterable[bpy.types.Object] = ()) -> None:
    bpy.context.view_layer.update()
    chosen = {active, *others}
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in chosen)
    bpy.context.view_layer.objects.active = active


def add_paint(obj: bpy.types.Object, name: str, paint: Callable[[np.ndarray], np.ndarray]) -> None:
    """A grey colour attribute, from a function of the (n, 3) vertices."""
    points = np.empty(3 * len(obj.data.vertices), np.float32)
    obj.data.vertices.foreach_get("co", points)
    colours = np.ones((len(obj.data.vertices), 4), np.float32)
    colours[:, :3] = paint(points.reshape(-1, 3))[:, None]
    obj.data.color_attributes.new(name, "FLOAT_COLOR", "POINT").data.foreach_set("color", colours.ravel())
