"""Timers and modal operators never run in the bpy wheel; `tools/dev.py window` covers the rest of live mode."""

import bpy
import numpy as np
import pytest

import likewise
from likewise.addon.viewport.following import Fingerprint, layouts_numbered
from likewise.addon.viewport.ghost import Drag
from likewise.addon.viewport.live import live
from tools.fixtures.scenes import add_box, add_boxes, add_floor, select


@pytest.fixture
def rooms():
    example, near, far = (
        add_floor(name, at=(10 * index, 0, 0)) for index, name in enumerate(("Example", "Near", "Far"))
    )
    add_box("Bed", (1, 2, 0), (2, 1.6, 0.5))
    add_box("Chest", (5, 3.7, 0), (1, 0.6, 0.8))
    results = likewise.transfer_layout(example, [near, far])
    bpy.context.window_manager.likewise_viewport.live = True
    live.read(bpy.context)
    return [{item.name: copy for item, copy in result.placed} for result in results]


def stale_targets():
    live.read(bpy.context)
    return {record.target.owner.name for record in layouts_numbered(bpy.context, live.stale)}


def test_it_is_off_by_default_and_opening_a_file_turns_it_off():
    settings, handlers = bpy.context.window_manager.likewise_viewport, list(bpy.app.handlers.depsgraph_update_post)
    assert not settings.live
    settings.live = True
    assert len(bpy.app.handlers.depsgraph_update_post) == len(handlers) + 1
    bpy.ops.wm.read_homefile(use_empty=True)
    assert not bpy.context.window_manager.likewise_viewport.live
    assert bpy.app.handlers.depsgraph_update_post == handlers


def test_an_edit_to_the_example_makes_every_target_stale_until_it_is_taken_back(rooms):
    bpy.data.objects["Chest"].location.x = 4
    assert stale_targets() == {"Near", "Far"}
    bpy.data.objects["Chest"].location.x = 5
    assert not stale_targets()


def test_an_edit_to_a_target_makes_only_that_one_stale(rooms):
    bpy.data.objects["Far"].data.vertices[2].co.x -= 0.5
    assert stale_targets() == {"Far"}
    live.settle()
    add_box("Pillar", (13, 2, 0), (0.3, 0.3, 2))
    assert stale_targets() == {"Near"}


def test_selecting_hiding_hand_edits_and_distant_objects_start_nothing(rooms):
    rooms[0]["Chest"].location.x -= 1
    bpy.data.objects["Bed"].select_set(True)
    bpy.data.objects["Chest"].hide_set(True)
    add_box("Elsewhere", (0, 50, 0), (1, 1, 1))
    assert not stale_targets()


def test_the_ghost_shows_what_would_move_and_changes_nothing(rooms):
    bpy.data.objects["Chest"].location.x = 4
    stale_targets()
    before = [obj.location.copy() for obj in bpy.data.objects]
    record = next(r for r in layouts_numbered(bpy.context, live.stale) if r.target.owner.name == "Near")
    drag, fingerprint = Drag(), Fingerprint(0, 0)
    points, _ = drag.ghost(bpy.context, record.number, fingerprint).joined_faces()
    assert np.allclose([points.min(0), points.max(0)], [(13.5, 3.4, 0), (14.5, 4, 0.8)], atol=1e-3)
    assert before == [obj.location for obj in bpy.data.objects]
    bpy.data.objects["Chest"].location.x = 3.5
    assert np.allclose(
        drag.ghost(bpy.context, record.number, fingerprint).joined_faces()[0].min(0), (13, 3.4, 0), atol=1e-3
    )


def test_copies_follow_but_hand_edits_stay_and_undo_restores_all(rooms):
    rooms[1]["Chest"].location.x = 23
    bpy.ops.ed.undo_push()
    bpy.data.objects["Chest"].location.x = 4
    stale_targets()
    bpy.ops.likewise.follow("EXEC_DEFAULT", True)
    assert [room["Chest"].location.x for room in rooms] == pytest.approx([14, 23])
    assert not stale_targets()
    name = rooms[0]["Chest"].name
    bpy.ops.ed.undo()
    assert (bpy.data.objects["Chest"].location.x, bpy.data.objects[name].location.x) == pytest.approx((5, 15))
    assert not stale_targets()


def test_a_broken_target_gives_a_message_and_is_not_tried_again(rooms):
    bpy.data.objects["Far"].data.clear_geometry()
    assert stale_targets() == {"Far"}
    bpy.ops.likewise.follow("EXEC_DEFAULT", True)
    assert "'Far' has no faces" in live.problem
    assert not stale_targets()


def test_copies_follow_in_local_view(rooms):
    select(bpy.data.objects["Chest"])
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
        bpy.ops.view3d.localview(frame_selected=False)
        bpy.data.objects["Chest"].location.x = 4
        stale_targets()
        bpy.ops.likewise.follow("EXEC_DEFAULT", True)
    assert sum(obj.name.startswith("Bed") for obj in bpy.context.scene.objects) == 3
    assert rooms[0]["Chest"].location.x == pytest.approx(14)


def go_live(example, target):
    likewise.transfer_layout(example, target)
    bpy.context.window_manager.likewise_viewport.live = True
    assert not stale_targets()


def add_planks(name, x):
    return [add_box(name, (x + 0.1 + 0.2 * number, 2, -0.02), (0.2, 4, 0.02)) for number in range(30)]


def test_it_watches_all_of_a_floor_of_planks():
    example, target, bed = add_planks("Example", 0), add_planks("Target", 10), add_box("Bed", (4, 2, 0), (2, 1.6, 0.5))
    go_live(example[0], target[0])
    bed.location.x += 1
    assert stale_targets() == {"Target"}
    bed.location.x -= 1
    assert not stale_targets()
    for edit in (
        lambda: setattr(target[-1].data.vertices[7].co, "y", 1.5),
        lambda: add_planks("More", 16),
        lambda: add_box("Pillar", (21, 2, 0), (0.3, 0.3, 2)),
    ):
        edit()
        assert stale_targets() == {"Target"}
        live.settle()


def test_it_follows_one_floor_and_apart(rooms):
    beside = add_floor("Beside", at=(26, 0, 0))
    for apart in (False, True):
        stale_targets()
        live.settle()
        select(beside, [bpy.data.objects["Far"]])
        bpy.ops.likewise.join_floors(apart=apart)
        assert stale_targets() == {"Far"}


def test_the_ghost_of_a_joined_mesh_shows_nothing_if_nothing_changed():
    add_boxes("Crates", [((0.6, 0.6, 0.6), (1 + 1.3 * number, 2, 0)) for number in range(4)])
    go_live(add_floor("Example"), add_floor("Target", at=(10, 0, 0)))
    assert len(bpy.data.objects) == 7
    assert not len(Drag().ghost(bpy.context, "1", Fingerprint(0, 0)).joined_faces()[0])
