"""Builds small asset libraries for tests."""

import bpy
import numpy as np

from likewise.addon.example import furniture
from likewise.addon.example.styles import STYLES
from tools.fixtures.scenes import add_box, add_boxes, add_object, parent

LAMPS = "7b0c5f0e-1111-4222-8333-444455556666"
EXPORTERS = {
    ".glb": lambda path: bpy.ops.export_scene.gltf(filepath=path),
    ".gltf": lambda path: bpy.ops.export_scene.gltf(filepath=path, export_format="GLTF_SEPARATE"),
    ".fbx": lambda path: bpy.ops.export_scene.fbx(filepath=path),
    ".obj": lambda path: bpy.ops.wm.obj_export(filepath=path),
    ".stl": lambda path: bpy.ops.wm.stl_export(filepath=path),
    ".ply": lambda path: bpy.ops.wm.ply_export(filepath=path),
    ".blend": lambda path: bpy.ops.wm.save_as_mainfile(filepath=path, copy=True),
}


def save(path):
    """Write the open file in the format of `path`, and empty it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    EXPORTERS[path.suffix](str(path))
    bpy.ops.wm.read_homefile(use_empty=True)
    return path


def table_boxes(width, depth, height, offset=(0, 0, 0)):
    legs = [
        ((0.05, 0.05, height - 0.04), (x * (width / 2 - 0.05), y * (depth / 2 - 0.05), 0))
        for x in (-1, 1)
        for y in (-1, 1)
    ]
    return [(size, np.add(at, offset)) for size, at in [*legs, ((width, depth, 0.04), (0, 0, height - 0.04))]]


def add_table(name, size, at=(0, 0, 0), angle=0.0, offset=(0, 0, 0), into=None):
    """`offset` moves the mesh away from its origin."""
    return add_boxes(name, table_boxes(*size, offset), at, angle, into)


def add_chair(name, at=(0, 0, 0), angle=0.0):
    """Its back is at +Y."""
    chair = add_boxes(name, [*table_boxes(0.4, 0.5, 0.45), ((0.4, 0.04, 0.45), (0, 0.23, 0.45))], at, angle)
    chair.data.materials.append(bpy.data.materials.new("Paint"))
    return chair


def add_styled(kinds=("nightstand", "chair", "table_lamp"), styles=STYLES):
    """The example's furniture, by names such as "Nordic Chair"."""
    meshes = [getattr(furniture, kind)(style) for style in styles for kind in kinds]
    return {mesh.name: add_object(mesh.name, mesh, (3 * place, 0, 0)) for place, mesh in enumerate(meshes)}


def write_kit(folder):
    """Three marked assets in one file: an object, a hierarchy and a collection."""
    table = add_table("Table", (1.0, 0.6, 0.5), (4, 2, 1), angle=0.7, offset=(0.3, 0, -0.25))
    table.data.materials.append(bpy.data.materials.new("Wood"))
    table.asset_mark()
    lamp = add_boxes("Lamp", [((0.2, 0.2, 0.03), (0, 0, 0)), ((0.03, 0.03, 1.2), (0, 0, 0))], (-3, 0, 0))
    parent(add_box("Shade", (-3, 0, 1.2), (0.4, 0.4, 0.3)), lamp)
    parent(add_box("Collider", (-3, 0, 0), (2, 2, 2)), lamp).hide_set(True)
    lamp.asset_mark()
    lamp.asset_data.catalog_id = LAMPS
    lamp.asset_data.tags.new("Tall")
    add_box("Plinth", (10, 0, 0), (0.8, 0.3, 0.1), into="Shelf")
    add_table("Boards", (0.8, 0.3, 1.7), (10, 0, 0.1), into="Shelf")
    bpy.data.collections["Shelf"].asset_mark()
    add_box("Backdrop", (0, 0, -1), (50, 50, 0.1))
    save(folder / "kit.blend")
    (folder / "blender_assets.cats.txt").write_text(f"# Catalogs\nVERSION 1\n\n{LAMPS}:Lighting/Lamps:Lighting-Lamps\n")


def write_mixed_library(folder):
    """The kit, one chair in every format, files in other units, and the example's furniture."""
    write_kit(folder)
    for suffix in EXPORTERS:
        add_chair("Seat")
        add_object("Camera", bpy.data.cameras.new("Camera"), (5, 5, 5))
        save(folder / "chairs" / f"chair {suffix[1:]}{suffix}")
    bpy.context.scene.unit_settings.scale_length = 0.01
    add_box("Base", (0, 0, 0), (30, 30, 10))
    add_box("Post", (0, 0, 10), (10, 10, 90))
    save(folder / "bollard.blend")
    add_table("Bench", (1.5, 0.4, 0.45)).scale = (1000, 1000, 1000)
    save(folder / "bench.stl")
    for obj in add_styled().values():
        obj.asset_mark()
    save(folder / "styled" / "furniture.blend")
