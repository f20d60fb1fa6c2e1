"""Painted floors in Blender, for the tests of maps."""

import bpy
import numpy as np

from helpers.paint import L_LOT, pond, triangulated
from likewise.addon.blender.arrays import read, read_positions, write
from tools.fixtures.scenes import add_grid, add_mesh


def places(obj, domain="POINT"):
    """(n, 2) of each element, in the mesh's own coordinates."""
    if domain == "FACE":
        return read(obj.data.polygons, "center", 3)[:, :2]
    vertices = read_positions(obj.data)[:, :2]
    if domain == "EDGE":
        return vertices[read(obj.data.edges, "vertices", 2, np.int32)].mean(1)
    return vertices if domain == "POINT" else vertices[read(obj.data.loops, "vertex_index", 1, np.int32)]


def paint(obj, name, brush, data_type="FLOAT_COLOR", domain="POINT"):
    values = brush(places(obj, domain))
    if data_type == "GROUP":
        group = obj.vertex_groups.get(name) or obj.vertex_groups.new(name=name)
        for index, weight in enumerate(values):
            group.add([index], weight, "REPLACE")
        return
    data = (obj.data.attributes.get(name) or obj.data.attributes.new(name, data_type, domain)).data
    if data_type.endswith("COLOR"):
        write(data, "color", values if values.ndim > 1 else np.column_stack([values] * 3 + [np.ones(len(values))]))
    else:
        write(data, "value", values, {"FLOAT": np.float32, "INT": np.int32, "BOOLEAN": bool}[data_type])
    obj.data.update()


def colours(obj, name):
    return read(obj.data.attributes[name].data, "color", 4)


def values(obj, name):
    """(n,) of a vertex group, a plain attribute, or the red of a colour attribute."""
    if name in obj.vertex_groups:
        index = obj.vertex_groups[name].index
        return np.array([sum(g.weight for g in vertex.groups if g.group == index) for vertex in obj.data.vertices])
    attribute = obj.data.attributes[name]
    return colours(obj, name)[:, 0] if "COLOR" in attribute.data_type else np.array([e.value for e in attribute.data])


def names(obj):
    return sorted([*obj.data.color_attributes.keys(), *obj.vertex_groups.keys()])


def add_example(**brushes):
    """The PARK of `helpers.paint`; by default with its pond, which covers POND_SHARE."""
    example = add_grid("Example", (100, 80), (50, 40))
    for name, brush in (brushes or {"Pond": pond}).items():
        paint(example, name, brush)
    return example


PLANE = [(0, 0), (150, 0), (150, 70), (0, 70)]
POND_SHARE = np.pi * 13**2 / 8000


def add_target(name="Target", polygon=L_LOT, at=(300, 0, 0), count=1500):
    vertices, triangles = triangulated(polygon, count)
    return add_mesh(name, np.pad(vertices, ((0, 0), (0, 1))), triangles, at)


def has_pond(obj, name="Pond"):
    return 0.6 < values(obj, name).mean() / POND_SHARE < 1.4


def add_uvs(obj, size):
    write(obj.data.uv_layers.new(name="UVMap").uv, "vector", places(obj, "CORNER") / size)


def add_materials(obj, *titles):
    for title in titles:
        obj.data.materials.append(bpy.data.materials.get(title) or bpy.data.materials.new(title))


def material_names(obj):
    slots = np.array([slot.material.name if slot.material else "" for slot in obj.material_slots])
    return slots[read(obj.data.polygons, "material_index", 1, np.int32)]
