"""Opens a library file and finds its assets. This replaces the open file, so only workers do it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import bpy

from ...core.appearance.shaded_mesh import ShadedItem
from ...core.errors import LikewiseError
from ...core.library.assets import COLLECTION, OBJECT, WHOLE_FILE
from ...core.library.paths import is_same_file
from ...core.scene.items.item_mesh import ItemMesh
from ..blender.hierarchy import Families, roots_of
from ..blender.item_meshes import read_item_mesh
from ..blender.stage import Stage, instance_of
from ..blender.units import metres_per_unit
from .importing import import_file, with_geometry
from .shaded_items import ShadedReader
from .textures import Textures

NO_MESH = "It holds no mesh"


class FileAsset(NamedTuple):
    name: str
    storage: str
    read: Callable[[Textures], tuple[ItemMesh, ShadedItem]]
    members: dict[str, bool]  # whether each object is hidden, by name, root first
    marking: bpy.types.AssetMetaData | None = None
    unit: float = 1.0  # metres


def open_file(path: Path) -> list[FileAsset]:
    """A .blend file's marked objects and collections. A file with no marks, in any format, is one asset."""
    if path.suffix.lower() == ".blend":
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
        return _blend_assets(path)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    stage = Stage(bpy.context.scene)
    objects = import_file(path, stage)
    if not objects:
        raise LikewiseError(NO_MESH)
    return [FileAsset(path.stem, WHOLE_FILE, partial(_read, stage, path.stem, objects), {})]


def links_of(path: Path) -> list[str]:
    """The files that a .blend file links, as it names them. None, unless it is the open one."""
    return [library.filepath for library in bpy.data.libraries] if is_same_file(bpy.data.filepath, str(path)) else []


def _read(stage: Stage, name: str, objects: list[bpy.types.Object], textures: Textures) -> tuple[ItemMesh, ShadedItem]:
    mesh = read_item_mesh(stage.show(objects), name, objects, rooted=len(roots_of(objects)) == 1)
    return mesh, ShadedReader(stage.view_layer.depsgraph, textures).items([(mesh, objects)])[0]


def _blend_assets(path: Path) -> list[FileAsset]:
    scene = bpy.context.scene
    unit = metres_per_unit(scene)
    objects = [obj for obj in bpy.data.objects if not obj.library]
    placed = [obj for obj in scene.objects if not obj.library]
    hidden = {obj for obj in placed if not obj.visible_get()}
    stage, families = Stage(bpy.data.scenes.new("Stage")), Families(objects)

    def of_objects(name: str, storage: str, members: list[bpy.types.Object]) -> FileAsset:
        # In a library whose assets are all put away, being hidden tells nothing.
        shown = [obj for obj in members if obj not in hidden] if members[0] not in hidden else members
        marking = members[0].asset_data if storage == OBJECT else None
        states = {obj.name: obj not in shown for obj in members}
        return FileAsset(name, storage, partial(_read, stage, name, shown), states, marking, unit)

    def of_collection(collection: bpy.types.Collection) -> FileAsset:
        read = partial(_read, stage, collection.name, [instance_of(collection)])
        return FileAsset(collection.name, COLLECTION, read, {}, collection.asset_data, unit)

    collections = [each for each in bpy.data.collections if each.asset_data and not each.library]
    marked = [families.of(obj) for obj in objects if obj.asset_data]
    found = [of_objects(family[0].name, OBJECT, family) for family in marked if with_geometry(family, family)]
    found += [of_collection(each) for each in collections if with_geometry(*[list(each.all_objects)] * 2)]
    others = (bpy.data.materials, bpy.data.node_groups, bpy.data.worlds, bpy.data.actions, bpy.data.brushes)
    if marked or collections:
        return found
    if any(block.asset_data and not block.library for blocks in others for block in blocks):
        return []  # its meshes only show off its materials or poses
    candidates = placed or objects
    whole = with_geometry([obj for obj in candidates if obj not in hidden], candidates)
    if not whole:
        raise LikewiseError(NO_MESH)
    return [of_objects(path.stem, WHOLE_FILE, whole)]
