import shutil

import numpy as np
import pytest
import shapely
from helpers.outlines import DISC, ELL, ROOM, points_in
from sklearn.ensemble import RandomForestRegressor

from likewise import LikewiseError
from likewise.core.mapping.alignment import Alignment
from likewise.core.mapping.mapper import Mapper
from likewise.core.mapping.model import load_model
from likewise.core.mapping.outline import Outline
from tools.train.points import paper, statistics, table, training
from tools.train.points.__main__ import main
from tools.train.points.answers import STUDY, read_names, read_study
from tools.train.points.relationships import relationships, similarities
from tools.train.points.truth import fit_mixture

HEADER = "source,target,query_x,query_y,labeller,answer_x,answer_y\n"


@pytest.fixture(scope="module")
def tasks():
    return read_study(STUDY)


@pytest.fixture(scope="module")
def basic_tasks(tasks):
    """Those on stars, letters and the like: fewer shapes, with more pairs each."""
    return [task for task in tasks if not task.names[0].startswith("floor")]


def study_with(folder, text):
    shutil.copy(STUDY / "shapes.json", folder)
    (folder / "answers.csv").write_text(text, encoding="utf-8")
    return folder


def test_relationships_in_a_rectangle_match_a_calculation_by_hand():
    values = relationships(Outline(shapely.box(0, 0, 8, 6)), np.array([[3, 0.5]]))[0]
    expected = [3 / 8, 1 / 12, -0.1, -0.25, -0.1, -0.25, np.hypot(0.1, 0.25), np.arctan2(2.5, 1), 0.05]
    assert values[:9] == pytest.approx(expected)
    assert values[9] == pytest.approx(-np.pi / 2, abs=0.12)
    corner = np.arctan2(0.5, 3)
    assert values[10:] == pytest.approx(
        [0.05, 0.5, 5 / 8, 0.3, np.hypot(0.3, 0.05), corner - np.pi, corner / np.pi * 2]
    )


def test_a_point_is_most_similar_to_itself_and_a_circle_has_no_corner_features():
    for polygon, ones in ((ELL, 15), (DISC, 10)):
        values = relationships(Outline(polygon), points_in(polygon, 9))
        features = similarities(values[0], values, Outline(polygon))
        assert features[0].tolist() == [1] * ones + [0] * (15 - ones)
        assert (features[1:].sum(1) < ones).all()


def test_bic_finds_the_clusters_and_no_lone_answer_makes_one():
    noise = np.random.default_rng(0).normal(0, 0.1, (20, 2))
    two = noise + np.repeat([[1, 1], [4, 3]], 10, axis=0)
    assert len(fit_mixture(noise + 2, ROOM, 0.1).weights) == 1
    assert np.sort(fit_mixture(two, ROOM, 0.1).means, axis=0) == pytest.approx(np.array([[1, 1], [4, 3]]), abs=0.1)
    assert fit_mixture(two[:11], ROOM, 0.1).weights.min() > 1.5 / 11


def test_the_truth_is_never_sharper_than_sigma_nor_centred_outside():
    truth = fit_mixture(np.ones((3, 2)), ROOM, 0.1)
    assert truth.ratio(np.array([[1, 1], [1.1, 1]])) == pytest.approx([1, np.exp(-0.5)])
    straddling = fit_mixture(np.array([[2.8, 4.8], [2.7, 4.8], [6.8, 2.8]]), ELL, 0.1)
    assert shapely.contains_xy(ELL, *straddling.means.T).all()


def test_agreement_is_one_for_equal_answers_and_near_zero_for_random_ones():
    rng, anywhere = np.random.default_rng(0), points_in(ELL, 2000)
    assert statistics.agreement(np.ones((3, 2)), anywhere, rng) == 1
    assert abs(statistics.agreement(anywhere[:100], anywhere, rng)) < 0.1


def test_the_linear_model_recovers_positive_weights_and_has_no_negative_one():
    features = np.random.default_rng(0).random((200, 3))
    assert paper.fit_linear(paper.Rows(features, features @ [2, 0, 1], np.ones(200))) == pytest.approx([2, 0, 1])
    assert paper.fit_linear(paper.Rows(features, features @ [2, -1, 1], np.ones(200)))[1] == 0


