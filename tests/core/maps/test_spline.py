import numpy as np

from likewise.core.maps.spline import Lattice


def test_a_spline_has_the_slopes_of_its_values():
    rng = np.random.default_rng(0)
    lattice = Lattice(rng.uniform(0, 1, (900, 2)), np.array([0.1, 0.2]))
    controls, points = rng.normal(size=lattice.size), rng.uniform(0.1, 0.9, (50, 2))
    assert np.allclose(lattice.basis(points).sum(1), 1)
    for axis, step in enumerate(1e-7 * np.eye(2)):
        change = (lattice.basis(points + step) - lattice.basis(points)) @ controls / 1e-7
        assert np.allclose(lattice.basis(points, axis) @ controls, change, atol=1e-3)
