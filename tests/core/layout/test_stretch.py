import numpy as np
import pytest

from likewise.core.layout.stretch import Stretch, stretched


def along_x(stations):
    return np.column_stack([stations, np.zeros((len(stations), 2))])


@pytest.mark.parametrize("added", [-0.9, 0.3, 2.0])
def test_ends_and_a_hole_keep_their_shape(added):
    stretch = Stretch.between(0, 1, np.array([0.0, 3.0]), np.array([0, added]))
    after = stretched(along_x([0, 0.02, 0.05, 0.5, 1.0, 2.95, 2.98, 3]), [stretch])[:, 0]
    assert np.allclose(np.diff(after), [0.02, 0.03, 0.45, 0.5, 1.95 + added, 0.03, 0.02]) and stretch.added == added


def test_the_folds_of_a_curtain_spread_evenly():
    stretch = Stretch.between(0, 1, np.array([0.0, 2.0]), np.array([0, 1.0]))
    steps = np.diff(stretched(along_x(np.linspace(0, 2, 41)), [stretch])[:, 0])
    assert np.ptp(steps[3:-3]) < 1e-9 and np.allclose(steps[:3], 0.05) and steps.sum() == pytest.approx(3)
