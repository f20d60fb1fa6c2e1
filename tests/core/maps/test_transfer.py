import numpy as np
import pytest
import shapely
from helpers.outlines import star
from helpers.paint import COURTYARD, L_LOT, PARK, SHAPES, STRIP, depth, disc, pond, spread, triangulated, wear, wood
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree
from shapely import affinity

from likewise.core.mapping.alignment import Alignment, rank_alignments
from likewise.core.maps.map_values import MapValues, MeshSampler
from likewise.core.maps.paint import Paint
from likewise.core.maps.soft import SoftTransfer
from likewise.core.maps.transfer import PaintedExample, PaintedZones, Transfer
from likewise.core.scene.floor import Floor

each_shape = pytest.mark.parametrize("target", SHAPES.values(), ids=SHAPES)


def star_lot(tips):
    return star(tips, inner=0.42, radius=50)


def painted(polygon, *paints):
    vertices, triangles = triangulated(polygon)
    sampler = MeshSampler(triangles)
    maps = [MapValues(function(vertices).astype(np.float32)[:, None], sampler) for function in paints]
    return PaintedExample(Paint(Floor("Example", polygon), vertices, triangles, maps))


def transfer_to(example, polygon, axis=0.0):
    floor = Floor("Target", polygon, axis=axis)
    return Transfer(example, floor, rank_alignments(example.paint.floor.outline, floor.outline)[0])


def read(transfer, points, count):
    return [values[:, 0] for values in transfer.values(points, range(count))]


def carried(example, polygon, points=None):
    points = spread(polygon) if points is None else points
    return points, *read(transfer_to(example, polygon), points, len(example.paint.maps))


def neighbours(points):
    tree = cKDTree(points)
    return tree.sparse_distance_matrix(tree, 1.5 * np.median(tree.query(points, 2)[0][:, 1]), output_type="coo_matrix")


def count_regions(points):
    return connected_components(neighbours(points))[0]


def slenderness(points):
    narrow, wide = np.linalg.eigvalsh(np.cov(points.T)) ** 0.5
    return wide / narrow


@pytest.fixture(scope="module")
def park():
    return painted(PARK, pond, wood, wear)


@each_shape
def test_regions_keep_their_share_and_stay_crisp_whole_and_apart(park, target):
    points, new_pond, new_wood, _ = carried(park, target)
    for new, function in ((new_pond, pond), (new_wood, wood)):
        assert set(new) == {0, 1}
        assert 0.7 < new.mean() / function(spread(PARK)).mean() < 1.4
        assert count_regions(points[new > 0]) == 1
    assert not (new_pond * new_wood).any()
    assert slenderness(points[new_pond > 0]) < 1.6


@each_shape
def test_a_gradient_stays_smooth_across_the_edges_of_regions(park, target):
    points, *_, new_wear = carried(park, target)
    pairs = neighbours(points)
    assert np.abs(new_wear[pairs.row] - new_wear[pairs.col]).max() < 0.1
    assert new_wear.min() < 0.05 and new_wear.max() > 0.95
    assert len(np.unique(new_wear)) > 500


def test_a_straight_edge_stays_straight_between_rectangles():
    points, new_wood = carried(painted(PARK, wood), STRIP)
    assert (new_wood == (points[:, 0] < 45)).mean() > 0.985


@each_shape
def test_a_border_lines_the_whole_boundary_and_a_central_pond_survives(target):
    example = painted(PARK, lambda at: (depth(PARK, at) < 4) * 1.0, lambda at: disc(at, 50, 40, 11))
    points, border, new_pond = carried(example, target, triangulated(target)[0])
    depths = depth(target, points)
    assert border[depths < 1].all() and not border[depths > 6].any()
    assert 0.5 < new_pond.mean() / 0.0475 < 1.5
    assert count_regions(points[new_pond > 0]) == 1


@each_shape
def test_a_small_pond_in_a_crowded_corner_is_not_moved_across_the_floor(target):
    def corner(at):
        return ((at[:, 0] < 22) & (at[:, 1] < 22)) * 1.0

    example = painted(PARK, lambda at: disc(at, 11, 11, 6), lambda at: (1 - corner(at)) * (at.sum(1) < 110), wear)
    points = spread(target)
    transfer = transfer_to(example, target)
    new_pond = read(transfer, points, 1)[0] > 0
    places = example.paint.chart.to_world(transfer.smooth_places(transfer.chart.from_world(points[new_pond])))
    assert corner(places).mean() > 0.9


def test_a_border_one_vertex_wide_reaches_every_boundary_vertex():
    example = painted(PARK, lambda at: (depth(PARK, at) < 1e-6) * 1.0)
    points, border = carried(example, L_LOT, triangulated(L_LOT)[0])
    assert border[depth(L_LOT, points) < 1e-6].all() and not border[depth(L_LOT, points) > 1.5].any()


def test_courtyard_goes_to_courtyard():
    hole = shapely.box(50, 25, 100, 55)
    example = painted(
        COURTYARD, lambda at: (shapely.distance(shapely.box(30, 30, 70, 70), shapely.points(at)) < 8) * 1.0
    )
    points, cloister = carried(example, shapely.box(0, 0, 140, 80) - hole)
    distances = shapely.distance(hole, shapely.points(points))
    assert cloister[distances < 2].all() and not cloister[distances > 18].any()


