import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import shapely
from helpers.outlines import DISC, ELL, ROOM, YARD, lot, moved, points_in, retessellated, star

from likewise import LikewiseError, map_points
from likewise.core.geometry.transforms import rotation
from likewise.core.mapping.alignment import Alignment
from likewise.core.mapping.mapper import Mapper
from likewise.core.mapping.model import BUNDLED, FORMAT, load_model
from likewise.core.mapping.outline import Outline
from tools.train.points.training import save_model

ANGLES = np.linspace(0, 2 * np.pi, 5000, endpoint=False)
AWKWARD = {
    "sliver": shapely.Polygon([(0, 0), (100, 100), (100, 100.001)]),
    "thin ell": shapely.LineString([(0, 0), (90, 0), (90, 70)]).buffer(0.01, join_style="mitre"),
    "thin ring": DISC - DISC.buffer(-0.005),
    "spiral": shapely.LineString([(t * np.cos(t), t * np.sin(t)) for t in np.arange(3, 40, 0.1)]).buffer(0.8),
    "spikes": star(150, 0.1),
    "ragged": shapely.Polygon(
        np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]) * np.random.default_rng(0).uniform(0.97, 1, (5000, 1))
    ),
    "columns": shapely.box(-1, -1, 12, 12) - shapely.multipoints(np.indices((12, 12)).reshape(2, -1).T).buffer(0.2),
    "yard": YARD,
}


def as_given(source, target):
    return Mapper(Outline(source), Outline(target), Alignment(), heading=0.0)


@pytest.mark.parametrize("align", [False, True])
@pytest.mark.parametrize("polygon", [ELL, YARD, DISC, star(5), lot(1)])
def test_a_shape_maps_to_itself(polygon, align):
    points = points_in(polygon, 50)
    errors = map_points(polygon, retessellated(polygon), points, align=align) - points
    assert np.abs(errors).max() < 1e-3 * Outline(polygon).diagonal


def test_a_stretched_room_stretches_its_points():
    points = points_in(ROOM, 30)
    assert map_points(ROOM, shapely.box(0, 0, 15, 5), points) == pytest.approx(points * [3, 1.25], abs=1e-3)


def test_the_tip_of_a_star_goes_to_a_tip_and_its_middle_to_the_middle():
    tip, middle = map_points(star(5), star(4), [[0, 0.85], [0, 0]], align=False)
    assert tip == pytest.approx([0, 0.85], abs=0.1)
    assert middle == pytest.approx([0, 0], abs=0.08)


def test_corners_go_to_corners():
    places = map_points(ROOM, ELL, [[0.2, 0.2], [4.8, 0.2], [0.2, 3.8]], align=False)
    assert places == pytest.approx(np.array([[0.25, 0.25], [6.75, 0.25], [0.25, 4.75]]), abs=0.2)


@pytest.mark.parametrize("seed", range(6))
def test_the_result_moves_turns_and_scales_with_the_scene(seed):
    source, target = lot(seed), lot(seed + 50)
    points = points_in(source, 20)
    here, there = (0.001 * rotation(seed), (3, 4)), (100 * rotation(-2 * seed), (5e6, 1e6))
    places = map_points(moved(retessellated(source), *here), moved(target, *there), moved(points, *here))
    assert places == pytest.approx(moved(map_points(source, target, points), *there), abs=2, rel=0)


def test_a_mirrored_alignment_mirrors_the_result():
    mirror, points = Alignment(0.7, True), points_in(ROOM, 30)
    places = Mapper(Outline(ROOM), Outline(moved(ELL, mirror.matrix)), mirror, heading=0.0).map(points)[0]
    assert places == pytest.approx(moved(as_given(ROOM, ELL).map(points)[0], mirror.matrix), abs=0.02)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_outlines_work_as_source_and_target(name):
    awkward = AWKWARD[name]
    for source, target in ((awkward, ELL), (ELL, awkward)):
        points = np.vstack([Outline(source).clamp(points_in(source.envelope, 10)), source.exterior.coords[:2]])
        assert shapely.contains_xy(target, *map_points(source, target, points).T).all()
        mapper = as_given(source, target)
        places, confidence = mapper.map(points)
        assert shapely.contains_xy(target, *places.T).all()
        for values in (confidence, mapper.likelihood(points, places)):
            assert ((values >= 0) & (values <= 1)).all()
        assert np.isfinite(mapper.turns(points, places)).all()


def test_no_point_depends_on_the_others():
    mapper, points = as_given(ELL, star(5)), points_in(ELL, 700)
    assert mapper.map(points)[0][[3, 650]] == pytest.approx(mapper.map(points[[3, 650]])[0], abs=1e-3)


