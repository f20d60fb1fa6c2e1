"""Libraries on drives that are slow, barred, full or away, and files that arrive late or move."""

import errno
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import bpy
import pytest
from helpers.editing import RELEASED
from helpers.inspection import size
from helpers.libraries import add_chair, save

import likewise
from likewise.addon.library import workers
from likewise.addon.library.folders import library_at, user_data
from likewise.addon.style import background
from likewise.core.library import index
from likewise.core.library.database import is_locked
from likewise.core.style.model import StyleModel
from tools.fixtures.scenes import add_box, add_object

# Written by the first release. The tag's folder was renamed afterwards, and the pages were made smaller.
VERSION_1 = RELEASED / "library-1"


def write_wedge(path, height=1.0, head=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{head}v 0 0 0\nv 1 0 0\nv 0 {height} 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
    return path


def ranked(folder, **filters):
    query = bpy.data.objects.get("Query") or add_box("Query", (9, 9, 0), (2, 1, 1))
    return likewise.rank_by_style(query, folder, fold=False, **filters)


def names(matches):
    return sorted(match.name for match in matches)


def refusing(original, refused, number=errno.EACCES):
    """The tests may run as root, whom no permission bars."""

    def call(path, *arguments, **options):
        if Path(path) == refused:
            raise OSError(number, os.strerror(number))
        return original(path, *arguments, **options)

    return call


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "library").mkdir()
    return tmp_path / "library"


def test_links_that_lead_round_nowhere_or_outside_stop_nothing(folder):
    write_wedge(folder / "wedge.obj")
    write_wedge(folder.parent / "neighbour" / "foreign.obj")
    for name, target in {"itself": "itself", "a.obj": "b", "b": "a.obj", "up": "..", "lost.glb": "nowhere"}.items():
        (folder / name).symlink_to(target)
    result = likewise.index_library(folder)
    assert names(ranked(folder)) == ["wedge"]
    assert [Path(path).name for path, _ in result.failed] == ["a.obj", "b", "itself", "lost.glb"]
    with pytest.raises(likewise.LikewiseError, match="not a folder"):
        likewise.index_library(folder / "itself")


@pytest.mark.parametrize("barred", ["", "lamps"])
def test_a_barred_folder_is_named_and_keeps_its_assets(folder, monkeypatch, barred):
    write_wedge(folder / "lamps" / "wedge.obj")
    likewise.index_library(folder)
    monkeypatch.setattr(os, "scandir", refusing(os.scandir, folder / barred))
    result = likewise.index_library(folder)
    assert (result.assets, result.removed, [Path(path) for path, _ in result.failed]) == (1, [], [folder / barred])


@pytest.mark.parametrize("mount", ["", "share"])
def test_a_drive_that_was_not_mounted_is_not_read_again(folder, tmp_path, mount):
    write_wedge(folder / "share" / "wedge.obj")
    likewise.index_library(folder)
    (folder / mount).rename(tmp_path / "away")
    (folder / mount).mkdir()
    assert "not mounted" in likewise.index_library(folder).notes[0] and ranked(folder) == []
    (tmp_path / "away").replace(folder / mount)
    result = likewise.index_library(folder)
    assert (result.indexed, len(result.unchanged), names(ranked(folder))) == ([], 1, ["wedge"])


def test_a_file_that_stays_away_is_forgotten(folder, monkeypatch):
    wedge = write_wedge(folder / "wedge.obj")
    likewise.index_library(folder)
    wedge.unlink()
    monkeypatch.setattr(index, "KEPT_SECONDS", -1)
    likewise.index_library(folder)
    with index.opened(library_at(folder).index) as database:
        assert not any(
            database.execute(f"SELECT * FROM {table}").fetchall() for table in (*index.TABLES, "away", "pictures")
        )


def test_files_that_arrive_late_or_in_halves_are_ranked_once_whole(folder, tmp_path):
    add_chair("Seat").asset_mark()
    save(folder / "part.blend")
    with bpy.data.libraries.load(str(folder / "part.blend"), link=True) as (_, taken):
        taken.meshes = ["Seat"]
    add_object("Linked", taken.meshes[0]).asset_mark()
    save(folder / "linking.blend")
    for name in ("separate.gltf", "hollow.glb"):
        add_chair("Seat")
        save(folder / name)
    late = [(folder / name).rename(tmp_path / name) for name in ("separate.bin", "part.blend")]
    hollow = folder / "hollow.glb"  # as a copy that reserves the room first, and keeps the date
    whole, date = hollow.read_bytes(), hollow.stat().st_mtime_ns
    hollow.write_bytes(bytes(len(whole)))
    os.utime(hollow, ns=(date, date))
    assert ranked(folder) == []
    for path in late:
        path.rename(folder / path.name)
    hollow.write_bytes(whole)
    os.utime(hollow, ns=(date, date))
    assert names(ranked(folder)) == ["Linked", "Seat", "hollow", "separate"]


def test_materials_that_arrive_late_come_with_the_next_swap(folder):
    write_wedge(folder / "wedge.obj", head="mtllib paints.mtl\nusemtl Red\n")
    likewise.add_asset(ranked(folder)[0])
    (folder / "paints.mtl").write_text("newmtl Red\nKd 1 0 0\n")
    material = likewise.add_asset(ranked(folder)[0]).data.materials[0]
    assert material.diffuse_color[:3] == pytest.approx((1, 0, 0))


