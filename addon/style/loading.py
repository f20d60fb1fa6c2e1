"""Brings an asset into the open file, by Blender's own linking, appending and importing."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ...core.errors import LikewiseError
from ...core.library.assets import COLLECTION, LOCAL, Asset
from ...core.library.descriptions import digest
from ...core.library.files import MISSING, UNITLESS, companions, stamp
from ...core.library.library import row_of
from ...core.library.paths import is_same_file
from ..blender.arrays import read_mesh
from ..blender.hierarchy import roots_of
from ..blender.item_meshes import read_item_mesh
from ..blender.removal import remove_newer, remove_unused_newer
from ..blender.stage import Stage, instance_of, staged
from ..library.folders import preferences_for
from ..library.importing import import_file, reason
from ..scene.reader import SceneReader
from .open_file import LocalAsset, assets_at, owner_of, read_meshes
from .placing import LoadedAsset

ORIGIN = "likewise_source"  # on imported meshes and appended collections, by which they are found again


@contextmanager
def loading() -> Iterator[Stage]:
    """Of the data loaded inside, only what the file then uses stays. After a failure, none does."""
    with staged() as stage:
        mark = stage.scene.session_uid
        try:
            yield stage
        except BaseException:
            remove_newer(mark)
            raise
    remove_unused_newer(mark)


def load_assets(reader: SceneReader, assets: Iterable[Asset], stage: Stage) -> dict[Asset, LoadedAsset]:
    """Those of the open file come first, since appending and importing end the reader's view of the scene."""
    owners = {asset: _owner_in_open_file(asset) for asset in dict.fromkeys(assets)}
    loaded = {asset: _from_open_file(reader, owner) for asset, owner in owners.items() if owner}
    return loaded | {asset: _from_file(asset, stage) for asset in owners if asset not in loaded}


def objects_in_open_file(assets: Iterable[Asset]) -> list[bpy.types.Object]:
    """The roots of those assets that `load_assets` reads from the scene."""
    owners = map(_owner_in_open_file, dict.fromkeys(assets))
    return [owner for owner in owners if isinstance(owner, bpy.types.Object)]


def _owner_in_open_file(asset: Asset) -> bpy.types.Object | bpy.types.Collection | None:
    if asset.storage == LOCAL:
        return owner_of(asset)
    if stamp(asset.path) == MISSING:
        raise LikewiseError(f"{asset.path}, which held '{asset.name}', is gone. Check its drive, or rank again.")
    if not is_same_file(bpy.data.filepath, asset.path):
        return None
    blocks = bpy.data.collections if asset.storage == COLLECTION else bpy.data.objects
    owner = blocks.get((asset.name, None))
    if owner is None:
        raise LikewiseError(f"'{asset.name}' is this very file, or no longer in it. Choose another match.")
    return owner


def _from_open_file(reader: SceneReader, owner: bpy.types.Object | bpy.types.Collection) -> LoadedAsset:
    if isinstance(owner, bpy.types.Collection):
        local, objects = LocalAsset(owner, []), [instance_of(owner)]
    else:
        local = assets_at(reader, [owner])[0]
        objects = local.objects
    present = set(reader.view_layer.objects) if objects[1:] else set()
    hidden = {obj for obj in objects[1:] if obj in present and obj.hide_get()}
    return LoadedAsset(objects, hidden, read_meshes(reader, [local], strict=True)[0][1], reader.metres)


def _from_file(asset: Asset, stage: Stage) -> LoadedAsset:
    path = Path(asset.path)
    try:
        if path.suffix.lower() == ".blend":
            return _from_blend(asset, stage)
        objects = import_file(path, stage)
    except (RuntimeError, OSError) as error:
        raise LikewiseError(f"{path} could not be read: {reason(error)}") from error
    hidden = {obj for obj in objects if not obj.visible_get(view_layer=stage.view_layer)}
    _reuse_meshes(objects, asset)
    return _loaded(asset, stage, objects, hidden, 1.0)


