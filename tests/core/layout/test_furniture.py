from dataclasses import replace

import numpy as np
import pytest
import shapely

from likewise.core.errors import LikewiseError
from likewise.core.geometry.surface import Surface
from likewise.core.layout import planner as planner_module
from likewise.core.layout.planner import Planner
from likewise.core.layout.target import Target
from likewise.core.mapping.alignment import Alignment
from likewise.core.scene.floor import Floor
from tools.layouts.audit import Audit, moved, outline_of
from tools.layouts.samples import bedroom, dining_set, door, random_floor, room, thing, window

FLOOR, ITEMS = bedroom()
INDEX = {item.name: index for index, item in enumerate(ITEMS)}


@pytest.fixture(scope="module")
def planner():
    return Planner(FLOOR, ITEMS)


def motions(plan, items=ITEMS):
    return {items[index].name: motion for index, motion in zip(plan.items, plan.motions, strict=True)}


def shapes(plan, items=ITEMS):
    return {items[i].name: outline_of(items[i], motion) for i, motion in zip(plan.items, plan.motions, strict=True)}


def rigid(angle, x, y):
    return np.array(
        [[np.cos(angle), -np.sin(angle), 0, x], [np.sin(angle), np.cos(angle), 0, y], [0, 0, 1, 0], [0, 0, 0, 1]]
    )


def carried(floor, motion):
    def openings(found):
        return tuple(replace(opening, ends=moved(opening.ends, motion)) for opening in found)

    polygon = shapely.transform(floor.polygon, lambda xy: moved(xy, motion))
    axis = floor.axis + np.arctan2(motion[1, 0], motion[0, 0])
    return replace(floor, polygon=polygon, doors=openings(floor.doors), windows=openings(floor.windows), axis=axis)


@pytest.mark.parametrize("seed", range(12))
def test_any_roomy_floor_gets_everything_and_breaks_no_rule(planner, seed):
    random = np.random.default_rng(seed)
    floor = random_floor(random, random.uniform(20, 40))
    plan = planner.plan(Target(floor))
    audit, by_name = Audit(FLOOR, ITEMS, floor, plan), motions(plan)
    assert not plan.left_out and not audit.faults() and not any("path" in note for note in plan.notes)
    assert audit.together() == 1 and audit.likeness() > 0.5
    assert np.allclose(np.linalg.det(plan.motions), 1)
    assert np.allclose(by_name["book"], by_name["desk"]) and np.allclose(by_name["lamp"], by_name["nightstand left"])


def test_groups_are_found(planner):
    groups = sorted(sorted(ITEMS[index].name for index in group) for group in planner.groups)
    assert groups == [
        ["bed", "lamp", "nightstand left", "nightstand right", "picture", "rug"],
        ["book", "chair", "desk"],
    ]
    assert set(planner.roles) == {"FEATURE"}


def test_the_artist_joins_and_splits():
    names = {"wardrobe": "A", "dresser": "A", "chair": "B"}
    planner = Planner(FLOOR, [replace(item, group=names.get(item.name)) for item in ITEMS])
    assert [INDEX["wardrobe"], INDEX["dresser"]] in planner.groups and [INDEX["desk"], INDEX["book"]] in planner.groups
    by_name = motions(planner.plan(Target(room(6.5, 5))))
    assert np.allclose(
        outline_of(ITEMS[6], by_name["wardrobe"]).distance(outline_of(ITEMS[10], by_name["dresser"])),
        outline_of(ITEMS[6]).distance(outline_of(ITEMS[10])),
    )


def test_the_same_floor_gets_the_same_layout_even_where_it_breaks_a_rule():
    items = [*ITEMS, thing("crate", (0.6, 0.3), (0.5, 0.5)), thing("screen", (4.9, 2.3), (0.5, 0.5), 2.0)]
    motion = rigid(0.7, 5000, -3000)
    plan = Planner(FLOOR, items).plan(Target(replace(carried(FLOOR, motion), surface=Surface(3.0))))
    motion[2, 3] = 3
    assert len(plan.items) == len(items) and np.allclose(plan.motions, motion, atol=1e-6) and plan.strain == 0


def test_an_obstacle_on_the_same_floor_moves_only_what_it_meets(planner):
    pillar = thing("pillar", (2.6, 0.2), (0.4, 0.4), 2.6)
    harmless = (thing("mat", (2.6, 3), (2, 2), 0.0, bottom=-0.01), thing("fan", (2.6, 3), (1, 1), 2.6, bottom=2.3))
    plan = planner.plan(Target(FLOOR, obstacles=(pillar, *harmless)))
    assert {name for name, motion in motions(plan).items() if not np.allclose(motion, np.eye(4))} == {"dresser", "rug"}
    assert shapes(plan)["dresser"].intersection(outline_of(pillar)).area < 1e-3


