"""A rerun solves only what has changed, and gives what a run with nothing remembered gives."""

import bpy
import numpy as np
import pytest
from helpers.editing import delete, reopen
from helpers.inspection import copies_of, displaced, placed_vertices, places

import likewise
from likewise.addon.blender.arrays import read
from likewise.addon.blender.units import set_real_size
from likewise.core.layout.solver import Solver
from likewise.core.maps import transfer as maps_transfer
from likewise.core.memory import forget_all
from tools.fixtures.scenes import L_SHAPE, add_bedroom, add_box, add_floor, add_grid, add_paint, add_tree, select

WIDE = [(0, 0), (8, 0), (8, 4.5), (0, 4.5)]


def named(name):
    return bpy.context.scene.objects[name]


def transfer(**options):
    return likewise.transfer(named("Example"), [named("L"), named("Wide")], **options)


def counted(monkeypatch, holder, name):
    calls, original = [], getattr(holder, name)
    monkeypatch.setattr(holder, name, lambda *arguments: calls.append(1) or original(*arguments))
    forget_all()
    return calls


@pytest.fixture
def solved(monkeypatch):
    return counted(monkeypatch, Solver, "plan")


@pytest.fixture
def rooms():
    add_bedroom()
    add_box("Mug", (0.3, 0.8, 0.75), (0.08, 0.08, 0.1))
    add_box("Book", (0.3, 1.1, 0.75), (0.15, 0.2, 0.04))
    add_floor("L", L_SHAPE, (20, 0))
    add_floor("Wide", WIDE, (40, 0))


def move_corner(name="L"):
    named(name).data.vertices[1].co.x += 0.8
    named(name).data.vertices[2].co.x += 0.8
    named(name).data.update()


def widen_bed():
    for vertex in named("Bed").data.vertices:
        vertex.co.x *= 0.6
    named("Bed").data.update()


def repeat_wardrobe():
    modifier = named("Wardrobe").modifiers.new("Array", "ARRAY")
    modifier.relative_offset_displace = 0.4, 0, 0


def undo_an_edit():
    bpy.ops.ed.undo_push()
    move_corner()
    transfer()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()


def block_the_bed():
    add_box("Pillar", copies_of(named("Bed"))[0].location.xy, (0.5, 0.5, 2.4), into="Obstacles")


def mark_bed():
    select(named("Bed"))
    bpy.ops.likewise.mark(choice="STAY")


CHANGES = {
    "target's mesh": move_corner,
    "example's mesh": lambda: move_corner("Example"),
    "item's mesh": widen_bed,
    "modifier": repeat_wardrobe,
    "moved item": lambda: setattr(named("Wardrobe").location, "y", named("Wardrobe").location.y - 0.7),
    "moved mug": lambda: setattr(named("Mug").location, "y", 1.35),
    "mug on the floor": lambda: setattr(named("Mug"), "location", (2, 0.5, 0)),
    "moved target": lambda: setattr(named("L").rotation_euler, "z", 1.0),
    "moved copy": lambda: setattr(copies_of(named("Bed"))[0].location, "x", 25.5),
    "deleted copy": lambda: delete(copies_of(named("Desk"))[0]),
    "mark": mark_bed,
    "obstacle": block_the_bed,
    "door": lambda: add_box("Door", (23.5, 0), (0.9, 0.05, 2), into="Doors"),
    "real size": lambda: set_real_size(bpy.context.scene, 0.5),
    "undo": undo_an_edit,
    "fill": lambda: {"fill": True},
    "variation": lambda: {"variation": 1.0, "seed": 3},
}


def paint():
    meshes = {obj.name: obj.data for obj in bpy.context.scene.objects if obj.type == "MESH"}
    return {
        (name, each.name): read(each.data, "color", 4).tobytes()
        for name, mesh in meshes.items()
        for each in mesh.color_attributes
    }


def expect_as_afresh(folder, run):
    """The same file is run twice: as the session stands, and with nothing remembered."""
    reopen(folder)
    results = run()
    remembered, painted, notes = places(), paint(), [each.notes for each in results]
    bpy.ops.wm.revert_mainfile()
    forget_all()
    assert [each.notes for each in run()] == notes
    assert places().keys() == remembered.keys() and paint() == painted
    assert all(np.array_equal(points, remembered[name]) for name, points in places().items())


