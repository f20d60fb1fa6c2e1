"""Builds small scenes for tests."""

import bpy
import numpy as np
import shapely
from mathutils import Vector

RECTANGLE = [(0, 0), (6, 0), (6, 4), (0, 4)]
L_SHAPE = [(0, 0), (7, 0), (7, 3.5), (3.5, 3.5), (3.5, 6), (0, 6)]
BOX_FACES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (1, 3, 7, 5), (3, 2, 6, 7), (2, 0, 4, 6)]


def collection(name):
    if name not in bpy.data.collections:
        bpy.context.scene.collection.children.link(bpy.data.collections.new(name))
    return bpy.data.collections[name]


def add_object(name, data, at=(0, 0, 0), angle=0.0, into=None):
    obj = bpy.data.objects.new(name, data)
    (collection(into) if into else bpy.context.scene.collection).objects.link(obj)
    obj.location, obj.rotation_euler.z = (*at, 0)[:3], angle
    return obj


def add_mesh(name, vertices, faces, at=(0, 0, 0), angle=0.0, into=None):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([tuple(vertex) for vertex in vertices], [], [tuple(map(int, face)) for face in faces])
    return add_object(name, mesh, at, angle, into)


def add_floor(name, outline=RECTANGLE, at=(0, 0, 0), angle=0.0):
    """One n-gon from a list of corners, or unwelded triangles from a shapely polygon."""
    if isinstance(outline, shapely.Geometry):
        rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(outline)).reshape(-1, 4, 2)
        corners = rings[:, 2::-1].reshape(-1, 2)
        return add_mesh(name, np.pad(corners, ((0, 0), (0, 1))), np.arange(len(corners)).reshape(-1, 3), at, angle)
    return add_mesh(name, [(x, y, 0) for x, y in outline], [range(len(outline))], at, angle)


def add_grid(name, size, cells, height=lambda x, y: 0 * x, at=(0, 0, 0)):
    """A grid of quads from the origin to `size`."""
    x, y = np.meshgrid(np.linspace(0, size[0], cells[0] + 1), np.linspace(0, size[1], cells[1] + 1))
    first = np.arange(x.size).reshape(x.shape)[:-1, :-1].ravel()
    faces = first[:, None] + [0, 1, cells[0] + 2, cells[0] + 1]
    return add_mesh(name, np.stack([x, y, height(x, y)], -1).reshape(-1, 3), faces, at)


def box_corners(size, offset=(0, 0, 0)):
    """Centred in plan, standing on z = 0."""
    return np.array([(x, y, z) for z in (0, 1) for y in (-0.5, 0.5) for x in (-0.5, 0.5)]) * size + offset


def add_box(name, at, size, angle=0.0, into=None):
    return add_mesh(name, box_corners(size), BOX_FACES, at, angle, into)


def add_boxes(name, boxes, at=(0, 0, 0), angle=0.0, into=None):
    """One mesh from pairs of size and offset."""
    faces = np.concatenate([np.add(BOX_FACES, 8 * index) for index in range(len(boxes))])
    return add_mesh(name, np.concatenate([box_corners(*box) for box in boxes]), faces, at, angle, into)


def add_tree(name, at):
    return add_boxes(name, [((0.3, 0.3, 2), (0, 0, 0)), ((2, 2, 2.5), (0, 0, 2))], at)


def add_curve(name, outline, at=(0, 0, 0), kind="POLY", filled=False):
    curve = bpy.data.curves.new(name, "CURVE")
    spline = curve.splines.new(kind)
    points = spline.bezier_points if kind == "BEZIER" else spline.points
    points.add(len(outline) - 1)
    for point, (x, y) in zip(points, outline, strict=True):
        point.co = (x, y, 0) if kind == "BEZIER" else (x, y, 0, 1)
        if kind == "BEZIER":
            point.handle_left_type = point.handle_right_type = "AUTO"
    spline.use_cyclic_u = True
    if filled:
        curve.dimensions, curve.fill_mode = "2D", "BOTH"
    return add_object(name, curve, at)


def add_bedroom(at=(0, 0, 0)):
    """A furnished RECTANGLE: the floor, and the items by name."""
    x, y, z = at
    items = [
        add_box("Bed", (x + 3, y + 3, z), (1.6, 2, 0.5)),
        add_box("Nightstand", (x + 1.95, y + 3.8, z), (0.45, 0.4, 0.5)),
        add_box("Wardrobe", (x + 5.7, y + 1.5, z), (1.5, 0.6, 2), -np.pi / 2),
        add_box("Desk", (x + 0.35, y + 1.2, z), (1.3, 0.7, 0.75), np.pi / 2),
    ]
    return add_floor("Example", RECTANGLE, at), {item.name: item for item in items}


def select(active, others=()):
    bpy.context.view_layer.update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj == active or obj in others)
    bpy.context.view_layer.objects.active = active


def world_points(obj):
    """(n, 3) vertices of a mesh object, with its modifiers."""
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([evaluated.matrix_world @ Vector(vertex.co) for vertex in evaluated.data.vertices])


def footprint(obj):
    return shapely.MultiPoint(world_points(obj)[:, :2]).convex_hull


def copies_of(item):
    return [obj for obj in bpy.context.scene.objects if obj.data == item.data and obj != item]


def census():
    """How much of everything the file holds."""
    kinds = ("objects", "meshes", "collections", "node_groups", "actions", "curves", "materials", "images")
    return {kind: len(getattr(bpy.data, kind)) for kind in kinds}
