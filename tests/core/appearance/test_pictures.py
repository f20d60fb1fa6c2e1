import numpy as np
import pytest

from likewise.core.appearance import camera
from likewise.core.appearance.camera import Camera
from likewise.core.appearance.picture import SIDE, on_white, picture_from_bytes, picture_of, picture_to_bytes
from likewise.core.appearance.shaded_mesh import ShadedItem, interpolated
from likewise.core.errors import LikewiseError
from likewise.core.geometry.locator import barycentric
from likewise.core.geometry.mesh import Mesh


def soup(seed, count=30):
    corners = np.random.default_rng(seed).normal(size=(3 * count, 3))
    return Mesh(corners, np.arange(3 * count).reshape(-1, 3))


@pytest.mark.parametrize("seed", range(3))
def test_each_pixel_shows_the_nearest_point_on_its_ray(seed, monkeypatch):
    monkeypatch.setattr(camera, "CHUNK", 7)
    mesh = soup(seed)
    view = Camera(mesh, 24, turn=seed)
    found = view.fragments()
    points = view.points(found)
    on_faces = interpolated(mesh.vertices, mesh.triangles[found.triangles], view.weights(found))
    np.testing.assert_allclose(points, on_faces, atol=0.01)
    corners = (mesh.vertices @ view.axes.T)[mesh.triangles]
    for point in points @ view.axes.T:
        weights = barycentric(corners, point[None, :2])
        assert (weights * corners[:, :, 2]).sum(1)[(weights > 1e-4).all(1)].max(initial=-9) < point[2] + 0.01


def test_a_picture_is_upright_framed_and_stored_exactly():
    spire = Mesh(np.array([(-1.0, 0, 0), (1, 0, 0), (0, 0, 3), (90, 90, 90)]), np.array([(0, 1, 2)]))
    picture = picture_of(ShadedItem.bare(spire), Camera(spire, 2 * SIDE))
    widths = (picture[..., 3] > 0).sum(1)
    assert widths[0] == widths[-1] == 0 < widths[20] < widths[170] and (on_white(picture)[0] == 255).all()
    assert np.array_equal(picture_from_bytes(picture_to_bytes(picture)), picture)
    with pytest.raises(LikewiseError, match="Rebuild"):
        picture_from_bytes(picture_to_bytes(picture)[:-9])
