import bpy
import numpy as np
import pytest

import likewise
from likewise.addon.viewport import diagram, overlay
from likewise.addon.viewport.guide_drawing import ShownFloors, guide_steps
from likewise.addon.viewport.guides import guides
from likewise.core.steps import finish
from tools.fixtures.scenes import L_SHAPE, add_box, add_floor, select


@pytest.fixture
def floors():
    add_box("Bed", (1, 2, 0), (2, 1.6, 0.5))
    add_box("Door", (6, 1, 0), (0.1, 0.9, 2), into="Doors")
    example, twin, bent = add_floor("Example"), add_floor("Twin", at=(10, 0, 0)), add_floor("L", L_SHAPE, at=(20, 0, 0))
    select(example, [twin, bent])
    return example, twin, bent


def understand(last=None):
    return finish(guide_steps(bpy.context, last or ShownFloors(), heat_map=True))


def points_in(drawing, colour):
    lines = drawing.joined_lines().values()
    return np.concatenate([points[np.isclose(colours, colour).all(1)] for points, colours in lines])


@pytest.mark.parametrize("unit", [1.0, 2.0])
def test_outlines_doors_and_items_are_drawn_where_they_are(floors, unit):
    bpy.context.scene.unit_settings.scale_length = unit
    drawing = understand().drawing
    assert np.allclose(np.ptp(points_in(drawing, diagram.EXAMPLE), axis=0), (6, 4, 0))
    assert np.allclose(points_in(drawing, diagram.TARGET).max(0), (27, 6, 0))
    assert np.allclose(points_in(drawing, diagram.DOOR).mean(0), (6, 1, 0), atol=1e-3)
    assert np.allclose(points_in(drawing, diagram.ITEM).mean(0), (1, 2, 0), atol=1e-3)


def test_a_clicked_item_keeps_the_floors_and_is_hottest_where_it_would_go(floors):
    shown = understand().floors
    select(bpy.data.objects["Bed"])
    drawing = understand(shown).drawing
    points, colours = drawing.joined_faces()
    on_twin = (np.abs(points[:, 0] - 13) < 3.01) & (colours[:, 3] < 1)
    assert np.allclose(points[on_twin][colours[on_twin, 3].argmax()], (11, 2, 0), atol=0.4)
    assert "Bed travels" in [label.text for label in drawing.labels]


def test_a_clicked_copy_shows_the_layouts_that_it_belongs_to(floors):
    results = likewise.transfer_layout(floors[0], floors[1:])
    select(results[0].placed[0][1])
    assert [number for number, _ in understand().floors.refs] == [floor.session_uid for floor in floors]


def test_a_bad_floor_is_named_and_the_switch_takes_the_drawing_down(floors):
    floors[1].data.clear_geometry()
    settings = bpy.context.window_manager.likewise_viewport
    settings.guides = True
    finish(guides.steps(bpy.context))
    assert overlay.shown() and "'Twin' has no faces" in guides.problems[0]
    settings.guides = False
    assert not overlay.shown()
