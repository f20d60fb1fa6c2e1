from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from likewise.core.style.clean_mesh import centroids, clean_mesh
from likewise.core.style.components import measure_components
from likewise.core.style.description import describe
from likewise.core.style.facets import find_facets
from likewise.core.style.patch_distances import ELEMENTARY, compare
from likewise.core.style.probes import probe
from likewise.core.style.samples import sample
from tools.fixtures.disguises import disguised, subdivided_arrays


def hull(points):
    """Qhull winds its triangles either way, which suits these tests."""
    return np.asarray(points, float), ConvexHull(points).simplices


def box(size=(1, 1, 1), at=(0, 0, 0)):
    return hull((np.indices((2, 2, 2)).reshape(3, -1).T - 0.5) * size + at)


def prism(sides, height=4):
    angles = np.arange(sides) * 2 * np.pi / sides
    return hull([(np.cos(angle), np.sin(angle), z) for angle in angles for z in (0, height)])


def joined(*meshes):
    soup = np.concatenate([vertices[triangles] for vertices, triangles in meshes]).reshape(-1, 3)
    return soup, np.arange(len(soup)).reshape(-1, 3)


def facets_of(arrays):
    mesh = clean_mesh(*arrays)
    return mesh, *find_facets(mesh, sample(mesh))


@pytest.mark.parametrize("seed", range(4))
def test_a_disguised_box_has_six_facets_and_twelve_square_ridges(seed):
    rng = np.random.default_rng(seed)
    mesh, facets, _, creases = facets_of(disguised(subdivided_arrays(box(rng.uniform(0.1, 2, 3))), rng))
    assert list(facets.sides) == [4] * 6
    assert np.degrees(creases.bends) == pytest.approx([90] * 12, abs=0.01)
    assert (np.sum(mesh.normals * centroids(mesh.corners), axis=1) > 0).all()
    assert measure_components(mesh, facets).facet_counts.tolist() == [6]


def test_doubled_faces_count_once():
    vertices, triangles = box()
    assert len(facets_of((vertices, np.r_[triangles, triangles[:, ::-1]]))[3].bends) == 12


def test_a_dent_makes_valleys():
    vertices, triangles = hull([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (0, 0, 1), (0, 0, -2)])
    vertices[4, 2] = -0.5
    assert (facets_of((vertices, triangles))[3].bends < 0).sum() == 4


def test_a_one_sided_strip_has_gentle_creases_however_it_is_wound():
    angles, across = np.meshgrid(np.linspace(0, 2 * np.pi, 41), [-0.2, 0.2], indexing="ij")
    reach = 1 + across * np.cos(angles / 2)
    vertices = np.stack([reach * np.cos(angles), reach * np.sin(angles), across * np.sin(angles / 2)], -1)
    triangles = (2 * np.arange(40)[:, None, None] + [[0, 1, 2], [1, 3, 2]]).reshape(-1, 3)
    creases = facets_of(disguised((vertices.reshape(-1, 3), triangles), np.random.default_rng(0)))[3]
    assert 0 < np.abs(creases.bends).max() < np.radians(30)


def test_what_is_shut_inside_is_hardly_sampled():
    mesh = clean_mesh(*joined(box(), box((0.6, 0.6, 0.6))))
    points = sample(mesh).visible(1000).points * mesh.radius
    assert np.mean(np.abs(points).max(axis=1) < 0.4) < 0.03


def test_diameter_is_the_thickness_of_a_slab():
    mesh = clean_mesh(*box((2, 2, 0.1)))
    assert np.median(probe(sample(mesh)).diameters) * mesh.radius == pytest.approx(0.1, rel=0.01)


def test_a_cylinder_curves_one_way():
    probes = probe(sample(clean_mesh(*prism(96))))
    high, low = np.median(probes.curvatures[1, np.abs(probes.normals[:, 2]) < 0.1], axis=0)
    assert high > 0.1 and abs(low) < 0.01


def test_segments_of_a_smooth_surface_matter_less_than_facets_that_show():
    six, many, more = (describe(*prism(sides)).summary for sides in (6, 32, 64))
    assert np.linalg.norm(many - more) < 0.6 * np.linalg.norm(many - six)


def test_every_scale_covers_the_surface_once(described):
    for description in described.values():
        assert (description.patches.members.sum(axis=0) == 3).all()
        assert description.patches.areas.sum() == pytest.approx(3)


def test_legs_are_cut_from_the_top():
    table = describe(*joined(box((2, 2, 0.2), (0, 0, 1.1)), *(box((0.3, 0.3, 2), (x, 0, 0)) for x in (-0.8, 0.8))))
    on_leg = table.points[:, 2] < 1 - 1e-2
    purity = [max(share := on_leg[table.cells == cell].mean(), 1 - share) for cell in np.unique(table.cells)]
    assert np.mean(purity) > 0.97


@pytest.mark.parametrize("axes", [(1, 0, 2), (0, 1, 2)])
@pytest.mark.parametrize("signs", [(1, -1, 1), (-1, 1, 1), (-1, -1, 1)])
def test_alignment_undoes_turns_and_mirrors(described, axes, signs):
    a = described["turned", "chair"].patches
    grid = np.zeros((len(a.areas), 6, 6, 6))
    grid[:, 0, 1, 2] = grid[:, 0, 3, 2] = grid[:, 2, 3, 5] = 255  # a shape with no symmetry

    def views(solid):
        return np.stack([solid.max(axis=axis) for axis in (1, 2, 3)], axis=1).astype(np.uint8)

    def moved(stored):
        result = stored.copy()
        result[..., :6] = (stored[..., :6].reshape(len(stored), -1, 3)[..., axes] * signs).reshape(len(stored), -1, 6)
        return result

    flipped = grid.transpose(0, *np.add(axes, 1))[:, :: signs[0], :: signs[1]]
    b = replace(a, silhouettes=views(flipped), sizes=a.sizes[:, axes], points=moved(a.points), curves=moved(a.curves))
    rows = np.arange(len(a.areas))
    elementary, _ = compare(replace(a, silhouettes=views(grid)), b, rows, rows)
    assert elementary.shape[1] == len(ELEMENTARY)
    assert elementary.max() < 0.03
