"""Seeded random floors and scenes: each gets a result that is inside its floor, and only the absurd a message."""

import bpy
import numpy as np
import pytest
import shapely
from helpers.inspection import census, footprint

import likewise
from tools.fixtures.scenes import add_bedroom, add_box, add_curve, add_floor, add_object, add_paint, add_tree


def random_star(rng):
    count = rng.integers(3, 40)
    angles = np.sort(rng.uniform(0, 2 * np.pi, count))
    return np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(1, 7, (count, 1))


OUTLINES = {
    "star": random_star,
    "sliver": lambda rng: random_star(rng) * (10, 10 ** rng.uniform(-5, -1)),
    "tangle": lambda rng: rng.uniform(-6, 6, (rng.integers(4, 14), 2)),
    "touching itself": lambda rng: np.array([(0, 0), (8, 0), (8, 8), (4, 0), (4, 8), (0, 8)]) * rng.uniform(0.5, 2, 2),
    "repeated corners": lambda rng: np.repeat(random_star(rng), 3, axis=0),
    "hair": lambda rng: np.array([(0, 0), (6, 0), (6, 2), (rng.uniform(7, 60), 2), (6, 2.0001), (6, 5), (0, 5)]),
    "tiny": lambda rng: random_star(rng) * 10 ** rng.uniform(-4, -1),
    "huge": lambda rng: random_star(rng) * 10 ** rng.uniform(2, 5),
}
CRAMPED = ("sliver", "tiny")  # no furniture fits on these


def succeed(call, *arguments, **options):
    results = call(*arguments, **options)
    assert results and not any(result.error for result in results)
    return results


def blot(points):
    middle, size = points.mean(0), np.ptp(points, axis=0).max()
    return np.hypot(*(points - middle).T[:2]) < size / 4


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", OUTLINES)
def test_any_outline_as_a_target(kind, seed):
    rng = np.random.default_rng([seed, len(kind)])
    ring = OUTLINES[kind](rng)
    at = (20 + np.abs(ring).max(), 0)
    target = (add_floor if seed % 2 == 0 else add_curve)("Target", ring, at)
    example, items = add_bedroom()
    hull = shapely.MultiPoint(ring + at).convex_hull.buffer(0.02)
    for result in succeed(likewise.transfer_layout, example, [target]):
        assert len(result.placed) + len(result.left_out) == len(items)
        assert kind in CRAMPED or not result.left_out
        assert all(hull.contains(footprint(copy)) for _, copy in result.placed)
    add_paint(example, "Wear", lambda points: points[:, 0] / 6)
    if target.type == "CURVE":
        with pytest.raises(likewise.LikewiseError, match="'Target' is a curve"):
            likewise.transfer_maps(example, [target])
    else:
        assert all(result.written == ["Wear"] for result in succeed(likewise.transfer_maps, example, [target]))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", OUTLINES)
def test_any_outline_as_an_example_of_any_clutter(kind, seed):
    rng = np.random.default_rng([seed, len(kind), 1])
    ring = OUTLINES[kind](rng)
    example = add_floor("Example", ring)
    target = add_floor("Target", random_star(rng) * 2, (0, 30 + np.abs(ring).max()))
    for x, y in rng.dirichlet(np.ones(len(ring)), 15) @ ring:
        if rng.random() < 0.3:
            item = add_tree("Tree", (x, y))
        elif rng.random() < 0.1:
            item = add_object("Light", bpy.data.lights.new("Light", "POINT"), (x, y, 2))
        else:
            size = 10 ** rng.uniform(-3, 0.4, 3) * (rng.random(3) > 0.1)
            item = add_box("Box", (x, y, rng.choice([0, 0, 0.7, 2])), size)
        item.rotation_euler = rng.uniform(0, 7, 3) * (rng.random() < 0.2, 0, 1)
        item.scale = rng.choice([1, 1, 1, 1, 1, -1, 0.5, 0], 3)
    if seed:
        add_paint(example, "Pond", blot)
    before = census()
    try:
        transfer_both(example, target, seed, is_cramped=kind in CRAMPED)
    except likewise.LikewiseError as error:
        assert kind == "tiny" and "'" in str(error) and census() == before  # the clutter dwarfs the floor
        example.data = add_floor("Wide", [(-4, -4), (4, -4), (4, 4), (-4, 4)], (0, -50)).data
        add_paint(example, "Pond", lambda points: points[:, 0] > 0)
        transfer_both(example, target, seed, is_cramped=False)


def transfer_both(example, target, seed, *, is_cramped):
    if seed:
        assert all(result.written == ["Pond"] for result in succeed(likewise.transfer_maps, example, [target]))
    for result in succeed(likewise.transfer_layout, example, [target], fill=bool(seed), seed=seed):
        assert is_cramped or result.placed
        assert all(np.isfinite(copy.matrix_world).all() for _, copy in result.placed)
        assert all(reason for _, reason in result.left_out)


def test_an_item_with_broken_coordinates_does_not_stop_the_rest():
    example, items = add_bedroom()
    items["Desk"].data.vertices[3].co.x = np.nan
    (result,) = likewise.transfer_layout(example, [add_floor("Target", at=(20, 0))])
    assert {item.name for item, _ in result.placed} >= {"Bed", "Nightstand", "Wardrobe"}


def test_too_many_targets_are_refused():
    example, _ = add_bedroom()
    targets = [add_object("Room", example.data, (10 * index, 20)) for index in range(2001)]
    with pytest.raises(likewise.LikewiseError, match="at most 2,000"):
        likewise.transfer_layout(example, targets)
