"""Indexing, ranking and the rest of the Style panel, on a library of .blend and glTF files.

The library has 300 assets for each step of scale. They are furniture made by code or, if $LIKEWISE_MESHES names a
folder of artists' sets as for `train-style`, those meshes and stretched copies of them. The search is timed again on
an index ten times as large, filled with perturbed descriptions beside empty files.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

import bpy
import numpy as np

import likewise

from ..scenes import add_floor, add_mesh, add_object, select
from .report import Report, peak_megabytes

ASSETS = 300
IN_ONE_BLEND = 25
STRETCH = 0.2
ROOM = 12
COPIES = 40

Named = tuple[str, np.ndarray, np.ndarray]


def meshes(seed: int) -> Iterator[Named]:
    """Endless, and all different. Each is about a metre across."""
    from ..train.style.files import load, read_sets
    from ..train.style.sets import FUNCTIONS, FurnitureStyle, make_furniture

    rng, folder = np.random.default_rng(seed), os.environ.get("LIKEWISE_MESHES")
    members = read_sets(Path(folder)) if folder else []
    for round_ in count():
        style = FurnitureStyle.random(rng)
        made = ((job, make_furniture(style, job, rng)) for job in FUNCTIONS)
        read = ((members[row].path.stem, load(members[row].path)) for row in rng.permutation(len(members)))
        for number, (name, (vertices, triangles)) in enumerate(read if members else made):
            vertices = (vertices - vertices.min(0)) / np.ptp(vertices, axis=0).max()
            yield f"{name} {round_}-{number}", vertices * rng.uniform(1 - STRETCH, 1 + STRETCH, 3), triangles


def write_library(folder: Path, size: int) -> None:
    """Half are marked assets in shared .blend files, and half have a glTF file each."""
    source = meshes(0)
    folder.mkdir()
    for start in range(0, size // 2, IN_ONE_BLEND):
        objects = [add_mesh(*named) for named in islice(source, min(IN_ONE_BLEND, size // 2 - start))]
        for obj in objects:
            obj.asset_mark()
        bpy.data.libraries.write(str(folder / f"set {start}.blend"), set(objects))
        bpy.ops.wm.read_homefile(use_empty=True)
    for named in islice(source, size - size // 2):
        obj = add_mesh(*named)
        with contextlib.redirect_stdout(None):
            bpy.ops.export_scene.gltf(filepath=str(folder / f"{named[0]}.glb"))
        bpy.data.batch_remove([obj.data, obj])


def fill_index(real: Path, folder: Path, size: int) -> None:
    from likewise.addon.library.folders import library_at, user_data
    from likewise.core.library.files import stamp
    from likewise.core.library.index import AssetRow, opened

    folder.mkdir()
    rng, library = np.random.default_rng(0), library_at(folder)
    with opened(library_at(real).index) as source, opened(library.index, write=True) as target:
        rows = [AssetRow(*row) for row in source.execute("SELECT * FROM assets")]
        for number in range(size):
            row, key, path = rows[number % len(rows)], f"{number:032}", f"{number // 500}/{number}.glb"
            query = "SELECT summary, description, sketch FROM summaries JOIN shapes USING (digest) WHERE digest = ?"
            summary, *shape = source.execute(query, [row.digest]).fetchone()
            summary = np.frombuffer(summary, "<f4")
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).touch()
            row = row._replace(path=path, digest=key, height=row.height * rng.uniform(0.5, 2))
            perturbed = (summary * rng.normal(1, 0.1, len(summary))).astype("<f4").tobytes()
            target.execute("INSERT INTO files VALUES (?, ?, '', '{}', '')", [path, stamp(folder / path)])
            target.execute(f"INSERT INTO assets VALUES ({','.join('?' * len(row))})", row)
            target.execute("INSERT INTO summaries VALUES (?, ?)", [key, perturbed])
            target.execute("INSERT INTO shapes VALUES (?, ?, ?)", [key, *shape])
    library.pool(user_data().model())  # as indexing does


def time_clicks(folder: str, label: str) -> None:
    """In a new process: what the artist waits for in a window, where the library is checked in the background."""
    from likewise.addon.style.background import panel_ranking
    from likewise.addon.style.shown import shown

    report, settings = Report(), bpy.context.scene.likewise_style
    settings.source, settings.folder = "FOLDER", folder
    with np.load(Path(folder).parent / "queries.npz") as stored:
        queries = [add_mesh("Query", stored[f"v{n}"], stored[f"t{n}"], (5 * n, 0, 0)) for n in range(3)]
    for query in queries:  # so that no earlier run has cached its description
        query.data.vertices[0].co.z += 1e-4 * np.random.default_rng().random()
    for query, click in zip(queries, ("first click", "later click"), strict=False):
        with report.timed(f"{label}, {click}: final order"):
            job = panel_ranking(bpy.context, query, refresh=False)
            with report.timed(f"{label}, {click}: shortlist"):
                next(step for step in job if not shown.is_final)
            for _ in job:
                pass
    with report.timed(f"{label}: rank_by_style(), with the check for changes"):
        likewise.rank_by_style(queries[2], folder)
    report.figure(f"{label}: peak MB, Blender included", peak_megabytes())


def time_panel(report: Report, folder: Path, size: int) -> None:
    from likewise.addon.style import thumbnails
    from likewise.addon.style.shown import shown

    settings = bpy.context.scene.likewise_style
    settings.source, settings.folder = "FOLDER", str(folder)
    add_floor("Floor", [(-2, -2), (40, -2), (40, 2 * COPIES), (-2, 2 * COPIES)])
    room = [add_mesh(*named, (3 * place, 0, 0)) for place, named in enumerate(islice(meshes(2), ROOM))]
    copies = [add_object("Copy", obj.data, (obj.location.x, 2 * row, 0)) for obj in room for row in range(1, COPIES)]
    select(room[0], room)
    jobs = {
        f"rank for a room of {ROOM} new meshes": lambda: bpy.ops.likewise.rank_by_style(use_selection=True),
        "rank for that room again": lambda: bpy.ops.likewise.rank_by_style(use_selection=True),
        f"rank in an open file of {ROOM * COPIES} objects": lambda: likewise.rank_by_style(room[0]),
        "12 thumbnails": lambda: [(thumbnails.icon(m.asset), thumbnails.draw_wanted()) for m in shown.matches],
        "why": bpy.ops.likewise.explain_match,
        "odd one out": lambda: likewise.find_misfits(room),
        f"suggest for {ROOM - 1} pieces": bpy.ops.likewise.suggest_matches,
        f"style map of {size}": bpy.ops.likewise.organise_library,
        "tag 6 assets": lambda: [likewise.tag_assets(m, f"style {n % 2}") for n, m in enumerate(shown.matches[::2])],
        f"propose tags for {size}": bpy.ops.likewise.propose_tags,
        "teach": lambda: likewise.teach_style(room[0], shown.matches[1], shown.matches[0]),
        "add": bpy.ops.likewise.add_asset,
        "swap one": lambda: likewise.swap_asset(room[1], shown.matches[1]),
        f"swap {COPIES - 1}": lambda: likewise.swap_asset(copies[: COPIES - 1], shown.matches[2]),
    }
    for name, job in jobs.items():
        with report.timed(f"library: {name}"):
            job()


def run(report: Report, scale: int) -> None:
    size = ASSETS * scale
    with tempfile.TemporaryDirectory() as scratch:
        folder, filled = Path(scratch, "library"), Path(scratch, "filled")
        write_library(folder, size)
        queries = enumerate(islice(meshes(1), 3))
        arrays: dict[str, Any] = {f"{k}{n}": a for n, q in queries for k, a in zip("vt", q[1:], strict=True)}
        np.savez(Path(scratch, "queries.npz"), **arrays)
        before, start = os.times(), time.perf_counter()
        with report.timed(f"library: index {size} assets with 2 workers"):
            result = likewise.index_library(folder, workers=2)
        report.figure("library: CPU seconds of the workers", sum(os.times()[2:4]) - sum(before[2:4]))
        report.figure("library: assets indexed a minute", 60 * result.assets / (time.perf_counter() - start))
        with report.timed(f"library: check {len(result.indexed)} unchanged files"):
            likewise.index_library(folder)
        fill_index(folder, filled, 10 * size)
        with report.timed(f"library: check {10 * size} unchanged files"):
            likewise.index_library(filled)
        for where, label in ((folder, f"among {size}"), (filled, f"among {10 * size}")):
            subprocess.run([sys.executable, "-m", __name__, str(where), label], check=True)
        time_panel(report, folder, size)


if __name__ == "__main__":
    bpy.ops.wm.read_homefile(use_empty=True)
    likewise.register()
    try:
        time_clicks(*sys.argv[1:])
    finally:
        likewise.unregister()
