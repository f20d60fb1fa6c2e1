"""Fill, seeds, and floors that are not rooms."""

import bpy
import numpy as np
import pytest
from helpers.inspection import census, copies_of

import likewise
from tools.fixtures.scenes import (
    L_SHAPE,
    RECTANGLE,
    add_bedroom,
    add_box,
    add_boxes,
    add_floor,
    add_object,
    add_tree,
    select,
)

LOT = np.array([(0, 0), (20, 0), (20, 20), (0, 20)])


@pytest.fixture
def garden():
    """The lot, one of its 10 shrubs in a row, one of its 17 scattered trees, and its fountain."""
    rng = np.random.default_rng(0)
    shrub, tree = add_box("Shrub", (1, 1), (0.8, 0.8, 1)), add_tree("Tree", (10, 10))
    for x in range(3, 20, 2):
        add_object("Shrub", shrub.data, (x, 1))
    for spot in [(x, y) for x in (3, 7, 13, 17) for y in (5, 9, 13, 17)]:
        add_object("Tree", tree.data, spot + rng.uniform(-1.2, 1.2, 2))
    return add_floor("Garden", LOT), shrub, tree, add_box("Fountain", (10, 5), (1.5, 1.5, 1))


def counts(*items):
    return [sum(copy.location.x > 40 for copy in copies_of(item)) for item in items]


def test_fill_keeps_spacing_and_density_and_can_be_turned_off_again(garden):
    example, *items = garden
    select(example, [add_floor("Large", LOT * 2, (50, 0))])
    bpy.context.scene.likewise_layout.fill = True
    bpy.ops.likewise.transfer_layout()
    shrubs, trees, fountains = counts(*items)
    assert (shrubs, trees, fountains) == (pytest.approx(20, abs=1), pytest.approx(68, rel=0.2), 1)
    before = census()
    bpy.ops.likewise.transfer_layout()
    assert census() == before
    bpy.ops.likewise.transfer_layout(fill=False)
    assert counts(*items) == [10, 17, 1]


def test_the_artist_can_change_a_role(garden):
    example, shrub, tree, _ = garden
    select(tree, copies_of(tree))
    bpy.ops.likewise.set_role(choice="FEATURE")
    likewise.transfer_layout(example, add_floor("Large", LOT * 2, (50, 0)), fill=True)
    assert counts(shrub, tree) == [pytest.approx(20, abs=1), 17]


def test_a_seed_varies_equal_lots_and_repeats_itself(garden):
    lots = [add_floor("Lot", LOT * 1.1, (x, 0)) for x in (50, 100)]

    def turns(seed):
        results = likewise.transfer_layout(garden[0], lots, seed=seed)
        return [[round(copy.rotation_euler.z, 3) for _, copy in result.placed] for result in results]

    plain, varied = turns(0), turns(7)
    assert plain[0] == plain[1]
    assert varied[0] != varied[1]
    lots[0].name = "Renamed"
    assert turns(7) == varied != turns(8)


@pytest.mark.parametrize("seed", ["7", -1, 2**40, 1.5])
def test_a_bad_seed_is_refused(garden, seed):
    with pytest.raises(likewise.LikewiseError, match="whole number"):
        likewise.transfer_layout(garden[0], add_floor("Lot", LOT, (50, 0)), seed=seed)


def test_a_table_top_is_a_floor():
    def add_table(x, width):
        legs = [((0.05, 0.05, 0.72), (u * (width / 2 - 0.05), v * 0.4, 0)) for u in (-1, 1) for v in (-1, 1)]
        return add_boxes("Table", [((width, 0.9, 0.04), (0, 0, 0.72)), *legs], (x, 2))

    add_floor("Room")
    example, target = add_table(1, 1.6), add_table(4, 2)
    for x in (0.6, 1.4):
        add_box("Plate", (x, 1.75, 0.76), (0.25, 0.25, 0.02))
    (result,) = likewise.transfer_layout(example, target)
    assert [copy.location.z for _, copy in result.placed] == pytest.approx([0.76, 0.76])


def test_a_furnished_target_can_be_the_next_example():
    example, _ = add_bedroom()
    second, third = add_floor("Second", L_SHAPE, (20, 0)), add_floor("Third", RECTANGLE, (40, 0))
    before = census()
    likewise.transfer_layout(example, second)
    (result,) = likewise.transfer_layout(second, third)
    likewise.clear_layout(second)
    assert len(result.collection.objects) == 4
    likewise.clear_layout(third)
    assert census() == before
