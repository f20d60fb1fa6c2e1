import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import bpy
import numpy as np
import pytest
from helpers.libraries import add_chair, add_table, save

import likewise
from likewise.addon.library import workers
from likewise.addon.library.folders import library_at
from likewise.addon.library.indexing import update
from likewise.addon.operators import style_command
from likewise.core.library.index import recorded_files
from likewise.core.steps import finish
from likewise.core.style.model import StyleModel
from tools.fixtures.scenes import add_box, add_object


def assets_of(folder):
    return {asset.name: asset for asset in library_at(folder).pool(StyleModel.bundled()).assets}


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in folder.rglob("*")}


def write_tables(folder, count):
    for number in range(count):
        add_table("Table", (1 + number / 10, 0.6, 0.7))
        save(folder / f"table {number:02}.stl")


@pytest.fixture
def started(monkeypatch):
    """Every worker process that the test starts."""
    processes, start = [], subprocess.Popen

    def watched(*args, **options):
        processes.append(start(*args, **options))
        return processes[-1]

    monkeypatch.setattr(workers.subprocess, "Popen", watched)
    return processes


def test_every_format_gives_the_same_upright_chair(library):
    likewise.index_library(library)
    chairs = [asset for asset in assets_of(library).values() if asset.catalog == "chairs"]
    assert len(chairs) == 7
    np.testing.assert_allclose([chair.size for chair in chairs], [(0.4, 0.5, 0.9)] * 7, atol=1e-3)


def test_hierarchies_and_collections_are_one_asset_of_real_size(library):
    likewise.index_library(library)
    assets = assets_of(library)
    assert {name for name, asset in assets.items() if asset.path.endswith("kit.blend")} == {"Table", "Lamp", "Shelf"}
    sizes = {"Table": (1, 0.6, 0.5), "Lamp": (0.4, 0.4, 1.5), "Shelf": (0.8, 0.3, 1.8), "bollard": (0.3, 0.3, 1)}
    for name, size in sizes.items():
        np.testing.assert_allclose(assets[name].size, size, atol=1e-3)
    assert (assets["Lamp"].catalog, assets["Lamp"].tags) == ("Lighting/Lamps", ("Tall",))


def test_a_copy_of_a_shared_library_is_indexed_without_opening_a_file(library, tmp_path, started):
    copy = shutil.copytree(library, tmp_path / "copy", copy_function=shutil.copyfile)  # with new dates
    before = snapshot(copy)
    first, second = likewise.index_library(copy), likewise.index_library(copy)
    assert len(first.indexed) == len(second.unchanged) == 11 and second.indexed == [] and second.assets == 21
    assert started == [] and snapshot(copy) == before


def test_only_what_changed_is_read_again(library, tmp_path):
    copy = shutil.copytree(library, tmp_path / "copy")
    likewise.index_library(copy)
    (copy / "bench.stl").unlink()
    add_chair("Seat").data.vertices[0].co.z = -1
    save(tmp_path / "chair gltf.gltf")
    shutil.copyfile(tmp_path / "chair gltf.bin", copy / "chairs" / "chair gltf.bin")  # the .gltf itself is unchanged
    result = likewise.index_library(copy)
    assert [Path(path).name for path in result.indexed + result.removed] == ["chair gltf.gltf", "bench.stl"]
    assert assets_of(copy)["chair gltf"].size[2] == pytest.approx(1.9) and "bench" not in assets_of(copy)


def test_bad_files_are_named_once_and_no_script_runs(tmp_path, started):
    folder, evidence = tmp_path / "library", tmp_path / "ran"
    code = f"open({str(evidence)!r}, 'w').close()"
    script = bpy.data.texts.new("start.py")
    script.write(code)
    script.use_module = True
    add_chair("Seat").driver_add("location", 0).driver.expression = f"{code} or 0"
    save(folder / "scripted.blend")
    evidence.unlink(missing_ok=True)
    bpy.data.materials.new("Only a material").asset_mark()
    save(folder / "materials.blend")
    bad = [f"bad{suffix}" for suffix in (".blend", ".fbx", ".glb", ".obj", ".ply", ".stl")]
    for name in bad:
        (folder / name).write_bytes(b"not a mesh")
    before = snapshot(folder)
    for _ in range(2):
        result = likewise.index_library(folder, workers=1)
        assert [Path(path).name for path, _ in result.failed] == bad
        assert all(reason and "Traceback" not in reason for _, reason in result.failed)
    assert list(assets_of(folder)) == ["scripted"] and not evidence.exists()
    assert len(started) == 1 and snapshot(folder) == before