@pytest.mark.parametrize("seed", range(3))
def test_the_result_depends_on_neither_order_nor_place(planner, seed):
    random = np.random.default_rng(seed)
    floor, motion = random_floor(random, 24), rigid(random.uniform(0, 6), 5000, 5000)
    shuffled = [replace(ITEMS[i], centre=ITEMS[i].centre + 4000) for i in random.permutation(len(ITEMS))]
    near = shapes(planner.plan(Target(floor)))
    far = shapes(Planner(carried(FLOOR, rigid(0, 4000, 4000)), shuffled).plan(Target(carried(floor, motion))), shuffled)
    assert all(shapely.transform(near[n], lambda xy: moved(xy, motion)).hausdorff_distance(far[n]) < 0.01 for n in near)


def test_a_small_room_keeps_the_bed_and_says_what_went(planner):
    floor = room(2.3, 2.9)
    plan = planner.plan(Target(floor))
    assert "bed" in motions(plan) and not Audit(FLOOR, ITEMS, floor, plan).faults()
    assert sorted([*plan.items, *dict(plan.left_out)]) == list(range(len(ITEMS)))
    assert plan.left_out and all(reason for _, reason in plan.left_out) and plan.strain > 1


def test_a_round_room_has_backs_on_its_wall(planner):
    floor = Floor("Round", shapely.Point(0, 0).buffer(3.2), doors=(door((-0.45, -3.17), (0.45, -3.17)),))
    plan = planner.plan(Target(floor))
    assert not plan.left_out and all("wall" in fault for fault in Audit(FLOOR, ITEMS, floor, plan).faults())
    for name in ("bed", "wardrobe", "desk", "dresser", "nightstand left", "picture"):
        item, motion = ITEMS[INDEX[name]], motions(plan)[name]
        back, place = motion[:2, :2] @ [-np.sin(item.angle), np.cos(item.angle)], moved(item.centre, motion)
        assert shapes(plan)[name].distance(floor.polygon.boundary) < 0.03 and back @ place > 0.99 * np.hypot(*place)


def test_nothing_tall_covers_a_window_and_nothing_backs_on_an_open_side(planner):
    open_side = shapely.LineString([(0, 5), (7, 5)])
    floor = room(7, 5, windows=(window((0, 1), (0, 4)),), open_sides=open_side)
    plan = planner.plan(Target(floor))
    placed, glass = shapes(plan), shapely.LineString(floor.windows[0].ends)
    assert not plan.left_out and min(placed[name].distance(glass) for name in ("wardrobe", "picture")) > 0.1
    for name in ("bed", "wardrobe", "desk", "dresser", "picture"):
        item = ITEMS[INDEX[name]]
        assert (motions(plan)[name][:2, :2] @ [-np.sin(item.angle), np.cos(item.angle)])[1] < 0.5


def test_a_sofa_still_faces_its_television():
    items = [thing("sofa", (3, 3.54), (2.2, 0.9)), thing("television", (3, 0.21), (1.2, 0.4), 1.1, 180)]
    by_name = motions(Planner(room(5, 4), items).plan(Target(room(8, 3.6))), items)
    way = moved(items[1].centre, by_name["television"]) - moved(items[0].centre, by_name["sofa"])
    assert by_name["sofa"][:2, :2] @ [0, -1] @ way > 0.98 * np.hypot(*way)


def test_a_kitchen_run_bends_before_it_loses_a_unit():
    items = [thing(f"unit {i}", (0.3 + 0.6 * i, 2.7), (0.6, 0.6), 0.9) for i in range(8)]
    floor = room(3.3, 3.3)
    plan = Planner(room(5, 3), items).plan(Target(floor))
    audit = Audit(room(5, 3), items, floor, plan)
    assert not plan.left_out and not audit.faults() and audit.together() > 0.8 and "Rearranged" in plan.notes[0]


def test_a_mirrored_layout_keeps_a_corner_sofa_clear_of_its_table():
    shape = shapely.box(-1.3, -1, 1.3, 1).difference(shapely.box(-0.4, -1, 1.3, 0.1))
    items = [thing("sofa", (3, 2.99), (2.6, 2), footprint=shape), thing("table", (3.4, 2.4), (1, 0.6), 0.4)]
    floor = room(6, 4.5)
    plan = Planner(room(5, 4), items).plan(Target(floor, alignment=Alignment(0.0, True)))
    assert plan.alignment.mirrored and not plan.left_out and not Audit(room(5, 4), items, floor, plan).faults()


def test_pedestal_tables_collide_by_their_tops():
    foot = shapely.box(-0.15, -0.15, 0.15, 0.15)
    items = [
        thing(f"table {x}{y}", (2 * x + 1.5, 2 * y + 1.5), (1, 1), 0.75, base=foot) for x in range(4) for y in range(3)
    ]
    floor = room(4.8, 4.2)
    assert not Audit(room(9, 7), items, floor, Planner(room(9, 7), items).plan(Target(floor))).faults()


def test_a_hall_of_many_dining_sets_keeps_each_whole():
    items = [item for x in range(6) for y in range(5) for item in dining_set(2 + 3 * x, 2.5 + 3 * y, f"{x}{y}")]
    floor = random_floor(np.random.default_rng(0), 380)
    plan = Planner(room(19, 17), items).plan(Target(floor))
    audit = Audit(room(19, 17), items, floor, plan)
    assert not plan.left_out and not audit.faults() and audit.together() == 1


