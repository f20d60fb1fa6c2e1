import numpy as np
import pytest
import shapely
from helpers.outlines import DISC, ELL, ROOM, YARD, lot, moved, retessellated

from likewise.core.geometry.transforms import rotation
from likewise.core.mapping.alignment import Alignment, is_same_alignment, nearest_alignment, own_turn, rank_alignments
from likewise.core.mapping.outline import Outline

SOUTH_DOOR = np.array([[[0.5, 0], [1.4, 0]]])


def test_the_matrix_mirrors_x_and_then_turns():
    assert Alignment(np.pi / 2, True).matrix @ [1, 0] == pytest.approx([0, -1])


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_the_same_floor_gives_its_exact_turn_first(seed, mirrored):
    polygon = [ELL, YARD][seed] if seed < 2 else lot(seed)
    matrix = Alignment(0.9 * seed, mirrored).matrix
    best = rank_alignments(Outline(polygon), Outline(moved(retessellated(polygon), matrix, (5000, 70))))[0]
    assert best.exact
    assert best.matrix == pytest.approx(matrix, abs=1e-6)


@pytest.mark.parametrize("polygon", [ROOM, DISC, shapely.box(0, 0, 3, 3)])
@pytest.mark.parametrize("angle", [0, 0.4, np.pi, -2])
def test_a_symmetric_floor_follows_the_objects_axes(polygon, angle):
    best = rank_alignments(Outline(polygon, axis=0.2), Outline(moved(polygon, rotation(angle)), axis=0.2 + angle))[0]
    assert best.exact
    assert best.matrix == pytest.approx(rotation(angle))


def test_a_tie_goes_to_the_least_turn_unmirrored():
    best = rank_alignments(Outline(ROOM), Outline(moved(shapely.box(0, 0, 8, 5), rotation(np.pi + 0.3))))[0]
    assert (best.angle, best.mirrored, best.exact) == (pytest.approx(0.3), False, False)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_doors_decide_between_equal_shapes(quarters, mirrored):
    matrix = Alignment(quarters * np.pi / 2, mirrored).matrix
    target = Outline(moved(shapely.box(0, 0, 6, 5.5), matrix), doors=moved(SOUTH_DOOR, matrix))
    assert rank_alignments(Outline(ROOM, doors=SOUTH_DOOR), target)[0].matrix == pytest.approx(matrix)


def test_a_round_floor_is_turned_to_its_door():
    door = np.array([[[2.96, -0.45], [2.96, 0.45]]])
    disc = shapely.Point(0, 0).buffer(3, quad_segs=64)
    best = rank_alignments(Outline(disc, doors=door), Outline(disc, doors=moved(door, rotation(2))))[0]
    assert best.exact
    assert best.matrix == pytest.approx(rotation(2), abs=0.02)


def test_a_door_elsewhere_makes_another_floor():
    target = Outline(ROOM, doors=SOUTH_DOOR + np.array([1.2, 0]))
    assert not any(each.exact for each in rank_alignments(Outline(ROOM, doors=SOUTH_DOOR), target))


def test_a_stretched_ell_is_laid_wing_on_wing():
    matrix = Alignment(2.5, True).matrix
    ranked = rank_alignments(Outline(ELL), Outline(moved(ELL, matrix @ np.diag([1.3, 1.1]))))
    assert ranked[0].matrix == pytest.approx(matrix)
    assert len({(round(each.angle, 2), each.mirrored) for each in ranked}) == len(ranked) == 8
    assert np.diff([each.cost for each in ranked]).min() > -1e-3


@pytest.mark.parametrize(("mirrored", "expected"), [(False, 6.5), (True, 5.5)])
def test_the_own_turn_leaves_out_the_axes_and_is_not_wrapped(mirrored, expected):
    source, target = Outline(ROOM, axis=0.5), Outline(ELL, axis=-3)
    assert own_turn(Alignment(3, mirrored), source, target) == pytest.approx(expected)


def test_each_alignment_is_found_again_after_both_floors_are_turned():
    source, target = Outline(ROOM), Outline(ELL)
    turned_source = Outline(moved(ROOM, rotation(0.7)), axis=0.7)
    turned_target = Outline(moved(ELL, rotation(-2)), axis=-2)
    for alignment in rank_alignments(source, target):
        turn = own_turn(alignment, source, target) + 0.3
        found = nearest_alignment(turned_source, turned_target, turn, alignment.mirrored)
        assert found.matrix == pytest.approx(rotation(-2) @ alignment.matrix @ rotation(-0.7))


def test_alignments_are_the_same_across_a_half_turn_but_not_across_a_mirror():
    assert is_same_alignment(Alignment(np.pi - 0.01), Alignment(0.01 - np.pi))
    assert not is_same_alignment(Alignment(0), Alignment(0.1))
    assert not is_same_alignment(Alignment(0), Alignment(0, mirrored=True))