def _loaded(asset: Asset, stage: Stage, objects: list[bpy.types.Object], hidden: set[Any], unit: float) -> LoadedAsset:
    shown = [obj for obj in objects if obj not in hidden]
    if not shown:
        raise LikewiseError(f"'{asset.name}' is no longer in {asset.path}. Rank again.")
    mesh = read_item_mesh(stage.show(objects, unit), asset.name, shown, rooted=len(roots_of(shown)) == 1)
    return LoadedAsset(objects, hidden, mesh, unit, asset.path.lower().endswith(UNITLESS))


def _from_blend(asset: Asset, stage: Stage) -> LoadedAsset:
    row, settings = row_of(asset), preferences_for(asset.path)
    method = settings.import_method if settings else "APPEND_REUSE"
    members = json.loads(row.members)
    blocks_name, names = ("collections", [asset.name]) if asset.storage == COLLECTION else ("objects", list(members))

    with bpy.data.libraries.load(asset.path) as (offered, _):
        complete = set(getattr(offered, blocks_name)).issuperset(names)
    if not complete:
        raise LikewiseError(f"'{asset.name}' has changed in {asset.path}. Rank again.")

    def loaded(blocks: list[Any]) -> LoadedAsset:
        if asset.storage == COLLECTION:
            return _loaded(asset, stage, [instance_of(blocks[0])], set(), row.unit)
        hidden = {obj for obj, name in zip(blocks, names, strict=True) if members[name]}
        return _loaded(asset, stage, blocks, hidden, row.unit)

    if settings and method in ("LINK", "PACK"):
        options = {"pack": True} if method == "PACK" else {"relative": settings.use_relative_path}
        with bpy.data.libraries.load(asset.path, link=True, **options) as (_, taken):
            setattr(taken, blocks_name, list(names))
        return loaded(getattr(taken, blocks_name))
    if method == "APPEND_REUSE":
        source = _source(asset)
        earlier = [each for each in bpy.data.collections if each.get(ORIGIN) == source and each.all_objects]
        reused = loaded(earlier[-1:] or _append(asset, blocks_name, names, stage, reuse=True))
        # Data from an earlier append may since have been edited here, or in the library.
        if digest(reused.mesh.mesh()) == row.digest:
            return reused
    return loaded(_append(asset, blocks_name, names, stage, reuse=False))


def _append(asset: Asset, blocks_name: str, names: list[str], stage: Stage, *, reuse: bool) -> list[Any]:
    """The appended blocks, in the order of `names`. Only the operator can reuse data before Blender 5."""
    before = max((block.session_uid for block in getattr(bpy.data, blocks_name)), default=0)
    with stage.entered():
        bpy.ops.wm.append(
            directory=str(Path(asset.path, "Collection" if asset.storage == COLLECTION else "Object", "_"))[:-1],
            files=[{"name": name} for name in names],
            do_reuse_local_id=reuse,
            clear_asset_data=True,
        )
    made = [block for block in getattr(bpy.data, blocks_name) if block.session_uid > before]
    blocks = sorted(made, key=lambda block: block.session_uid)[: len(names)]  # what they depend on comes later
    if len(blocks) < len(names):
        raise LikewiseError(f"'{asset.name}' could not be appended from {asset.path}. Try it with File > Append.")
    if asset.storage == COLLECTION:
        blocks[0][ORIGIN] = _source(asset)
    return blocks


def _source(asset: Asset) -> str:
    """Names an asset in one state of its files, without giving away the artist's folders."""
    path = Path(asset.path)
    stamps = [stamp(file) for file in (path, *(path.parent / other for other in companions(path)))]
    return hashlib.sha256(repr((asset.path, asset.name, asset.storage, *stamps)).encode()).hexdigest()[:16]


def _reuse_meshes(objects: list[bpy.types.Object], asset: Asset) -> None:
    """Give freshly imported objects the meshes, and so the materials, of an earlier import, if these are unedited."""
    earlier = {mesh[ORIGIN]: mesh for mesh in bpy.data.meshes if ORIGIN in mesh}
    state = _source(asset)
    for number, mesh in enumerate(dict.fromkeys(obj.data for obj in objects if obj.type == "MESH")):
        source = f"{state} {number}"
        if source in earlier and digest(read_mesh(earlier[source])) == digest(read_mesh(mesh)):
            mesh.user_remap(earlier[source])
        else:
            mesh[ORIGIN] = source
