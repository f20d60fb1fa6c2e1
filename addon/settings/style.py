"""The Style panel's settings, kept with the scene."""

import zlib
from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

from ...core.appearance.colour_weight import COLOUR_WEIGHT
from ...core.appearance.kind_names import KINDS
from ..style import background, thumbnails
from ..style.shown import shown

SOURCES = [
    ("FILE", "This File", "What the scene shows, and the assets marked in this file", "FILE_BLEND", 0),
    ("COLLECTION", "Collection", "One collection of this file, even a hidden one", "OUTLINER_COLLECTION", 1),
    ("LIBRARY", "Asset Libraries", "One or all of the asset libraries in Preferences", "ASSET_MANAGER", 2),
    ("FOLDER", "Folder", "Any folder of .blend, glTF, OBJ, FBX, STL and PLY files", "FILE_FOLDER", 3),
    ("ALL", "Everywhere", "This file and all asset libraries", "WORLD", 4),
]
# Files store these numbers, so each is made from its kind's name and not from its place in the list.
KIND_ITEMS = [
    ("ANY", "Any Kind", "", 0),
    *((kind.upper(), kind.title(), "", zlib.crc32(kind.encode()) % 2**24) for kind in sorted(KINDS)),
]
RELATIVE = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


def _rank_again(_settings: Any, _context: bpy.types.Context) -> None:
    background.rank_again()


def _look_elsewhere(_settings: Any, _context: bpy.types.Context) -> None:
    shown.indexed, shown.problem = [], ""
    background.warm_up()


def _libraries(_settings: Any, context: bpy.types.Context, _typed: str) -> list[str]:
    return [library.name for library in context.preferences.filepaths.asset_libraries]


def _catalogs(_settings: Any, _context: bpy.types.Context, _typed: str) -> list[str]:
    return shown.catalogs


def known_tags(_owner: Any, _context: bpy.types.Context, _typed: str) -> list[str]:
    return shown.tag_names


def _height(name: str, description: str) -> Any:
    return FloatProperty(name=name, description=description, min=0, unit="LENGTH", update=_rank_again)


class StyleSettings(bpy.types.PropertyGroup):
    source: EnumProperty(name="Look In", description="Where to look for matches", items=SOURCES, update=_look_elsewhere)
    collection: PointerProperty(name="Collection", description="The collection to look in", type=bpy.types.Collection)
    library: StringProperty(
        name="Library",
        description="The asset library to look in; empty for all",
        search=_libraries,
        update=_look_elsewhere,
    )
    folder: StringProperty(
        name="Folder",
        description="The folder to look in, with those inside it",
        subtype="DIR_PATH",
        options=RELATIVE,
        update=_look_elsewhere,
    )
    kind: EnumProperty(
        name="Kind",
        description="Only assets of this kind, by name, catalog or look",
        items=KIND_ITEMS,
        update=_rank_again,
    )
    colour: FloatProperty(
        name="Colour",
        description="How much colour, metal and roughness count against form. Lower it to find a set in other colours",
        default=COLOUR_WEIGHT,
        min=0,
        max=1,
        subtype="FACTOR",
        update=_rank_again,
    )
    text: StringProperty(name="Description", description="What to look for, in English, such as gothic bed")
    words: StringProperty(name="Name", description="Only assets whose name has all of these words", update=_rank_again)
    catalog: StringProperty(
        name="Catalog", description="Only assets in this catalog or subfolder", search=_catalogs, update=_rank_again
    )
    tag: StringProperty(
        name="Tag",
        description="Only assets with this tag: an asset tag, a style tag of yours, or a proposed one",
        search=known_tags,
        update=_rank_again,
    )
    min_height: _height("Height From", "Only assets at least this high")
    max_height: _height("To", "Only assets at most this high; zero for any height")
    limit: IntProperty(name="Matches", description="How many to show", default=12, min=1, max=60, update=_rank_again)
    keep_height: BoolProperty(
        name="Keep Height", description="Scale a match to the height of what it replaces, instead of its real size"
    )


@persistent
def _forget_results(*_: Any) -> None:
    background.stop(background.RANKING)
    shown.clear()


CLASSES = (StyleSettings,)


def register() -> None:
    bpy.types.Scene.likewise_style = PointerProperty(type=StyleSettings)
    bpy.app.handlers.load_pre.append(_forget_results)


def unregister() -> None:
    bpy.app.handlers.load_pre.remove(_forget_results)
    background.stop_all()
    thumbnails.clear()
    shown.clear()
    del bpy.types.Scene.likewise_style