@pytest.mark.parametrize("change", CHANGES)
def test_a_rerun_after_a_change_equals_a_fresh_run(rooms, tmp_path, change):
    transfer()
    options = CHANGES[change]()
    expect_as_afresh(tmp_path, lambda: transfer(**options if isinstance(options, dict) else {}))


def add_gardens():
    example = add_grid("Example", (20, 15), (20, 15))
    add_paint(example, "Wood", lambda points: points[:, 0] > 10)
    for spot in np.random.default_rng(0).uniform((11, 1), (19, 14), (8, 2)):
        add_tree("Tree", spot)
    add_floor("L", 3 * np.array(L_SHAPE), (40, 0))
    add_floor("Wide", 3 * np.array(WIDE), (80, 0))


def repaint():
    for each in list(named("Example").data.color_attributes[0].data)[::2][:60]:
        each.color = 1, 1, 1, 1


@pytest.mark.parametrize(("change", "options"), [(repaint, {}), (lambda: None, {"mode": "SOFT"})])
def test_a_rerun_after_a_change_of_paint_equals_a_fresh_run(tmp_path, change, options):
    add_gardens()
    transfer()
    before = paint()
    change()
    expect_as_afresh(tmp_path, lambda: transfer(**options))
    assert paint()["L", "Wood"] != before["L", "Wood"]


def test_one_fit_serves_paint_and_layout_and_a_rerun_needs_none(monkeypatch):
    fits = counted(monkeypatch, maps_transfer, "fit")
    add_gardens()
    transfer()
    assert len(fits) == 2
    transfer()
    assert len(fits) == 2


def test_only_what_an_edit_affects_is_solved_again(rooms, solved, tmp_path):
    transfer()
    assert len(solved) == 2
    named("Bed").data.materials.append(bpy.data.materials.new("Red"))
    mug = placed_vertices(copies_of(named("Mug"))[0])
    named("Mug").location.y, named("Mug").rotation_euler.z = 1.35, 0.5
    reopen(tmp_path)
    transfer(variation=0.0)
    assert len(solved) == 2
    shift = placed_vertices(copies_of(named("Mug"))[0]).mean(0) - mug.mean(0)
    assert np.linalg.norm(shift) == pytest.approx(0.55, abs=1e-4)
    move_corner()
    transfer()
    assert len(solved) == 3


def add_equal_rooms(count):
    rng, floors = np.random.default_rng(0), []
    for number in range(count):
        floor = add_floor(f"Room {number}", L_SHAPE, (20 * (number + 1) + rng.random(), 50 * rng.random(), 3 * number))
        floor.rotation_euler.z = rng.uniform(0, 7)
        for name, at, size, home in (
            ("Door", (2, 0, 0), (0.9, 0.05, 2), "Doors"),
            ("Pillar", (3, 2.5, 0), (0.3, 0.4, 2.4), "Obstacles"),
        ):
            part = add_box(name, at, size, into=home)
            part.matrix_basis = floor.matrix_basis @ part.matrix_basis
        floors.append(floor)
    return floors


def own_places(floor, result):
    return np.array([floor.matrix_basis.inverted() @ copy.location for _, copy in result.placed])


def test_rooms_of_one_shape_are_solved_once_and_still_vary(rooms, solved):
    floors = add_equal_rooms(6)
    add_box("Chair", (1.0, 1.2), (0.45, 0.45, 0.9))
    add_box("Cup", (1.95, 3.8, 0.5), (0.07, 0.07, 0.09))
    first, *others = map(own_places, floors, likewise.transfer_layout(named("Example"), floors))
    assert len(solved) == 1 and all(np.allclose(each, first, atol=1e-3) for each in others)
    varied = map(own_places, floors, likewise.transfer_layout(named("Example"), floors, variation=1))
    assert len(solved) == 1 and len({each.round(2).tobytes() for each in varied}) == len(floors)


def test_a_room_gets_the_same_whether_or_not_its_like_was_solved_first(rooms):
    floors = add_equal_rooms(2)
    likewise.transfer_layout(named("Example"), floors, variation=0.5)
    together = places()
    forget_all()
    likewise.transfer_layout(named("Example"), floors[1:], variation=0.5)
    assert not displaced(together)
