"""The open file as a library. Descriptions are cached by geometry, so a mesh is described once in any file."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple, TypeAlias

import bpy

from ...core.appearance.shaded_mesh import ShadedItem
from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.library.appearances import record_once
from ...core.library.assets import LOCAL, Asset, Pool
from ...core.library.database import StoreError
from ...core.library.descriptions import describe_once
from ...core.library.index import keep_newest
from ...core.library.pools import stored_pool
from ...core.scene.items.item_mesh import ItemMesh
from ...core.steps import Progress, Steps
from ...core.style.model import StyleModel
from ..blender.geometry import Geometry
from ..blender.item_meshes import read_item_mesh
from ..blender.stage import instance_of, staged
from ..blender.stored import TAGS
from ..library.data_folder import data_folder
from ..library.shaded_items import ShadedReader
from ..library.textures import Textures
from ..scene.reader import SceneReader
from .items import items_of

CACHED_SHAPES = 3000  # about 200 MB

Owner: TypeAlias = bpy.types.Object | bpy.types.Collection


class LocalAsset(NamedTuple):
    owner: Owner  # its root object, or a collection that is marked as an asset
    objects: list[bpy.types.Object]


class EvaluatedAsset(NamedTuple):
    geometry: Geometry
    depsgraph: bpy.types.Depsgraph
    objects: list[bpy.types.Object]


def assets_at(
    reader: SceneReader, objects: Iterable[bpy.types.Object], *, with_architecture: bool = True
) -> list[LocalAsset]:
    return [LocalAsset(item[0], item) for item in items_of(reader, objects, with_architecture=with_architecture)]


def assets_in(
    reader: SceneReader, collection: bpy.types.Collection | None, *, with_architecture: bool
) -> list[LocalAsset]:
    """A collection's, or else what the scene shows together with the file's marked assets."""
    if collection:
        kits, objects = collection.children_recursive, list(collection.all_objects)
    else:
        kits, objects = bpy.data.collections, [obj for obj in reader.view_layer.objects if obj.visible_get()]
        objects += [obj for obj in bpy.data.objects if obj.asset_data and not obj.library]
    marked = [LocalAsset(kit, list(kit.all_objects)) for kit in kits if kit.asset_data and not kit.library]
    inside = {obj for asset in marked for obj in asset.objects if not obj.asset_data}
    return marked + assets_at(
        reader, [obj for obj in objects if obj not in inside], with_architecture=with_architecture
    )


def owner_of(asset: Asset) -> Owner:
    for blocks in (bpy.data.objects, bpy.data.collections):
        for block in blocks:
            if block.session_uid == asset.uid:
                return block
    raise LikewiseError(f"'{asset.name}' is no longer in this file. Rank again.")


def read_meshes(reader: SceneReader, found: Sequence[LocalAsset], *, strict: bool) -> list[tuple[Owner, ItemMesh]]:
    """In metres."""
    with _evaluated(reader, found) as shown:
        return _meshes(shown, strict=strict)


def local_pool(reader: SceneReader, found: Sequence[LocalAsset], model: StyleModel, *, strict: bool) -> Steps[Pool]:
    """Assets with no usable surface are left out or, if `strict`, refused. The scene is read before any pause."""
    cache = data_folder() / "indexes" / "open-files.sqlite"
    with _evaluated(reader, found) as shown:
        meshes = _meshes(shown, strict=strict)
        shaded = _shaded_items(shown, meshes, reader.metres)
    read = [(_blank_asset(owner), mesh, shaded[owner]) for owner, mesh in meshes]
    stored: dict[Hashable, tuple[str, Floats, str]] = {}
    assets = []
    for done, (blank, mesh, item) in enumerate(read):
        if (key := (mesh.key, item.key)) not in stored:
            yield Progress(f"Describing {mesh.name}", done / len(read))
            try:
                stored[key] = *describe_once(cache, mesh), record_once(cache, item)
            except LikewiseError as error:
                if strict or isinstance(error, StoreError):
                    raise
                continue
        digest, extent, appearance = stored[key]
        size = tuple((extent * mesh.scale).tolist())
        assets.append(blank._replace(digest=digest, size=size, store=str(cache), appearance=appearance))
    if not strict:
        keep_newest(cache, CACHED_SHAPES + len(stored), {key for a in assets for key in (a.digest, a.appearance)})
    return stored_pool(assets, model)


@contextmanager
def _evaluated(reader: SceneReader, found: Sequence[LocalAsset]) -> Iterator[dict[Owner, EvaluatedAsset]]:
    """What the view layer does not evaluate, such as an excluded collection, is evaluated on a stage."""
    evaluated = {obj.original for obj in reader.depsgraph.ids}
    shown = {
        owner: EvaluatedAsset(reader.geometry, reader.depsgraph, objects)
        for owner, objects in found
        if owner in evaluated and owner in objects
    }
    with ExitStack() as cleanup:
        absent = {owner: objects for owner, objects in found if owner not in shown}
        if absent:
            for owner in absent:
                if isinstance(owner, bpy.types.Collection):
                    absent[owner] = [instance_of(owner)]
                    cleanup.callback(bpy.data.objects.remove, absent[owner][0])
            stage = cleanup.enter_context(staged())
            apart = stage.show({obj for each in absent.values() for obj in each}, reader.metres)
            shown |= {owner: EvaluatedAsset(apart, stage.view_layer.depsgraph, each) for owner, each in absent.items()}
        yield {owner: shown[owner] for owner, _ in found}


def _meshes(shown: dict[Owner, EvaluatedAsset], *, strict: bool) -> list[tuple[Owner, ItemMesh]]:
    meshes = []
    for owner, (geometry, _, objects) in shown.items():
        try:
            meshes.append((owner, read_item_mesh(geometry, owner.name, objects)))
        except LikewiseError:
            if strict:
                raise
    return meshes


def _shaded_items(
    shown: dict[Owner, EvaluatedAsset], meshes: Sequence[tuple[Owner, ItemMesh]], metres: float
) -> dict[Owner, ShadedItem]:
    textures = Textures()
    items: dict[Owner, ShadedItem] = {}
    for depsgraph in {each.depsgraph for each in shown.values()}:
        own = {owner: (mesh, shown[owner].objects) for owner, mesh in meshes if shown[owner].depsgraph == depsgraph}
        items.update(zip(own, ShadedReader(depsgraph, textures, metres).items(list(own.values())), strict=True))
    return items


def tags_on(owner: Owner) -> tuple[str, ...]:
    return tuple(TAGS.read(owner).get("names", "").splitlines())


def set_tags_on(owner: Owner, tags: Iterable[str]) -> None:
    if names := "\n".join(dict.fromkeys(tags)):
        TAGS.write(owner, names=names)
    elif TAGS.key in owner:
        del owner[TAGS.key]


def _blank_asset(owner: Owner) -> Asset:
    marking = owner.asset_data
    catalog, tags = (marking.catalog_simple_name, [tag.name for tag in marking.tags]) if marking else ("", [])
    return Asset(owner.name, LOCAL, "", (0, 0, 0), "", "", catalog, tuple(tags), owner.session_uid, tags_on(owner))
