import numpy as np
import pytest

from likewise.core.library import library, tags
from likewise.core.library.assets import OBJECT, Asset, Pool
from likewise.core.library.index import AssetRow, FileRow, opened, record, recorded_files
from likewise.core.library.organise import organise
from likewise.core.library.proxy_mesh import MOST_TRIANGLES, ProxyMesh, proxy_mesh
from likewise.core.library.search import nearest_first, representatives, vector_distances
from likewise.core.library.stand_ins import StandIns, words
from likewise.core.library.thumbnails import thumbnail_of
from likewise.core.library.walk import catalog_of, walk
from likewise.core.steps import finish
from likewise.core.style.description import SUMMARY_LENGTH
from likewise.core.style.distance import MOST_EXPLAINED
from likewise.core.style.model import StyleModel


def asset(name, size=(1, 1, 1)):
    return Asset(name, OBJECT, name, size)


def styles(count, each, seed=0):
    """A pool whose asset `n` has style `n % count`."""
    rng = np.random.default_rng(seed)
    vectors = np.tile(rng.normal(size=(count, 64)), (each, 1)) + 0.5 * rng.normal(size=(count * each, 64))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return Pool([asset(str(n)) for n in range(len(vectors))], vectors.astype(np.float32))


def test_the_shortlist_folds_twins_but_not_other_sizes():
    pool = styles(5, 4)
    twins = Pool(
        [asset("twin", (1.1, 1.1, 1.1)), asset("giant", (3, 3, 3)), asset("tall", (1, 1, 1.2))], pool.vectors[[5] * 3]
    )
    both = Pool.joined([pool, twins])
    matches = [match for _, match in nearest_first(both, vector_distances(both.vectors, pool.vectors[:1])[:, 0], 6)]
    assert {match.name for match in matches} == {"0", "5", "10", "15", "giant", "tall"}
    assert [twin.name for match in matches for twin in match.duplicates] == ["twin"]


def test_representatives_cover_every_style():
    assert {int(each.name) % 4 for each in representatives(styles(4, 10), 4).assets} == {0, 1, 2, 3}


def test_clusters_and_map_neighbours_follow_style():
    chart, truth = finish(organise(styles(8, 60))), np.arange(480) % 8
    assert len(set(zip(chart.clusters, truth, strict=True))) == chart.clusters.max() + 1 == 8
    apart = np.linalg.norm(chart.positions[:, None] - chart.positions, axis=2) + np.eye(480)
    assert (truth[apart.argmin(1)] == truth).all()


def test_a_tag_is_withheld_between_two_styles_and_far_from_all():
    vectors = np.array([(0.9, 0.1, 0.42), (0.1, 0.9, 0.42), (0.7, 0.7, 0), (0.3, 0, 0.95)])
    proposed = tags.propose(vectors, np.eye(3)[:2], [["gothic", "stone"], ["modern"]])
    assert proposed == [["gothic", "stone"], ["modern"], [], []]


def test_three_examples_tag_a_style():
    vectors = styles(5, 20).vectors
    proposed = tags.propose(vectors[15:], vectors[:15], [[str(n % 5)] for n in range(15)])
    assert proposed == [[str(n % 5)] for n in range(85)]


def test_the_kind_is_told_by_name_and_else_by_size():
    sizes = {"oak_lamp": (0.3, 0.3, 0.5), "SteelLamps02": (0.2, 0.2, 0.6), "floor lamp": (0.4, 0.4, 1.7)}
    sizes |= {"oak vase": (0.3, 0.3, 0.5), "oak bed": (2, 1.6, 0.6), "oak table": (1, 2, 0.8)}
    stand_ins = StandIns([asset(*pair) for pair in sizes.items()])
    assert stand_ins.like(asset("Oak Lamp.003", (0.25, 0.25, 0.5))) == [0, 1]
    assert stand_ins.like(asset("Cube.009", (1.5, 2.1, 0.5))) == [4]
    assert words("椅子_A") == {"椅子"}