def test_alternatives_differ_and_come_round_again():
    planner = Planner(FLOOR, ITEMS[:2])
    for floor in (room(6, 4.5), FLOOR):
        beds = [shapes(planner.plan(Target(floor, alternative=n)))["bed"] for n in range(7)]
        assert beds[0].hausdorff_distance(beds[1]) > 0.5 and beds[1].hausdorff_distance(beds[2]) > 0.5
        assert any(beds[0].equals_exact(bed, 1e-9) for bed in beds[3:])


def test_turning_the_alignment_turns_the_layout(planner):
    plan = planner.plan(Target(room(6, 6), alignment=Alignment(-np.pi / 2)))
    assert np.allclose(motions(plan)["bed"][:2, :2], [[0, 1], [-1, 0]], atol=1e-6)


def test_edits_leave_the_rest_where_it_was(planner):
    floor = room(6, 4.5)
    first = motions(planner.plan(Target(floor)))
    nudged = {(INDEX["chair"], 0): first["chair"] @ rigid(0, 0.05, 0.1)}
    plan = planner.plan(Target(floor, pinned=nudged, deleted=frozenset({(INDEX["nightstand left"], 0)})))
    assert set(first) - set(motions(plan)) == {"chair", "nightstand left", "lamp"}
    assert all(np.allclose(motion, first[name]) for name, motion in motions(plan).items())
    assert plan.left_out == ((INDEX["lamp"], "it goes with 'nightstand left', which was deleted"),)


def test_a_moved_desk_takes_its_things_along_and_others_make_way(planner):
    motion = rigid(0, 2.6, 0.31) @ rigid(-np.pi / 2, 0, 0) @ rigid(0, -4.69, -1.2)
    plan = planner.plan(Target(FLOOR, pinned={(INDEX["desk"], 0): motion}))
    by_name = motions(plan)
    assert "desk" not in by_name and np.allclose(by_name["book"], motion) and np.allclose(by_name["chair"], motion)
    assert shapes(plan)["dresser"].intersection(outline_of(ITEMS[INDEX["desk"]], motion)).area < 1e-3
    assert np.allclose(by_name["bed"], np.eye(4))


def test_no_items_and_no_room(planner):
    assert Planner(FLOOR, []).plan(Target(room(3, 3))).motions.shape == (0, 4, 4)
    assert len(planner.plan(Target(Floor("Tile", shapely.box(0, 0, 0.1, 0.1)))).left_out) == len(ITEMS)


def test_bad_input_is_refused_by_name(monkeypatch):
    with pytest.raises(LikewiseError, match="ghost"):
        Planner(FLOOR, [thing("ghost", (np.nan, 1), (1, 1))])
    monkeypatch.setattr(planner_module, "MOST_ITEMS", 5)
    with pytest.raises(LikewiseError, match="limit is 5"):
        Planner(FLOOR, ITEMS)


@pytest.mark.parametrize("sides", [16, 48, 256])
def test_a_back_with_no_gap_spans_a_curved_wall(sides):
    items = [thing("bed", (2.5, 3), (1.6, 2))]
    floor = Floor("Round", shapely.Point(0, 0).buffer(2.2, quad_segs=sides // 4))
    plan = Planner(room(5, 4), items).plan(Target(floor))
    assert not plan.notes and 0 <= shapes(plan, items)["bed"].distance(floor.polygon.boundary) < 0.01


def test_what_no_wall_can_take_stands_free_with_a_note():
    items = [thing("wardrobe", (2.5, 3.7), (1.6, 0.6), 2.1)]
    corners = [(0, 0), (5, 0), (5, 5), (0, 5), (0, 0)]
    floor = Floor("Conservatory", shapely.Polygon(corners), windows=tuple(map(window, corners, corners[1:])))
    plan = Planner(room(5, 4), items).plan(Target(floor))
    assert len(plan.items) == 1 and "stands free" in plan.notes[0]


def test_a_pillar_in_the_bed_moves_the_bed_with_its_group(planner):
    plan = planner.plan(Target(FLOOR, obstacles=(thing("pillar", (3.3, 3.2), (0.3, 0.3), 2.6),)))
    audit = Audit(FLOOR, ITEMS, FLOOR, plan)
    assert not plan.left_out and not audit.faults() and audit.together() == 1
    assert not np.allclose(motions(plan)["bed"], np.eye(4))


@pytest.mark.parametrize("ceiling", [2.4, 3.6])
def test_a_pendant_stays_fixed_to_another_ceiling(ceiling):
    pendant = thing("pendant", (2.5, 1.2), (0.4, 0.4), top=3.0, bottom=2.6)
    items = [*ITEMS, pendant]
    plan = Planner(replace(FLOOR, ceiling=3.0), items).plan(Target(replace(FLOOR, ceiling=ceiling)))
    rises = {name: motion[2, 3] for name, motion in motions(plan, items).items()}
    assert rises.pop("pendant") == pytest.approx(ceiling - 3.0)
    assert not any(rises.values())