def test_every_task_is_tested_once_on_unseen_shapes(tasks):
    folds = statistics.folds(tasks)
    assert sorted(index for _, tested in folds for index in tested) == list(range(len(tasks)))
    for fold in folds:
        trained, tested = ({name for index in part for name in tasks[index].names} for part in fold)
        assert trained.isdisjoint(tested)


def test_shapes_set_aside_are_tested_with_each_other_and_never_trained_on(tasks):
    held = read_names(STUDY / "set_aside.txt")
    trained, tested = statistics.fold_of(tasks, held)
    assert (len(held), len(trained), len(tested)) == (24, 350, 67)
    assert held.isdisjoint(name for index in trained for name in tasks[index].names)
    assert held.issuperset(name for index in tested for name in tasks[index].names)


@pytest.mark.parametrize(
    ("text", "message"), [("square\nblob\n", "no answers on the shape 'blob'"), (" square \r\n\r\n", "No pair")]
)
def test_a_bad_list_of_shapes_to_set_aside_is_explained(tmp_path, text, message):
    study = study_with(tmp_path, HEADER + "square,circle,50,50,a,50,50\n")
    (study / "names.txt").write_text(text)
    with pytest.raises(SystemExit, match=message):
        main([str(study), "--set-aside", str(study / "names.txt")])


def test_the_plain_arrays_predict_what_scikit_learn_does():
    samples = np.random.default_rng(0).random((2000, 5), dtype=np.float32)
    regressor = RandomForestRegressor(5, max_depth=7, min_samples_leaf=9, random_state=0)
    regressor.fit(samples[:400], np.sin(5 * samples[:400]).prod(1))
    assert training.as_arrays(regressor).predict(samples.T) == pytest.approx(regressor.predict(samples), abs=1e-6)


def test_training_repeats_and_beats_the_bounding_box_on_unseen_shapes(tmp_path, basic_tasks):
    tasks = basic_tasks
    trained, tested = statistics.folds(tasks)[0]
    names = {tasks[index].names for index in trained[::4]}
    rows = (STUDY / "answers.csv").read_text().splitlines(keepends=True)
    rows = [row for row in rows if tuple(row.split(",")[:2]) in names]
    for name, order in (("first", rows), ("second", rows[::-1])):
        main([str(study_with(tmp_path, HEADER + "".join(order))), "--output", str(tmp_path / name)])
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    errors = np.zeros(2)
    for task in (tasks[index] for index in tested):
        mapper = Mapper(task.source, task.target, Alignment(), heading=0.0, model=load_model(tmp_path / "first"))
        places = np.array([mapper.map(task.queries)[0], paper.global_mapping(task)])
        errors += np.linalg.norm(places - np.mean(task.answers, axis=1), axis=2).sum(1)
    assert errors[0] < 0.7 * errors[1]


def test_the_table_rates_every_method(basic_tasks):
    few, one = basic_tasks[::61], basic_tasks[:1]
    scores = table.cross_validate(few, statistics.folds(few), progress=print)
    assert len(scores) == 6
    assert scores["Random"][0] < scores["Our forest"][0] < scores["The labellers"][0]
    with pytest.raises(LikewiseError, match="Too few shapes"):
        table.cross_validate(one, statistics.folds(one), progress=print)


def test_a_spreadsheets_export_is_read(tmp_path):
    text = "\ufeffMy study\n\n" + HEADER.upper().replace(",", ";") + " square ;circle;50;40.5;Ana;51;42\n;;;;;;\n"
    (task,) = read_study(study_with(tmp_path, text))
    assert task.names == ("square", "circle")
    assert (task.queries.tolist(), task.answers[0].tolist()) == ([[50, 40.5]], [[51, 42]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER, "no answers"),
        ("source,target\n", "header"),
        (HEADER + "square,blob,50,50,a,50,50\n", "line 2: shapes.json has no shape 'blob'"),
        (HEADER + "square,circle,50,50,a,,50\n", "line 2: answer_x is ''"),
        (HEADER + "square,circle,50,50,a,500,50\n", "far outside 'circle'"),
    ],
)
def test_a_bad_study_is_explained(tmp_path, text, message):
    with pytest.raises(LikewiseError, match=message):
        read_study(study_with(tmp_path, text))
