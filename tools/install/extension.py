"""Install the zip named by the first argument, and run each feature from it, with only Blender's own packages."""

import sys
import time
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import bpy

EXTENSION = "bl_ext.user_default.likewise"
HEAVY = {"scipy", "shapely", "sklearn", "safetensors", "sentencepiece"}


def furnish(likewise: ModuleType) -> None:
    bpy.ops.likewise.add_example_scene(kind="BEDROOMS")
    example = bpy.context.object
    results = likewise.transfer_layout(example, [obj for obj in bpy.context.selected_objects if obj != example])
    assert len(results) == 3
    assert all("Nordic Bed" in [item.name for item, _ in result.placed] for result in results)


def index_and_rank(likewise: ModuleType) -> None:
    library, showroom = Path("library").resolve(), bpy.data.collections["Showroom"].objects
    library.mkdir()
    for asset in showroom:
        bpy.data.libraries.write(str(library / f"{asset.name}.blend"), {asset}, fake_user=True)
    indexed = likewise.index_library(library)
    assert not indexed.failed, indexed.failed
    matches = likewise.rank_by_style(showroom["Classic Chair"], library)
    assert len(matches) == 12 and matches[0].name == "Classic Chair", matches
    bpy.ops.likewise.rank_by_style()


def organise(likewise: ModuleType) -> None:
    """The style map of the library that `index_and_rank` wrote. It is made with the bundled scikit-learn."""
    style_map = likewise.organise_library(Path("library").resolve())
    names = sorted(asset.name for asset in bpy.data.collections["Showroom"].objects)
    assert sorted(asset.name for asset in style_map.assets) == names, style_map.assets
    positions, clusters = style_map.positions, style_map.clusters
    assert positions.shape == (len(names), 2) and positions.min() == 0 and positions.max() == 1, positions
    assert len(clusters) == len(names) and 1 < len(set(clusters)) < len(names), clusters
    assert "sklearn.manifold" in sys.modules


def paint(_likewise: ModuleType) -> None:
    bpy.ops.likewise.add_example_scene(kind="PARK")
    assert bpy.ops.likewise.transfer_maps() == {"FINISHED"}
    for lot in bpy.context.selected_objects:
        assert max(value.color[0] for value in lot.data.color_attributes["Pond"].data) > 0.9


def embed(_likewise: ModuleType) -> None:
    """With the bundled readers of weights and tokens, on the small model that the second argument names."""
    model = import_module(f"{EXTENSION}.core.image_model.model").ImageModel(sys.argv[2])
    bed, sofa = model.embed_texts(["bed", "sofa"])
    assert bed @ sofa < 0.999 < bed @ bed


def main() -> None:
    assert not any(map(find_spec, (*HEAVY, "likewise")))
    bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
    try:
        assert EXTENSION in bpy.context.preferences.addons
        assert not HEAVY & sys.modules.keys(), "enabling the add-on must not import these"
        for trial in (furnish, index_and_rank, organise, paint, embed):
            start = time.monotonic()
            trial(import_module(EXTENSION))
            print(f"  {trial.__name__}: {time.monotonic() - start:.1f} s", flush=True)
    finally:
        bpy.ops.preferences.addon_disable(module=EXTENSION)


if __name__ == "__main__":
    main()