@pytest.mark.parametrize("actions", ["edit look move", "move look edit", "edit move", "edit look rename look edit"])
def test_a_tag_outlasts_edits_and_moves_and_can_then_be_removed(folder, actions):
    file = write_wedge(folder / "wedge.obj")
    likewise.tag_assets(ranked(folder)[0], "deco")
    for step, action in enumerate(actions.split()):
        if action == "edit":
            write_wedge(file, 2.25 + step)
        elif action == "move":
            file = file.parent.rename(folder.with_name("moved")) / file.name
        elif action == "rename":
            file = file.rename(file.with_stem("ramp"))
        else:
            likewise.index_library(file.parent)
    (match,) = ranked(file.parent, tag="deco")
    likewise.tag_assets(match, "deco", remove=True)
    likewise.index_library(file.parent, rebuild=True)
    assert ranked(file.parent, tag="deco") == []


def test_a_tag_does_not_pass_to_a_namesake_in_another_library(folder, tmp_path):
    write_wedge(folder / "wedge.obj")
    likewise.tag_assets(ranked(folder)[0], "deco")
    assert ranked(write_wedge(tmp_path / "other" / "wedge.obj", 3).parent, tag="deco") == []
    assert names(ranked(folder, tag="deco")) == ["wedge"]


def test_the_index_and_the_tags_of_version_1_serve_on(folder, tmp_path):
    library = library_at(folder)
    library.index.parent.mkdir(parents=True)
    for name, place in {"likewise-index.sqlite": library.index, "personal.sqlite": user_data().path}.items():
        shutil.copyfile(VERSION_1 / name, place)
    assert [asset.name for asset in library.pool(StyleModel.bundled()).assets] == ["wedge"]
    shutil.copy(VERSION_1 / "wedge.obj", folder)
    assert names(ranked(folder, tag="deco")) == ["wedge"]
    with closing(sqlite3.connect(library.index)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (index.FORMAT.version,)


def test_a_shared_index_of_version_1_is_used_and_not_changed(tmp_path):
    folder = shutil.copytree(VERSION_1, tmp_path / "shared")
    assert likewise.index_library(folder).assets == 1 and ranked(folder)[0].asset.appearance
    assert (folder / "likewise-index.sqlite").read_bytes() == (VERSION_1 / "likewise-index.sqlite").read_bytes()


def test_a_slow_share_is_walked_in_steps_and_not_at_all_for_a_ranking(library, monkeypatch):
    likewise.index_library(library)
    looks = []

    def counted(original):
        def call(path, *arguments, **options):
            looks.extend([path] * Path(path).is_relative_to(library))
            return original(path, *arguments, **options)

        return call

    found, most = library_at(library), 0
    for name in ("scandir", "stat"):
        monkeypatch.setattr(os, name, counted(getattr(os, name)))
    assert "Lighting/Lamps" in {asset.catalog for asset in found.pool(StyleModel.bundled()).assets} and not looks
    for _ in background.indexing([found]):
        most = max(most, len(looks))
        looks.clear()
    assert 0 < most <= 2


def test_a_data_folder_that_cannot_be_written_gets_a_message(folder, tmp_path, monkeypatch):
    write_wedge(folder / "wedge.obj")
    monkeypatch.setenv("LIKEWISE_DATA", str(write_wedge(tmp_path / "a file") / "data"))
    for call in (likewise.index_library, ranked, lambda place: likewise.index_library(place, rebuild=True)):
        with pytest.raises(likewise.LikewiseError, match="permissions"):
            call(folder)
    with pytest.raises(RuntimeError, match="cannot be made"):
        bpy.ops.likewise.open_data_folder()


def test_a_full_drive_gets_a_message_and_keeps_no_draft(folder, monkeypatch):
    def full(*_arguments, **_options):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_wedge(folder / "wedge.obj")
    with monkeypatch.context() as patch, pytest.raises(likewise.LikewiseError, match="temporary files"):
        patch.setattr(workers.tempfile, "mkdtemp", full)
        likewise.index_library(folder)
    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(likewise.LikewiseError, match="cannot be written"):
        likewise.index_library(folder, share=True)
    assert [path.name for path in folder.iterdir()] == ["wedge.obj"]


def test_a_worker_can_tell_that_its_blender_has_died(tmp_path):
    code = "import sys, likewise.core.library.database as d\nwith d.locked(sys.argv[1]): print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code, tmp_path / "lock"], stdin=-1, stdout=-1) as holder:
        holder.stdout.readline()
        assert is_locked(tmp_path / "lock")
        holder.kill()
    assert not is_locked(tmp_path / "lock")


def test_a_file_without_a_unit_system_ignores_its_unit_scale(folder):
    add_chair("Seat").asset_mark()
    units = bpy.context.scene.unit_settings
    units.scale_length, units.system = 0.01, "NONE"
    save(folder / "seat.blend")
    (match,) = ranked(folder)
    assert (match.asset.size[2], size(likewise.add_asset(match))[2]) == pytest.approx((0.9, 0.9), abs=1e-3)
