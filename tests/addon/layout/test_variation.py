"""Variation: loose things shift, small ones come and go, alternatives stand in, and all else stays exact."""

import itertools

import bpy
import numpy as np
import pytest
import shapely
from helpers.editing import reopen
from helpers.inspection import bounds, census, copies_of, displaced, footprint, places

import likewise
from tools.fixtures.flats import flat_plan, furnish
from tools.fixtures.mesh_objects import add_model
from tools.fixtures.meshes import cabinet, chair, joined, pose
from tools.fixtures.scenes import add_box, add_floor, collection, parent, select

COUNT, STEP = 10, 20


@pytest.fixture
def hotel():
    """A living room, and equal rooms in a row along Y."""
    plan = flat_plan(0)
    room, furniture = plan.rooms["living"], furnish(plan)
    items = {name: obj for name, obj in furniture.items() if room.contains(shapely.Point(obj.location.xy))}
    bpy.data.batch_remove([obj for name, obj in furniture.items() if name not in items])
    return add_floor("Example", room), [add_floor("Room", room, (0, STEP * (n + 1), 0)) for n in range(COUNT)], items


def offsets(item, results):
    """How far each copy is from its exact place."""
    copies = [(dict(result.placed).get(item), result.target) for result in results]
    return [(copy.location - floor.location - item.location).length for copy, floor in copies if copy]


def add_alternatives(*meshes):
    """They stand in the example, turned, in an excluded collection."""
    home = collection("Spares")
    objects = [add_model("Spare", joined(each), pose(2, 5, 1.0)) for each in meshes]
    for obj in objects:
        obj.users_collection[0].objects.unlink(obj)
        home.objects.link(obj)
    bpy.context.view_layer.layer_collection.children["Spares"].exclude = True
    return home, objects


def test_loose_things_vary_and_fitted_ones_do_not(hotel):
    example, floors, items = hotel
    results = likewise.transfer_layout(example, floors, variation=1)
    assert max(offsets(items["Sofa"], results)) < 1e-4 and max(offsets(items["Picture"], results)) < 1e-4
    assert len(set(np.round(offsets(items["Chair"], results), 4))) == COUNT
    assert 0.05 < max(offsets(items["Chair"], results)) < 0.3
    for name in ("Bowl", "Picture"):
        without = [result for result in results if items[name] not in dict(result.placed)]
        assert 0 < len(without) < COUNT
        assert all("variation" in dict(result.stayed)[items[name]] and not result.left_out for result in without)
    for result in results:
        placed = {item.name: footprint(copy) for item, copy in result.placed}
        assert all(footprint(result.target).buffer(0.002).contains(each) for each in placed.values())
        assert "Bowl" not in placed or placed["Coffee Table"].buffer(0.002).contains(placed["Bowl"])
        standing = [each for name, each in placed.items() if name not in ("Bowl", "Picture")]
        assert all((a & b).area < 1e-3 for a, b in itertools.combinations(standing, 2))


def test_zero_changes_nothing_and_a_run_can_be_repeated_or_taken_back(hotel, tmp_path):
    example, floors, items = hotel
    spares, _ = add_alternatives(chair(0.48, 0.46))
    likewise.transfer_layout(example, floors)
    exact = places()
    likewise.transfer_layout(example, floors, variation=0, alternatives=spares)
    assert not displaced(exact)
    likewise.transfer_layout(example, floors, variation=0.7, alternatives=spares)
    items["Chair"].name = "Renamed"
    varied = places()
    reopen(tmp_path)
    bpy.ops.likewise.update_layouts()
    assert not displaced(varied)
    example, floors = bpy.data.objects["Example"], [obj for obj in bpy.data.objects if obj.name.startswith("Room")]
    likewise.transfer_layout(example, floors, variation=0.7, seed=5, alternatives=bpy.data.collections["Spares"])
    assert displaced(varied)
    results = likewise.transfer_layout(example, floors)
    assert len(places()) == len(exact)
    assert all(max(offsets(item, results)) < 1e-4 for item, _ in results[0].placed)


