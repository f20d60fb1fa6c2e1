"""A job that pauses, while the artist works on in a second window."""

import bpy
import pytest
from helpers.inspection import census

from likewise.addon.blender.layout_types import LayoutOptions
from likewise.addon.blender.watch import WatchedSteps
from likewise.addon.layout import corrections
from likewise.addon.layout import job as layout_job
from likewise.addon.maps.options import MapsOptions
from likewise.addon.transfer.maps_job import maps_steps
from likewise.core.scene.floor_ref import FloorRef
from likewise.core.steps import SceneChangedError, finish
from tools.fixtures.scenes import add_box, add_floor, add_grid, add_paint, select


def named(name):
    return bpy.data.objects[name]


@pytest.fixture(autouse=True)
def scene(fresh_file):
    add_paint(add_grid("Example", (6, 4), (12, 8)), "Wear", lambda points: points[:, 0] / 6)
    add_box("Bed", (1, 2, 0), (2, 1.6, 0.5))
    add_box("Chest", (5, 3.7, 0), (1, 0.6, 0.8))
    add_box("Hidden", (12, 2, 0), (1, 1, 1)).hide_viewport = True
    select(add_floor("Near", at=(10, 0, 0)), [add_floor("Far", at=(20, 0, 0))])
    for _ in range(2):
        bpy.ops.ed.undo_push()


def layout():
    return layout_job.transfer_steps(bpy.context, named("Example"), [named("Near"), named("Far")], LayoutOptions())


def maps():
    return maps_steps(bpy.context, named("Example"), [named("Near"), named("Far")], MapsOptions())


def paused_at(steps, text):
    job = WatchedSteps(steps)
    while job.advance(bpy.context, 0).text != text:
        pass
    return job


def delete(name):
    select(named(name))
    bpy.ops.object.delete()


EDITS = {
    "move": lambda: setattr(named("Bed").location, "x", 2),
    "move unseen": lambda: setattr(named("Hidden").location, "x", 2),
    "reshape": lambda: setattr(named("Far").data.vertices[0].co, "x", -1),
    "delete a floor": lambda: delete("Far"),
    "delete an item": lambda: delete("Bed"),
    "hide": lambda: named("Bed").hide_set(True),
    "edit mode": lambda: bpy.ops.object.mode_set(mode="EDIT"),
    "unit": lambda: setattr(bpy.context.scene.unit_settings, "scale_length", 2),
    "purge": lambda: (delete("Chest"), bpy.data.orphans_purge()),
    "undo": lambda: bpy.ops.ed.undo(),
    "new file": lambda: bpy.ops.wm.read_homefile(use_empty=True),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize(
    ("steps", "pause"), [(layout, "Planning Far"), (layout, "Copying to Far"), (maps, "Subdividing Far")]
)
def test_a_job_stops_and_leaves_nothing(steps, pause, edit):
    names, before, handlers = set(bpy.data.objects.keys()), census(), list(bpy.app.handlers.undo_pre)
    job = paused_at(steps(), pause)
    EDITS[edit]()
    with pytest.raises(SceneChangedError):
        job.advance(bpy.context, 60)
    assert names.issuperset(bpy.data.objects.keys()) and all(census()[kind] <= before[kind] for kind in before)
    assert not any("likewise_paint" in mesh for mesh in bpy.data.meshes) and bpy.app.handlers.undo_pre == handlers


@pytest.mark.parametrize(("steps", "pause"), [(layout, "Copying to Far"), (maps, "Painting Far")])
def test_its_own_work_a_click_and_playback_do_not_stop_it(steps, pause):
    job = paused_at(steps(), pause)
    select(named("Bed"))
    bpy.context.scene.frame_set(5)
    assert job.advance(bpy.context, 60) is None
    assert "Bed.002" in bpy.context.scene.objects or "Wear" in named("Far").data.attributes


def test_a_correction_takes_its_marks_back_from_what_is_left():
    add_box("Desk", (3, 0.4, 0), (1.3, 0.7, 0.75))
    finish(layout())
    steps = corrections.correct_steps(
        bpy.context, FloorRef(named("Example")), [named("Bed"), named("Chest")], travel=False
    )
    job = paused_at(steps, "Planning Far")
    bpy.data.objects.remove(named("Bed"))
    with pytest.raises(SceneChangedError):
        job.advance(bpy.context, 60)
    assert "likewise_mark" not in named("Chest")
