"""Transfer Layout and Transfer Maps take their floors and options in one way."""

import bpy
import pytest

import likewise
from likewise.addon.scene.picks import Pick, set_picks
from tools.fixtures.scenes import add_box, add_floor, add_grid, add_paint, select


@pytest.fixture
def floors():
    example, target = add_grid("Example", (6, 4), (12, 8)), add_floor("Target", at=(10, 0, 0))
    add_paint(example, "Wear", lambda points: points[:, 0] / 6)
    add_box("Bed", (1, 2, 0), (2, 1.6, 0.5))
    return example, target


@pytest.mark.parametrize("name", ["transfer_layout", "transfer_maps"])
def test_picked_rooms_need_no_active_object(floors, name):
    operator = getattr(bpy.ops.likewise, name)
    assert not operator.poll()
    rooms = [likewise.find_rooms(floor)[0] for floor in floors]
    set_picks(bpy.context.scene, [Pick(room.name, room, room is rooms[0]) for room in rooms])
    assert operator() == {"FINISHED"}
    assert "Bed.001" in bpy.data.objects or "Wear" in floors[1].data.attributes


def test_a_script_overrides_the_sidebar_and_leaves_it_as_it_is(floors):
    select(floors[0], floors)
    sidebar = bpy.context.scene.likewise_maps
    sidebar.output, sidebar.resolution = "IMAGE", 32
    bpy.ops.likewise.transfer_maps(resolution=16)
    assert [max(image.size) for image in bpy.data.images] == [16] and sidebar.resolution == 32


def test_a_choice_in_the_redo_panel_is_written_back_to_the_sidebar(floors):
    select(floors[0], floors)
    bpy.ops.ed.undo_push()
    bpy.ops.likewise.transfer_maps("EXEC_DEFAULT", True)
    bpy.context.window_manager.operators[-1].properties.mode = "SOFT"
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
        bpy.ops.ed.undo_redo()
    assert bpy.context.scene.likewise_maps.mode == "SOFT"
