import numpy as np
import pytest

from likewise.core.style import likelihood
from likewise.core.style.distance import distance
from likewise.core.style.learning import personalise
from likewise.core.style.model import StyleModel


def test_nothing_taught_changes_nothing():
    assert personalise(StyleModel.bundled(), []) is StyleModel.bundled()


def test_a_taste_carries_over_to_meshes_that_were_not_taught(described):
    def lead(model, function, other_function):
        query = described["plain", function]
        return distance(query, described["chunky", other_function], model) - distance(
            query, described["turned", other_function], model
        )

    bundled = StyleModel.bundled()
    before = bundled.to_bytes()
    functions = ("chair", "table")
    lessons = [
        (described["plain", a], described["turned", b], described["chunky", b]) for a in functions for b in functions
    ]
    taught = personalise(bundled, lessons)
    assert lead(taught, "chair", "table") > 0 > lead(bundled, "chair", "table")
    assert lead(taught, "cabinet", "cabinet") > lead(bundled, "cabinet", "cabinet") + 0.2
    assert np.array_equal(StyleModel.from_bytes(before).projection, bundled.projection)


def test_contradictions_cancel(described):
    a, b, c = described["plain", "chair"], described["turned", "table"], described["chunky", "table"]
    taught = personalise(StyleModel.bundled(), [(a, b, c), (a, c, b), (a, a, a)])
    assert abs(distance(a, b, taught) - distance(a, c, taught)) <= abs(distance(a, b) - distance(a, c))


def test_the_gradients_are_those_of_the_objectives(described, monkeypatch):
    minimize, checked = likelihood.minimize, []

    def checking(objective, start, **options):
        direction = np.random.default_rng(0).normal(size=len(start))
        at, step = start + 0.01 * np.abs(direction), 2e-3
        slope = (objective(at + step * direction)[0] - objective(at - step * direction)[0]) / (2 * step)
        checked.append(objective(at)[1] @ direction == pytest.approx(slope, rel=0.02))
        return minimize(objective, start, **options)

    monkeypatch.setattr(likelihood, "minimize", checking)
    monkeypatch.setattr("likewise.core.style.learning.minimize", checking)
    meshes = list(described.values())
    personalise(StyleModel.bundled(), [(meshes[i], meshes[i + 3], meshes[i + 1]) for i in range(5)])
    assert checked == [True, True]
