import zlib
from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest

import likewise
from likewise.core.errors import LikewiseError
from likewise.core.style.description import SUMMARY_LENGTH, Description, describe
from likewise.core.style.distance import distance, explain
from likewise.core.style.elements import min_cut
from likewise.core.style.model import StyleModel
from tools.fixtures.disguises import disguised

TRIANGLE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0.0]]), np.array([[0, 1, 2]])


def test_style_counts_for_more_than_function(described):
    for (style, function), (other_style, other_function) in permutations(described, 2):
        if style != other_style and function != other_function:
            query = described[style, function]
            own = distance(query, described[style, other_function])
            assert own < distance(query, described[other_style, function])
            assert own < distance(query, described[other_style, other_function])


def test_distances_are_symmetric_repeatable_and_zero_for_the_same_mesh(furniture):
    meshes = [furniture["plain", "chair"], furniture["turned", "table"], furniture["plain", "chair"]]
    matrix = likewise.style_distances(meshes)
    assert matrix[0, 2] == 0 and not matrix.diagonal().any() and matrix[0, 1] > 0
    assert matrix[0, 1] == matrix[1, 2]
    assert np.array_equal(matrix, likewise.style_distances(meshes))


def test_no_meshes_give_an_empty_matrix():
    assert likewise.style_distances([]).shape == (0, 0)


def test_a_disguised_copy_is_nearest_to_its_original(furniture, described):
    rng = np.random.default_rng(0)
    for key, mesh in furniture.items():
        copy = describe(*disguised(mesh, rng))
        assert min(described, key=lambda other: distance(copy, described[other])) == key


def test_loose_vertices_change_nothing(furniture, described):
    vertices, triangles = furniture["plain", "chair"]
    copy = describe(np.r_[[[1e9, 0, np.nan]], vertices], triangles + 1)
    assert distance(copy, described["plain", "chair"]) == 0


@pytest.mark.filterwarnings("error")
def test_odd_meshes_get_finite_distances(furniture):
    points, face = TRIANGLE
    rng = np.random.default_rng(0)
    meshes = [
        TRIANGLE,
        (points[:, ::-1].tolist(), face.tolist()),
        (points * [1, 1e-4, 1], face),
        (points * 1e-200, face),
        (points * 1e200, face.astype(np.uint8)),
        (np.r_[points, points + 5000], np.r_[face, face + 3]),
        (rng.random((30, 3)), rng.integers(30, size=(200, 3))),
        furniture["plain", "chair"],
    ]
    matrix = likewise.style_distances(meshes)
    assert np.isfinite(matrix).all() and (matrix >= 0).all()
    assert matrix[0, 3] < matrix[0, -1]


@pytest.mark.parametrize(
    ("mesh", "message"),
    [
        (([], []), "no surface"),
        ((TRIANGLE[0], np.zeros((0, 3), int)), "no surface"),
        ((np.ones((3, 3)), TRIANGLE[1]), "no surface"),
        ((np.outer([0, 1, 2], [1, 2, 3]), TRIANGLE[1]), "no surface"),
        ((TRIANGLE[0], [[0, 1, 1]]), "no surface"),
        ((TRIANGLE[0] + [0, 0, np.nan], TRIANGLE[1]), "undefined"),
        ((TRIANGLE[0] + [0, np.inf, 0], TRIANGLE[1]), "infinite"),
        ((TRIANGLE[0], [[0, 1, 3]]), "index"),
        ((TRIANGLE[0], [[0, 1, -1]]), "index"),
        ((TRIANGLE[0], [[0, 1, 2, 0]]), "shape"),
        ((TRIANGLE[0][:, :2], TRIANGLE[1]), "shape"),
        (("chair", "table"), "shape"),
        (None, "not a pair"),
    ],
)
def test_a_bad_mesh_is_named(mesh, message):
    with pytest.raises(LikewiseError, match=f"Mesh 0.*{message}"):
        likewise.style_distances([mesh, TRIANGLE])


def test_elements_lie_on_their_meshes_and_do_not_overlap(furniture, described):
    vertices, triangles = furniture["turned", "table"]
    chair, table = described["turned", "chair"], describe(vertices * 100 + 1000, triangles)
    explanation = explain(chair, table)
    assert explanation.distance == distance(chair, table)
    points = np.concatenate([element.points_b for element in explanation.elements])
    assert (points > vertices.min(axis=0) * 100 + 999).all() and (points < vertices.max(axis=0) * 100 + 1001).all()
    assert 0.05 < sum(element.share for element in explanation.elements) <= 1
    assert len(points) <= len(table.points)


def test_more_is_matched_within_a_style(described):
    chair = described["turned", "chair"]
    own, other = (explain(chair, described[style, "table"]).elements for style in ("turned", "plain"))
    assert sum(element.share for element in own) > sum(element.share for element in other)


@pytest.mark.parametrize("seed", range(10))
def test_min_cut_finds_the_best_labelling(seed):
    rng = np.random.default_rng(seed)
    gains, ties = rng.normal(size=8).round(2), rng.random(12).round(2)
    links = rng.permutation(np.argwhere(np.triu(np.ones((8, 8)), 1)))[:12]

    def worth(chosen):
        return gains @ chosen - ties @ (chosen[links[:, 0]] != chosen[links[:, 1]])

    best = max(worth(np.array(labels)) for labels in product([False, True], repeat=8))
    assert worth(min_cut(gains, links, ties)) == pytest.approx(best)


def test_a_description_is_stored_whole(described):
    original = described["turned", "cabinet"]
    data = original.to_bytes()
    copy = Description.from_bytes(data)
    assert len(data) < 50_000 and copy.summary.shape == (SUMMARY_LENGTH,)
    assert distance(copy, original) == 0 and np.array_equal(copy.points, original.points)


def test_a_damaged_or_newer_description_is_refused(described):
    data = described["plain", "chair"].to_bytes()
    for damaged in (b"", data[:-9], data[:500] + b"x" + data[501:], zlib.compress(b"[]\n")):
        with pytest.raises(LikewiseError, match="damaged"):
            Description.from_bytes(damaged)
    with pytest.raises(LikewiseError, match="another version"):
        Description.from_bytes(zlib.compress(b"[999, []]\n"))


def test_a_model_is_stored_whole(described):
    a, b = described["plain", "chair"], described["chunky", "table"]
    assert distance(a, b, StyleModel.from_bytes(StyleModel.bundled().to_bytes())) == distance(a, b)


def test_a_damaged_or_newer_model_is_refused():
    model = StyleModel.bundled()
    data = model.to_bytes()
    unsound = replace(model, whole=np.nan), replace(model, weights=model.weights[1:]), replace(model, tolerance=0)
    for damaged in (b"", data[:5000], data[:9000] + bytes(9) + data[9009:], *(each.to_bytes() for each in unsound)):
        with pytest.raises(LikewiseError, match="damaged"):
            StyleModel.from_bytes(damaged)
    with pytest.raises(LikewiseError, match="another version"):
        StyleModel.from_arrays(model.to_arrays() | {"version": np.array([99, 1])})