@pytest.mark.parametrize(("own", "tips"), [(4, 5), (5, 4), (4, 7)])
@pytest.mark.parametrize("is_soft", [False, True])
def test_paint_on_every_tip_reaches_every_tip(own, tips, is_soft):
    def function(at):
        ramp = ((np.hypot(*at.T) - 26) / 16).clip(0, 1)
        return ramp if is_soft else ramp.round()

    points, new = carried(painted(star_lot(own), function), star_lot(tips))
    radii = np.hypot(*points.T)
    assert (new[radii > 42] > 0.5).all() and (new[radii < 25] < 0.5).all()
    assert count_regions(points[new > 0.5]) == tips


def test_paint_on_one_tip_reaches_one_tip():
    points, new = carried(painted(star_lot(4), lambda at: (at[:, 1] > 30) * 1.0), star_lot(5))
    assert count_regions(points[new > 0.5]) == 1


@pytest.mark.parametrize(
    "paints",
    [
        [lambda at, k=k: (np.arctan2(*(at - 40).T) * 1.5 / np.pi % 3 // 1 == k) * 1.0 for k in range(3)],
        [pond, lambda at: (1 - pond(at)) * wear(at), lambda at: (1 - pond(at)) * (1 - wear(at))],
        [wear, lambda at: 1 - wear(at)],
    ],
    ids=["three labels", "a pond in two gradients", "two gradients"],
)
def test_layers_that_sum_to_one_still_do(paints):
    _, *maps = carried(painted(PARK, *paints), L_LOT)
    assert np.allclose(np.sum(maps, axis=0), 1, atol=1e-5)


def test_a_turned_copy_gets_the_same_paint():
    example = painted(L_LOT, wood, wear)
    points = spread(L_LOT, 900)
    turned = shapely.get_coordinates(affinity.rotate(shapely.multipoints(points), 40, (0, 0)))
    _, _, new_wear = carried(example, affinity.rotate(L_LOT, 40, (0, 0)), turned)
    assert np.allclose(new_wear, wear(points), atol=1e-4)


@each_shape
def test_moving_turning_and_scaling_a_target_changes_nothing(park, target):
    def moved(shape):
        return affinity.translate(affinity.scale(affinity.rotate(shape, 30, (0, 0)), 3, 3, 1, (0, 0)), 5000, -3000)

    points, *_, before = carried(park, target)
    transfer = transfer_to(park, moved(target), np.radians(30))
    after = read(transfer, shapely.get_coordinates(moved(shapely.multipoints(points))), 3)[2]
    assert np.abs(after - before).max() < 0.02


def test_a_mirrored_alignment_mirrors_the_paint(park):
    points = spread(STRIP)
    plain, mirrored = (Transfer(park, Floor("Target", STRIP), Alignment(0.0, flag)) for flag in (False, True))
    assert np.mean(read(plain, points, 1)[0] == read(mirrored, [180, 0] + points * [-1, 1], 1)[0]) > 0.99


@each_shape
def test_points_carried_forward_stay_in_their_zones(park, target):
    zones = PaintedZones(transfer_to(park, target), {0, 1, 2})
    points = np.random.default_rng(0).uniform((1, 1), (99, 79), (1000, 2))
    places = zones.forward(points)
    assert shapely.contains_xy(target, *places.T).all()
    assert len(np.unique(zones.on_example(points))) == 3  # the gradient makes no zone
    assert np.mean(zones.on_example(points) == zones.on_target(places)) > 0.98


@pytest.mark.parametrize("seed", range(8))
def test_a_large_region_survives_between_random_outlines(seed):
    rng = np.random.default_rng(seed)

    def outline():
        count = rng.integers(5, 14)
        angles = (np.arange(count) + rng.uniform(0, 0.8, count)) * 2 * np.pi / count
        corners = rng.uniform(25, 60, (count, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
        return shapely.Polygon(corners * [rng.uniform(1, 2.5), 1])

    source = outline()
    _, new = carried(painted(source, lambda at: disc(at, 0, 0, 12)), outline())
    assert 0.6 < new.mean() / (np.pi * 12**2 / source.area) < 1.6


@pytest.mark.parametrize(
    "shape",
    [
        shapely.box(0, 0, 2000, 1),
        shapely.Point(0, 0).buffer(50) - shapely.Point(0, 0).buffer(49.5),
        shapely.LineString([(t * np.cos(t), t * np.sin(t)) for t in np.linspace(3, 30, 200)]).buffer(1),
        shapely.box(0, 0, 100, 100) - shapely.multipoints(spread(PARK, 60)).buffer(2),
    ],
    ids=["ribbon", "ring", "spiral", "sieve"],
)
def test_extreme_outlines_give_values_in_range_both_ways(park, shape):
    _, *maps = carried(park, shape, triangulated(shape)[0])
    assert all(0 <= values.min() <= values.max() <= 1 + 1e-6 for values in maps) and np.ptp(maps[2]) > 0.5
    _, back = carried(painted(shape, lambda at: (at[:, 0] > shape.centroid.x) * 1.0), PARK)
    assert 0.2 < back.mean() < 0.8


def test_soft_mode_averages_gradients_and_picks_the_winning_label(park):
    points = spread(STRIP)
    _, new_wood, new_wear = read(SoftTransfer(park.paint, Floor("Target", STRIP), Alignment()), points, 3)
    assert set(new_wood) == {0, 1} and points[new_wood > 0, 0].max() < 90
    assert np.corrcoef(new_wear, points[:, 1])[0, 1] > 0.9 and 0.01 < new_wear.min() < new_wear.max() < 0.99
