import bpy
import pytest

import likewise
from likewise.addon.operators.layout import report_results
from tools.fixtures.scenes import add_bedroom, add_box, add_floor, add_tree


def transfer(example, **options):
    return likewise.transfer_layout(example, add_floor("Target", at=(500, 0, 0)), **options)


def doubts(example, **options):
    return " ".join(transfer(example, **options)[0].doubts)


def walled_bedroom():
    for y in (-0.05, 4.05):
        add_box("Wall", (3, y, 0), (6.2, 0.1, 2.6))
    for x in (-0.05, 6.05):
        add_box("Wall", (x, 2, 0), (0.1, 4, 2.6))
    return add_bedroom()


def test_a_room_with_a_worktop_from_wall_to_wall_is_plausible():
    example, _ = walled_bedroom()
    add_box("Worktop", (3, 0.3, 0), (5.9, 0.6, 0.9))
    assert not doubts(example)


def test_a_garden_with_a_hedge_and_one_tree_is_plausible():
    garden = add_floor("Garden", [(0, 0), (40, 0), (40, 30), (0, 30)])
    add_box("Hedge", (20, 10, 0), (39.5, 0.8, 1.2))
    add_tree("Oak", (5, 5, 0))
    assert not doubts(garden)


@pytest.mark.parametrize("kind", ["BEDROOMS", "PARK"])
def test_the_example_scenes_are_plausible(kind):
    bpy.ops.likewise.add_example_scene(kind=kind)
    bpy.ops.likewise.check_items()
    shown = bpy.context.scene.likewise_inventory
    assert shown.rows and not shown.doubts


def test_one_plank_for_a_floor_is_doubted():
    plank = add_floor("Plank", [(0, 0), (6, 0), (6, 0.3), (0, 0.3)])
    add_box("Bed", (3, 0.15, 0), (1.6, 2, 0.5))
    assert "'Plank' is narrower than 'Bed'" in doubts(plank)


def test_a_vast_floor_is_doubted():
    bpy.data.objects.remove(add_bedroom()[0])
    assert "is vast" in doubts(add_floor("Ground", [(-50, -50), (50, -50), (50, 50), (-50, 50)]))


def test_an_item_longer_than_the_floor_is_doubted_everywhere_until_it_is_chosen():
    example, _ = add_bedroom()
    beam = add_box("Beam", (3, 1, 1), (9, 0.2, 0.2))
    results = transfer(example)
    (doubt,) = results[0].doubts
    assert "'Beam'" in doubt and doubt in results[0].notes
    shown = bpy.context.scene.likewise_inventory
    assert shown.doubts[0].name == doubt and shown.rows[0].name == "Beam" and shown.rows[0].is_doubtful

    class Reports(list):
        def report(self, level, text):
            self.append((level, text))

    reports = Reports()
    report_results(reports, results)
    assert reports[-1][0] == {"WARNING"} and doubt in reports[-1][1]
    assert not doubts(example, items=beam) and not shown.doubts


def test_it_is_doubted_that_most_objects_stay():
    slab = add_box("Slab", (3, 2, -1), (6, 4, 1))
    add_box("Lamp", (1, 1, 0), (0.3, 0.3, 1.5))
    for x in range(1, 6):
        add_box("Chair", (x, 2, -1), (0.5, 0.5, 0.9))
    assert "Most of what is on 'Slab' stays behind: 5 objects" in doubts(slab)
