"""Brings an asset into the open file, by Blender's own linking, appending and importing."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ...core.errors import LikewiseError
from ...core.library.assets import COLLECTION, LOCAL, Asset
from ...core.library.files import UNITLESS, stamp
from ...core.library.library import row_of
from ...core.library.shapes import digest
from ..scene.arrays import read_mesh
from ..scene.shapes import Stage, instance_of, read_piece, roots_of, staged
from ..scene.swap import Template
from ..scene.units import metres_per_unit
from .folders import preferences_for
from .importing import import_file, reason
from .open_file import Thing, owner_of, read_pieces, things_at

SOURCE = "likewise_source"  # on imported meshes and appended collections, by which they are found again


@contextmanager
def loading() -> Iterator[Stage]:
    """Of the data loaded inside, only what the file then uses stays. After a failure, none does."""
    with staged() as stage:
        mark = stage.scene.session_uid  # these only ever grow
        try:
            yield stage
        except BaseException:
            bpy.data.batch_remove(_newer(mark))
            raise
    fresh = _newer(mark)
    users = bpy.data.user_map(subset=fresh)
    unused = set(fresh) - {block for block in fresh if isinstance(block, bpy.types.Library)}
    while needed := {block for block in unused if users[block] - unused}:
        unused -= needed
    libraries = {block.library for block in set(fresh) - unused}
    libraries |= {getattr(library, "archive_parent_library", None) for library in libraries}
    bpy.data.batch_remove(unused)
    for library in [each for each in bpy.data.libraries if each.session_uid > mark and each not in libraries]:
        bpy.data.libraries.remove(library)


def _newer(mark: int) -> list[bpy.types.ID]:
    kinds = {p.identifier for p in bpy.data.bl_rna.properties if p.type == "COLLECTION"}
    kinds -= {"all_ids", "shape_keys"}  # shape keys go with their mesh
    return [block for kind in kinds for block in getattr(bpy.data, kind) if block.session_uid > mark]


def load(context: bpy.types.Context, asset: Asset, stage: Stage) -> Template:
    if asset.kind == LOCAL:
        return _from_open_file(context, owner_of(asset))
    path = Path(asset.path)
    if not path.is_file():
        raise LikewiseError(f"{path}, which held '{asset.name}', is gone. Rank again.")
    if bpy.data.filepath and path == Path(bpy.data.filepath).resolve():
        blocks = bpy.data.collections if asset.kind == COLLECTION else bpy.data.objects
        if owner := blocks.get((asset.name, None)):
            return _from_open_file(context, owner)
        raise LikewiseError(f"'{asset.name}' is this very file, or no longer in it. Choose another match.")
    try:
        if path.suffix.lower() == ".blend":
            return _from_blend(asset, stage)
        objects = import_file(path, stage)
    except (RuntimeError, OSError) as error:
        raise LikewiseError(f"{path} could not be read: {reason(error)}") from error
    hidden = {obj for obj in objects if not obj.visible_get(view_layer=stage.view_layer)}
    _reuse_meshes(objects, asset)
    return _template(asset, stage, objects, hidden, 1.0)


def _from_open_file(context: bpy.types.Context, owner: bpy.types.Object | bpy.types.Collection) -> Template:
    if isinstance(owner, bpy.types.Collection):
        thing, objects = Thing(owner, []), [instance_of(owner)]
    else:
        thing = things_at(context, [owner])[0]
        objects = thing.objects
    present = set(context.view_layer.objects)
    hidden = {obj for obj in objects[1:] if obj in present and obj.hide_get()}
    return Template(objects, hidden, read_pieces(context, [thing], strict=True)[0][1], metres_per_unit(context.scene))


def _template(asset: Asset, stage: Stage, objects: list[bpy.types.Object], hidden: set[Any], unit: float) -> Template:
    shown = [obj for obj in objects if obj not in hidden]
    if not shown:
        raise LikewiseError(f"'{asset.name}' is no longer in {asset.path}. Rank again.")
    piece = read_piece(stage.show(objects, unit), asset.name, shown, rooted=len(roots_of(shown)) == 1)
    return Template(objects, hidden, piece, unit, asset.path.lower().endswith(UNITLESS))


def _from_blend(asset: Asset, stage: Stage) -> Template:
    row, settings = row_of(asset), preferences_for(asset.path)
    method = settings.import_method if settings else "APPEND_REUSE"
    members = json.loads(row.members)
    kind, names = ("collections", [asset.name]) if asset.kind == COLLECTION else ("objects", list(members))

    with bpy.data.libraries.load(asset.path) as (held, _):
        complete = set(getattr(held, kind)).issuperset(names)
    if not complete:
        raise LikewiseError(f"'{asset.name}' has changed in {asset.path}. Rank again.")

    def template(blocks: list[Any]) -> Template:
        if asset.kind == COLLECTION:
            return _template(asset, stage, [instance_of(blocks[0])], set(), row.unit)
        hidden = {obj for obj, name in zip(blocks, names, strict=True) if members[name]}
        return _template(asset, stage, blocks, hidden, row.unit)

    if settings and method in ("LINK", "PACK"):
        options = {"pack": True} if method == "PACK" else {"relative": settings.use_relative_path}
        with bpy.data.libraries.load(asset.path, link=True, **options) as (_, taken):
            setattr(taken, kind, list(names))
        return template(getattr(taken, kind))
    if method == "APPEND_REUSE":
        source = _source(asset)
        earlier = [each for each in bpy.data.collections if each.get(SOURCE) == source and each.all_objects]
        reused = template(earlier[-1:] or _append(asset, kind, names, stage, reuse=True))
        # Data from an earlier append may since have been edited here, or in the library.
        if digest(reused.piece.mesh()) == row.digest:
            return reused
    return template(_append(asset, kind, names, stage, reuse=False))


def _append(asset: Asset, kind: str, names: list[str], stage: Stage, *, reuse: bool) -> list[Any]:
    """The appended blocks, in the order of `names`. Only the operator can reuse data before Blender 5."""
    before = max((block.session_uid for block in getattr(bpy.data, kind)), default=0)
    with stage.entered():
        bpy.ops.wm.append(
            directory=str(Path(asset.path, "Collection" if asset.kind == COLLECTION else "Object", "_"))[:-1],
            files=[{"name": name} for name in names],
            do_reuse_local_id=reuse,
            clear_asset_data=True,
        )
    made = [block for block in getattr(bpy.data, kind) if block.session_uid > before]
    blocks = sorted(made, key=lambda block: block.session_uid)[: len(names)]  # what they depend on comes later
    if len(blocks) < len(names):
        raise LikewiseError(f"'{asset.name}' could not be appended from {asset.path}. Try it with File > Append.")
    if asset.kind == COLLECTION:
        blocks[0][SOURCE] = _source(asset)
    return blocks


def _source(asset: Asset) -> str:
    """Names an asset in one state of its file, without giving away the artist's folders."""
    return hashlib.sha256(repr((asset.path, asset.name, asset.kind, stamp(asset.path))).encode()).hexdigest()[:16]


def _reuse_meshes(objects: list[bpy.types.Object], asset: Asset) -> None:
    """Give freshly imported objects the meshes, and so the materials, of an earlier import, if these are unedited."""
    earlier = {mesh[SOURCE]: mesh for mesh in bpy.data.meshes if SOURCE in mesh}
    for number, mesh in enumerate(dict.fromkeys(obj.data for obj in objects if obj.type == "MESH")):
        source = f"{_source(asset)} {number}"
        if source in earlier and digest(read_mesh(earlier[source])) == digest(read_mesh(mesh)):
            mesh.user_remap(earlier[source])
        else:
            mesh[SOURCE] = source