def test_likelihood_peaks_at_the_mapped_place_and_fades_far_from_it():
    mapper, points, candidates = as_given(ROOM, ELL), np.array([[0.5, 0.5], [4, 1], [1, 3]]), points_in(ELL, 9000)
    likelihood = mapper.likelihood(points, candidates)
    distances = np.linalg.norm(mapper.map(points)[0][:, None] - candidates, axis=2)
    assert distances[range(3), likelihood.argmax(1)].max() < 0.3
    assert likelihood.max(1).min() > 0.1
    assert likelihood[distances > 3].max() < 0.01


def test_the_sketch_is_smooth_and_nearly_inside():
    mapper, points = as_given(ROOM, DISC), points_in(ROOM, 300)
    assert np.abs(mapper.sketch(points + 0.001) - mapper.sketch(points)).max() < 0.004
    assert DISC.distance(shapely.points(mapper.sketch(points))).max() < 0.25


@pytest.mark.parametrize("mirrored", [False, True])
def test_surroundings_turn_with_the_nearest_wall(mirrored):
    alignment = Alignment(1.0, mirrored)
    leaning = moved(shapely.Polygon([(0, 0), (6, 0), (4.5, 4), (0, 4)]), alignment.matrix)
    places = moved(np.array([[5.0, 2], [2, 0.2], [0.2, 2]]), alignment.matrix)
    mapper = Mapper(Outline(ROOM), Outline(leaning), alignment)
    turns = mapper.turns(np.array([[4.8, 2], [2, 0.2], [2, 0.2]]), places)
    assert turns * (-1) ** mirrored == pytest.approx([np.arctan2(1.5, 4), 0, -np.pi / 2], abs=0.02)


def test_points_and_outlines_come_in_any_usual_form():
    ring = np.array(ELL.exterior.coords)
    expected = map_points(ROOM, ELL, np.array([[1.0, 1.0]]))
    for target in (ring, ring[:-1].astype(int).tolist(), ring[::-1], ring.repeat(2, 0), shapely.force_3d(ELL)):
        assert map_points(shapely.MultiPolygon([ROOM]), target, (1, 1)) == pytest.approx(expected)
    assert map_points(ROOM, ELL, []).shape == (0, 2)
    assert map_points(ROOM, ELL, [[-9, 2]]) == pytest.approx(map_points(ROOM, ELL, [[0, 2]]), abs=1e-3)


@pytest.mark.parametrize(
    ("target", "points", "message"),
    [
        ([(0, 0), (1, 1)], [1, 1], "target outline has 2 vertices"),
        ([(0, 0), (1, 1), (2, 2)], [1, 1], "no area"),
        (shapely.Polygon(), [1, 1], "no area"),
        ([(0, 0), (1, 1), (1, 0), (0, 1)], [1, 1], "not one simple polygon"),
        ([(0, 0), (1, np.nan), (1, 0)], [1, 1], "not a finite number, in row 1"),
        (ROOM.exterior, [1, 1], "is a LinearRing"),
        ("room", [1, 1], "array of numbers"),
        (ROOM, [[1, 1, 0]], r"shape is \(1, 3\)"),
        (ROOM, [[1, np.inf]], "points has a coordinate"),
    ],
)
def test_bad_input_is_explained(target, points, message):
    with pytest.raises(LikewiseError, match=message):
        map_points(ROOM, target, points)


def test_a_damaged_or_newer_model_is_explained(tmp_path):
    model = load_model()
    (tmp_path / "cut.npz").write_bytes(BUNDLED.read_bytes()[:5000])
    (tmp_path / "empty.npz").touch()
    wrong = replace(model, forest=replace(model.forest, features=model.forest.features + 100))
    save_model(wrong, tmp_path / "wrong.npz")
    for name in ("cut", "empty", "wrong", "missing"):
        with pytest.raises(LikewiseError, match="missing or damaged"):
            load_model(tmp_path / f"{name}.npz")
    np.savez(tmp_path / "newer.npz", format=FORMAT + 1)
    with pytest.raises(LikewiseError, match="newer"):
        load_model(tmp_path / "newer.npz")


def test_mapping_imports_no_training_code():
    script = (
        "import sys, likewise; likewise.map_points([(0, 0), (2, 0), (0, 2)], [(0, 0), (3, 0), (3, 3), (0, 2)], (1, 0));"
        "print([name for name in ('sklearn', 'scipy', 'bpy', 'tools.train') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
