"""Gardens as people model them: water is part of the design, and other ground is not."""

import bpy
import numpy as np
import pytest
import shapely
from helpers.inspection import census

import likewise
from tools.fixtures.scenes import add_box, add_boxes, add_floor, add_grid, add_paint, add_tree

LOT = shapely.box(0, 0, 20, 20)


@pytest.fixture
def target():
    return add_floor("Target", shapely.box(0, 0, 26, 17), (150, 0, 0))


def travelled(example, target):
    (result,) = likewise.transfer_layout(example, target)
    return {copy.name.split(".")[0] for copy in result.collection.all_objects}


def test_a_pond_in_a_hole_travels_with_what_grows_in_it(target):
    example = add_floor("Example", LOT - shapely.box(10, 6, 14, 10))
    add_box("Water", (12, 8, -0.35), (4.2, 4.2, 0.3))
    add_box("Reed", (11, 8, -0.1), (0.3, 0.3, 1))
    assert travelled(example, target) == {"Water", "Reed"}


def test_what_stands_in_a_dry_hole_stays(target):
    example = add_floor("Example", LOT - shapely.box(10, 6, 14, 10))
    add_box("Crate", (12, 8, 0), (1, 1, 1))
    add_tree("Tree", (4, 4, 0))
    assert travelled(example, target) == {"Tree"}


def test_a_lake_travels_although_an_islet_covers_its_middle(target):
    def height(x, y):
        return 0.6 * np.cos(np.minimum(np.hypot(x - 10, y - 10) / 1.3, 2 * np.pi))

    example = add_grid("Example", (20, 20), (40, 40), height)
    add_floor("Lake", shapely.Point(0, 0).buffer(6.5).exterior.coords[:-1], (10, 10, 0))
    add_box("Buried", (18, 2, -1), (1, 1, 1))
    assert travelled(example, target) == {"Lake"}


def test_a_twin_of_the_ground_stays(target):
    example, _ = (add_grid(name, (20, 20), (20, 20), lambda x, y: np.sin(x / 4)) for name in ("Example", "Twin"))
    add_tree("Tree", (4, 4, np.sin(1)))
    assert travelled(example, target) == {"Tree"}


def test_paint_that_comes_from_the_sea_under_a_lawn_is_named(target):
    example = add_floor("Example", LOT)
    sea = add_grid("Sea", (60, 60), (30, 30), lambda x, y: 0.3 * np.sin(x) - 1, (-20, -20, 0))
    add_paint(sea, "Foam", lambda points: points[:, 0] > 30)
    bpy.context.view_layer.update()
    (result,) = likewise.transfer_maps(example, target)
    assert any("'Sea'" in note for note in result.notes)


def add_house(at):
    walls = [((10, 0.25, 2.8), (0, 4, 0)), *(((0.25, 8, 2.8), (x, 0, 0)) for x in (-5, 5))]
    front = [((1, 0.25, 0.7), (0, -4, 2.1)), *(((4.5, 0.25, 2.8), (x, -4, 0)) for x in (-2.75, 2.75))]
    return add_boxes("House", [*walls, *front, ((11, 9, 0.3), (0, 0, 2.8))], at)


def test_a_hollow_house_travels_with_its_garden_and_is_found_again(target):
    example = add_floor("Example", LOT)
    add_house((10, 11, 0))
    add_tree("Tree", (3, 2, 0))
    assert travelled(example, target) == {"House", "Tree"}
    before = census()
    likewise.revise_layout(target, "NEXT")
    assert census() == before


def test_a_lot_with_a_house_gets_no_second_one(target):
    example = add_floor("Example", LOT)
    house, _ = add_house((10, 11, 0)), add_house((163, 10, 0))
    tree = add_tree("Tree", (3, 2, 0))
    (result,) = likewise.transfer_layout(example, target)
    assert [source for source, _ in result.placed] == [tree]
    assert result.left_out == [(house, "the target has a house of its own")]


def test_the_crowns_of_a_wood_in_one_mesh_are_no_roof():
    floor = add_floor("Example", shapely.box(0, 0, 90, 90))
    places = 3 * np.indices((29, 29)).reshape(2, -1).T + 3
    parts = [((0.01, 0.01, 2), 0), ((2.2, 2.2, 2.5), 2)]
    add_boxes("Wood", [(size, (x, y, z)) for x, y in places for size, z in parts])
    assert len(likewise.find_rooms(floor)[0].items) == len(places)
