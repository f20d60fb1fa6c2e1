from dataclasses import dataclass, replace

import numpy as np
import pytest
import shapely

from likewise.core import memory
from likewise.core.digest import digest
from likewise.core.memory import OVERHEAD, Memory, remembered
from likewise.core.steps import Progress, finish


@dataclass(frozen=True, eq=False)
class Thing:
    points: np.ndarray
    name: str = ""


@dataclass
class Changing:
    name: str = ""


def test_values_that_differ_in_any_way_have_different_digests():
    thing = Thing(np.zeros(4))
    values = [None, 0, 0.0, False, "0", b"0", 1e-300, (), ((),), ("a", "b"), ("a,b",), ((1,), 2), (1, (2,)), {1: 2}]
    values += [np.zeros(4), np.zeros((2, 2)), np.zeros(4, np.int64), np.zeros(0), np.eye(2), np.eye(2)[::-1]]
    values += [shapely.box(0, 0, 1, 1), shapely.box(0, 0, 1, 1 + 1e-15), thing, replace(thing, name="a"), {1, 2}]
    assert len(set(map(digest, values))) == len(values)
    assert digest(thing) == digest(Thing(np.zeros(8)[::2]))


@pytest.mark.parametrize("value", [print, Changing(), object(), np.array([None]), Thing(Changing())])
def test_what_could_change_unseen_is_refused(value):
    with pytest.raises(TypeError, match="no plain value"):
        digest(value)


def test_a_result_is_worked_out_once_and_cannot_be_changed():
    calls = []

    @remembered
    def doubled(thing):
        calls.append(thing)
        return 2 * thing.points

    assert [doubled(Thing(np.full(1, number)))[0] for number in (1, 2, 1)] == [2, 4, 2] and len(calls) == 2
    with pytest.raises(ValueError, match="read-only"):
        doubled(calls[0])[0] = 0


def test_a_cancelled_job_leaves_nothing():
    @remembered
    def job():
        yield Progress("Working", 0.0)
        return 1

    steps = job()
    next(steps)
    steps.close()
    assert len(list(job())) == 1 and not list(job()) and finish(job()) == 1


def test_the_result_that_was_used_longest_ago_goes_and_a_shared_array_counts_once(monkeypatch):
    monkeypatch.setattr(memory, "MOST_BYTES", 10**6 + 3 * (OVERHEAD + 800))
    kept, terrain = Memory(), np.zeros(10**6, np.uint8)
    for key in (b"a", b"b", b"c", b"d"):
        kept.keep(key, (terrain, np.zeros(100)))
        kept.recall(b"a")
    assert [key in kept for key in (b"a", b"b", b"c", b"d")] == [True, False, True, True]
    kept.keep(b"huge", np.zeros(10**6))
    assert b"huge" not in kept and kept.size == 0
