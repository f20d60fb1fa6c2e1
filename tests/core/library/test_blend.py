import numpy as np

from likewise.core.geometry.vectors import squared_distances, unit
from likewise.core.library.assets import OBJECT, Asset, Pool
from likewise.core.library.blend import KindEffects, blended


def pool(count, *arrays):
    return Pool([Asset(str(n), OBJECT, str(n), (1, 1, 1)) for n in range(count)], *map(np.float32, arrays))


def test_without_the_effect_of_kinds_the_nearest_asset_is_of_the_same_set():
    rng, (sets, kinds) = np.random.default_rng(0), np.divmod(np.arange(60), 5)
    library = pool(60, unit(rng.normal(size=(12, 64))[sets] + 2 * rng.normal(size=(5, 64))[kinds]), np.eye(5)[kinds])

    def nearest(vectors):
        return (squared_distances(vectors, vectors) + 9 * np.eye(60)).argmin(1)

    assert (kinds[nearest(library.vectors)] == kinds).all()
    assert (sets[nearest(KindEffects(library, library.take([0])).removed(library).vectors)] == sets).all()


def test_a_term_that_either_asset_lacks_is_left_out():
    two, form = np.eye(2), np.full((3, 1), 3.0)
    seen = pool(2, two, two, two, two, two)
    mixed = Pool.joined([seen, pool(1, two[:1])])
    same, other, unknown = blended(form, mixed, seen.take([0]), 0.4)[:, 0]
    assert same < unknown == 3 < other
    assert (blended(form, mixed, mixed.take([2]), 0.4) == 3).all() and (blended(form, mixed, seen, 0) == 3).all()
    assert not KindEffects(mixed, seen).removed(mixed).colours[2].any()
