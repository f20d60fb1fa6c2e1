"""Builds and inspects small scenes, with the plain shapes that the benchmarks use too."""

import bpy
import numpy as np
import shapely
from mathutils import Vector

from tools.scenes import *  # noqa: F403
from tools.scenes import add_box, add_floor, add_object

RECTANGLE = [(0, 0), (6, 0), (6, 4), (0, 4)]
L_SHAPE = [(0, 0), (7, 0), (7, 3.5), (3.5, 3.5), (3.5, 6), (0, 6)]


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
