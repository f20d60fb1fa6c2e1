"""The paint under what already stands on a target."""

import numpy as np
from helpers.painted_floors import paint, places, values

import likewise
from tools.fixtures.scenes import add_box, add_floor, add_grid


def grass_under_a_shed(brush, shed_at=(112, 24, 0)):
    """The grass and the gravel under a target's own shed, and the grass a little way from it."""
    garden = add_grid("Garden", (24, 32), (48, 64))
    add_box("House", (12, 9, 0), (10, 7, 3.2))
    paint(garden, "Grass", brush, "GROUP")
    paint(garden, "Gravel", lambda at: 1 - brush(at))
    lot = add_floor("Lot", [(0, 0), (26, 0), (26, 33), (0, 33)], (100, 0, 0))
    add_box("Shed", shed_at, (4, 4, 2.5))
    likewise.transfer_maps(garden, lot)
    reach = np.abs(places(lot) - (12, 24)).max(1)
    return values(lot, "Grass")[reach < 2], values(lot, "Gravel")[reach < 2], values(lot, "Grass")[abs(reach - 3) < 0.3]


def bare_under_the_house(at):
    return 1.0 * (np.abs(at - (12, 9)) > (5.1, 3.6)).any(1)


def test_a_targets_own_building_gets_what_is_under_the_examples():
    grass, gravel, beside = grass_under_a_shed(bare_under_the_house)
    assert len(grass) and not grass.any() and gravel.all() and beside.all()


def test_if_the_examples_house_merely_stands_in_a_region_only_vertex_groups_are_cleared():
    grass, gravel, beside = grass_under_a_shed(lambda at: 1.0 * (at[:, 1] > 17))
    assert not grass.any() and not gravel.any() and beside.all()


def test_the_paint_runs_on_under_a_tree_house():
    grass, _, _ = grass_under_a_shed(bare_under_the_house, (112, 24, 2))
    assert grass.all()