def test_a_dense_mesh_gets_a_light_sketch_with_the_same_picture():
    u, v = np.meshgrid(*[np.linspace(0, 2 * np.pi, 200)] * 2)
    vertices = np.stack([(2 + np.cos(v)) * np.cos(u), (2 + np.cos(v)) * np.sin(u), np.sin(v)], -1).reshape(-1, 3) + 500
    first = np.arange(200**2).reshape(200, 200)[:-1, :-1].reshape(-1, 1)
    dense = ProxyMesh(vertices, (first + np.array([0, 1, 201, 0, 201, 200])).reshape(-1, 3))
    light = ProxyMesh.from_bytes(proxy_mesh(*dense).to_bytes())
    assert MOST_TRIANGLES / 4 < len(light.triangles) <= MOST_TRIANGLES
    assert (
        np.abs(thumbnail_of(light, 64) - thumbnail_of(dense, 64)).mean() < 0.02 < thumbnail_of(dense, 64)[..., 3].mean()
    )


def test_every_element_of_an_explanation_has_a_colour_of_its_own():
    corners = np.array([(-1, 0, 0), (1, 0, 0), (1, 0, 1), (-1, 0, 1)], float)
    wall = ProxyMesh(corners, np.array([(0, 1, 2), (0, 2, 3)]))
    samples = np.linspace((-1, 0, 0.5), (1, 0, 0.5), MOST_EXPLAINED + 1)
    pixels = thumbnail_of(wall, 64, list(samples[1:, None]), samples).reshape(-1, 4)
    _, counts = np.unique(pixels[pixels[:, 3] == 1].round(3), axis=0, return_counts=True)
    assert (counts > 50).sum() == MOST_EXPLAINED + 1  # and the clay


def test_a_scan_passes_over_hidden_files_and_survives_a_loop(tmp_path):
    for name in ("a.GLB", "a.blend1", "._a.glb", ".git/b.obj", "sub/c.stl"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    assert set(finish(walk(tmp_path)).stamps) == {"a.GLB", "sub/c.stl"}


def test_catalogs_are_read_as_windows_saves_them(tmp_path):
    (tmp_path / "blender_assets.cats.txt").write_text("id:Möbel/Stühle:x\r\n", "utf-8-sig")
    (tmp_path / "inner").mkdir()
    catalogs = finish(walk(tmp_path / "inner")).catalogs
    assert [catalog_of("sub/a.blend", uuid, catalogs) for uuid in ("id", "other")] == ["Möbel/Stühle", "sub"]


@pytest.fixture
def filled(tmp_path):
    held = library.Library.at(tmp_path, tmp_path / "data")
    with opened(held.index, write=True) as database:
        database.execute("INSERT INTO shapes VALUES ('d', x'', x'')")
        database.execute("INSERT INTO summaries VALUES ('d', ?)", [np.ones(SUMMARY_LENGTH, "<f4").tobytes()])
    record(
        held.index, FileRow("a.obj", "", "", "{}", ""), [AssetRow("a.obj", "a", "FILE", "d", 1, 1, 1, 1, "", "", "{}")]
    )
    return held


def test_cached_vectors_follow_the_model_and_survive_damage(filled, monkeypatch):
    monkeypatch.setattr(library, "WORTH_CACHING", 1)
    model = StyleModel.bundled()
    other = StyleModel(**vars(model) | {"projection": -model.projection})
    vectors = filled.pool(model).vectors
    assert np.allclose(filled.pool(model).vectors, vectors) and np.allclose(filled.pool(other).vectors, -vectors)
    for damage in (b"", b"noise", filled.index.with_suffix(".vectors").read_bytes()[:-100]):
        filled.index.with_suffix(".vectors").write_bytes(damage)
        assert np.allclose(filled.pool(other).vectors, -vectors)


def test_an_index_of_older_descriptions_reads_as_empty_and_a_newer_one_is_refused(filled):
    with opened(filled.index, write=True) as database:
        database.execute("UPDATE described_by SET version = version - 1")
    assert recorded_files(filled.index) == {} and not filled.pool(StyleModel.bundled()).assets
    with opened(filled.index, write=True) as database:
        database.execute("UPDATE described_by SET version = version + 1")
    with pytest.raises(ValueError, match="newer Likewise"):
        recorded_files(filled.index)