def test_a_feature_and_a_grid_stay_exact(hotel):
    example, floors, items = hotel
    items["Bowl"]["likewise_role"] = items["Chair"]["likewise_role"] = "FEATURE"
    results = likewise.transfer_layout(example, floors, variation=1)
    assert len(offsets(items["Bowl"], results)) == COUNT and max(offsets(items["Chair"], results)) < 1e-4
    hall, twin = (add_floor("Hall", shapely.box(0, 0, 9, 8), (x, 0, 0)) for x in (50, 70))
    desks = [add_box("Desk", (51.5 + 2 * i, 2 + 2 * j, 0), (1.1, 0.6, 0.75)) for i in range(4) for j in range(3)]
    likewise.transfer_layout(hall, twin, variation=1)
    assert all(np.allclose(copies_of(desk)[0].location - desk.location, (20, 0, 0), atol=1e-4) for desk in desks)


def test_an_alternative_stands_for_a_whole_set_and_faces_as_its_items_do(hotel):
    example, floors, items = hotel
    spares, (seat, wardrobe) = add_alternatives(chair(0.48, 0.46), cabinet(1.2, 0.6, 2.1))
    cushion = parent(add_box("Cushion", (2, 5, 0.46), (0.2, 0.2, 0.03)), seat)
    cushion.users_collection[0].objects.unlink(cushion)
    spares.objects.link(cushion)
    results = likewise.transfer_layout(example, floors, variation=1, alternatives=spares)
    bpy.context.view_layer.update()
    changed = [dict(result.placed) for result in results if dict(result.placed)[items["Chair"]].data == seat.data]
    assert 0 < len(changed) < COUNT and not copies_of(wardrobe) and len(copies_of(cushion)) == 2 * len(changed)
    for placed, name in itertools.product(changed, ("Chair", "Other Chair")):
        copy = placed[items[name]]
        assert copy.data == seat.data and copy.visible_get() and copy.children[0].visible_get()
        assert copy.matrix_world.col[1].dot(items[name].matrix_world.col[1]) > 0.95
        assert abs(bounds(copy)[0, 2]) < 1e-4 and footprint(copy).distance(footprint(placed[items["Table"]])) < 0.4


def test_an_alternative_that_was_moved_or_deleted_stays_so_under_another_seed(hotel):
    example, floors, items = hotel
    spares, (seat,) = add_alternatives(chair(0.48, 0.46))
    results = likewise.transfer_layout(example, floors, variation=1, alternatives=spares)
    result = next(each for each in results if dict(each.placed)[items["Chair"]].data == seat.data)
    moved = dict(result.placed)[items["Chair"]]
    moved.location.x += 0.3
    place = moved.location.copy()
    bpy.data.objects.remove(dict(result.placed)[items["Other Chair"]])
    for seed in range(1, 5):
        (again,) = likewise.transfer_layout(example, result.target, variation=1, seed=seed, alternatives=spares)
        assert dict(again.placed)[items["Chair"]] == moved and (moved.location - place).length < 1e-4
        assert [obj for obj in again.collection.objects if obj.data == seat.data or "Chair" in obj.name] == [moved]


def test_style_matches_become_alternatives(hotel):
    example, floors, items = hotel
    others = [
        add_model("Stool", joined(chair(0.5, 0.47)), pose(50, 0)),
        add_model("Big", joined(cabinet(2, 1, 2)), pose(55, 0)),
        add_model("Cabinet", joined(cabinet(0.5, 0.47, 0.9)), pose(60, 0)),
    ]
    spares = likewise.gather_alternatives(items["Chair"], others)
    assert [obj.name.partition(".")[0] for obj in spares.all_objects] == ["Stool"]
    assert not spares.objects[0].visible_get()
    before = census()
    assert likewise.gather_alternatives(items["Chair"], others, collection=spares) == spares and census() == before
    settings = bpy.context.scene.likewise_layout
    settings.alternatives, settings.variation = spares, 1
    select(example, floors)
    bpy.ops.likewise.transfer_layout()
    assert len(copies_of(spares.objects[0])) > 2
    with pytest.raises(likewise.LikewiseError, match="No match is about as large as Sofa"):
        likewise.gather_alternatives(items["Sofa"], others)


def test_bad_options_are_refused(hotel):
    example, floors, _ = hotel
    unlinked = bpy.data.collections.new("Unlinked")
    unlinked.objects.link(bpy.data.objects.new("Stray", None))
    for options, message in [
        ({"variation": 2}, "from 0 to 1"),
        ({"variation": float("nan")}, "from 0 to 1"),
        ({"variation": "much"}, "from 0 to 1"),
        ({"alternatives": "Spares"}, "no collection"),
        ({"alternatives": unlinked, "variation": 1}, "'Stray' is not in scene"),
    ]:
        with pytest.raises(likewise.LikewiseError, match=message):
            likewise.transfer_layout(example, floors, **options)
