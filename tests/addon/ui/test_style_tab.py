"""The Likewise Style tab, drawn in each of its states."""

import bpy
import pytest

from likewise.addon.operators import image_model
from likewise.addon.settings.style import SOURCES
from likewise.addon.style import background
from likewise.addon.style.shown import shown
from likewise.addon.ui import style, style_image_model, style_library
from likewise.core.steps import Progress
from tools.fixtures.scenes import add_box, select


@pytest.fixture
def bedrooms():
    """With few items, since each must be described."""
    bpy.ops.likewise.add_example_scene(kind="BEDROOMS")
    items = [obj for obj in bpy.context.scene.objects if obj.name.startswith(("Nordic", "Classic", "Block"))]
    bpy.data.batch_remove([obj for obj in items if "Chair" not in obj.name and "Floor Lamp" not in obj.name])
    select(bpy.data.objects["Bedroom"], [bpy.data.objects["L Room"]])
    return bpy.context.scene.objects


@pytest.mark.parametrize("source", [name for name, *_ in SOURCES])
def test_only_a_library_has_an_index(sidebar, source):
    bpy.context.scene.likewise_style.source = source
    background.stop_all()
    panels = sidebar.panels()
    for label in ("Look In", "Library Tools"):
        assert ("index_library" in panels[label]) == (source not in ("FILE", "COLLECTION"))


def test_indexing_shows_its_progress_its_count_and_its_problem(sidebar, library, monkeypatch):
    settings = bpy.context.scene.likewise_style
    settings.source, settings.folder = "FOLDER", str(library)
    background.stop_all()
    select(add_box("Probe", (0, 0, 0), (1, 1, 1)))
    bpy.ops.likewise.index_library()
    bpy.ops.likewise.rank_by_style()
    assert "assets" in sidebar.panels()["Look In"]
    shown.matches, shown.problem = [], "The folder is gone."
    monkeypatch.setitem(background.progress, background.INDEXING, Progress("Reading", 0.5))
    panels = sidebar.panels()
    assert "stop_indexing" in panels["Look In"] and "is gone" in panels["Look In"]
    assert "Nothing passes" in panels["Find Matches"]


def test_matches_can_be_swapped_tagged_and_taught(sidebar, bedrooms):
    bpy.ops.likewise.transfer()
    select(bedrooms["Nordic Chair"])
    bpy.ops.likewise.rank_by_style()
    bpy.ops.likewise.tag_style(tag="oak", target="PICKED", ask=False)
    matches = sidebar.panels()["Find Matches"]
    assert all(text in matches for text in ("Goes with Nordic Chair", "Swap in Every Layout", "keep_height", "oak"))
    assert "teach_style" in sidebar.draw(style.TeachMenu)
    shown.pick(next(match for match in shown.matches if match.duplicates).asset)
    assert "Near-Duplicate" in sidebar.panels()["Find Matches"]
    assert "duplicate=1" in sidebar.draw(style.DuplicatesMenu)


def test_a_restyled_room_lists_its_suggestions(sidebar, bedrooms):
    select(bedrooms["Classic Floor Lamp"])
    assert "select_misfit" not in sidebar.panels()["Whole Room"]
    bpy.ops.likewise.restyle_room()
    select(bedrooms["Nordic Chair"], [bedrooms["Classic Floor Lamp"]])
    room = sidebar.panels()["Whole Room"]
    assert all(text in room for text in ("apply_suggestions", "drop_suggestion", "select_misfit"))


def test_the_style_map_has_tiles_and_clusters(sidebar, bedrooms):
    bpy.ops.likewise.organise_library()
    assert "browse_style_map(tile=0" in sidebar.panels()["Style Map"]
    assert "Cluster 1" in sidebar.draw(style_library.ClustersMenu)


def test_the_image_model_is_offered_awaited_and_used(sidebar, monkeypatch):
    monkeypatch.setattr(style_image_model, "problems", ["The folder lacks a file."])
    assert all(text in sidebar.panels()["Image Model"] for text in ("Download and Install", "lacks a file"))
    monkeypatch.setitem(background.progress, image_model.INSTALLING, Progress("Copying", 0.5))
    assert "cancel_installing" in sidebar.panels()["Image Model"]
    del background.progress[image_model.INSTALLING]
    for module in (style, style_image_model):
        monkeypatch.setattr(module, "is_installed", lambda: True)
    panels = sidebar.panels()
    assert "remove_image_model" in panels["Image Model"] and "find_assets" in panels["Find Matches"]