def test_cancelling_leaves_no_worker_and_loses_no_work(tmp_path, started):
    write_tables(tmp_path / "library", 7)
    library = library_at(tmp_path / "library")
    job = update(library, finish(library.changes()))
    next(progress for progress in job if progress.share > 0.2)
    job.close()
    kept = len(recorded_files(library.index))
    assert kept > 0 and all(process.poll() is not None for process in started)
    result = likewise.index_library(library.root)
    assert (len(result.unchanged), len(result.indexed), result.assets) == (kept, 7 - kept, 7)


def test_workers_share_one_large_file(tmp_path, started):
    mesh = add_chair("Unmarked").data
    for number in range(200):
        add_object(f"Chair {number}", mesh, (number, 0, 0)).asset_mark()
    result = likewise.index_library(save(tmp_path / "library" / "all.blend").parent, workers=2)
    assert (result.assets, len(started)) == (200, 2) and all(process.poll() is not None for process in started)


def test_a_killed_worker_is_replaced(tmp_path, started):
    write_tables(tmp_path / "library", 7)
    library = library_at(tmp_path / "library")
    job = update(library, finish(library.changes()))
    next(progress for progress in job if progress.share > 0)
    started[0].kill()
    result = finish(job)
    assert (result.assets, result.failed) == (7, [])


def test_two_blenders_index_at_once_and_one_is_killed(tmp_path):
    write_tables(tmp_path / "library", 7)
    library = library_at(tmp_path / "library")
    code = "import sys, likewise; likewise.index_library(sys.argv[1], workers=1)"
    other = subprocess.Popen([sys.executable, "-c", code, library.root], env=os.environ | {"TMPDIR": str(tmp_path)})
    try:
        job = update(library, finish(library.changes()))
        while not recorded_files(library.index) and other.poll() is None:
            time.sleep(0.01)
        next(job)
    finally:
        other.kill()
        other.wait()
    assert finish(job).assets == 7
    with closing(sqlite3.connect(library.index)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    assert len(likewise.rank_by_style(add_chair("Seat"), library.root, fold=False)) == 7


def test_a_damaged_index_gets_a_message_and_can_be_rebuilt(tmp_path):
    write_tables(tmp_path / "library", 1)
    library = library_at(tmp_path / "library")
    library.index.parent.mkdir(parents=True)
    library.index.write_bytes(b"noise" * 1000)
    library.shared_index.write_bytes(b"noise" * 1000)
    with pytest.raises(likewise.LikewiseError, match=r"damaged.*Rebuild"):
        likewise.rank_by_style(add_box("Box", (0, 0, 0), (1, 1, 1)), library.root)
    assert likewise.index_library(library.root, rebuild=True).assets == 1


def test_bad_arguments_get_messages(tmp_path):
    with pytest.raises(likewise.LikewiseError, match="not a folder"):
        likewise.index_library(tmp_path / "nowhere")
    with pytest.raises(likewise.LikewiseError, match="at least one worker"):
        likewise.index_library(tmp_path, workers=0)
    assert likewise.index_library(tmp_path).assets == 0


def test_the_headless_command(library, capsys):
    assert style_command.main([str(library), "--workers", "1"]) == 0
    assert style_command.main([str(library / "nowhere")]) == 2
    printed = capsys.readouterr()
    assert "21 assets: 11 files indexed" in printed.out and "not a folder" in printed.err


def test_enabling_the_addon_scans_and_writes_nothing(asset_library):
    likewise.unregister()
    likewise.register()
    assert not Path(os.environ["LIKEWISE_DATA"]).exists()
