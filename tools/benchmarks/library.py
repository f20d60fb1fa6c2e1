"""Indexing, ranking and the rest of the Style panel, on a library of .blend and glTF files.

The library has 300 assets for each step of scale. They are furniture made by code or, if $LIKEWISE_MESHES names a
folder of artists' sets as for `train-style`, those meshes and stretched copies of them. The search is timed again on
an index ten times as large, filled with perturbed descriptions beside empty files. If $LIKEWISE_TEST_MODEL
names a folder with the image model, that is installed first.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import bpy
import numpy as np

import likewise
from likewise.core.library.assets import Filter

from ..fixtures.scenes import add_floor, add_mesh, add_object, select
from .report import Report, peak_megabytes

ASSETS = 300
ROOM = 12
COPIES = 40
MODEL_VARIABLE = "LIKEWISE_TEST_MODEL"


def time_clicks(folder: str, label: str) -> None:
    """In a new process: what the artist waits for in a window, where the library is checked in the background."""
    from likewise.addon.style import matching, panel

    report, settings = Report(), bpy.context.scene.likewise_style
    settings.source, settings.folder = "FOLDER", folder
    with np.load(Path(folder).parent / "queries.npz") as stored:
        queries = [add_mesh("Query", stored[f"v{n}"], stored[f"t{n}"], (5 * n, 0, 0)) for n in range(3)]
    for query in queries:  # so that no earlier run has cached its description
        query.data.materials.append(bpy.data.materials.new("Paint"))
        query.active_material.diffuse_color = (0.4, 0.2, 0.1, 1)
        query.data.vertices[0].co.z += 1e-4 * np.random.default_rng().random()
    for query, click in zip(queries, ("first click", "later click"), strict=False):
        with report.timed(f"{label}, {click}: final order"):
            early: list[matching.Ranking] = []
            scope = replace(panel.panel_scope(bpy.context.scene), refresh=False, waits=False)
            job = matching.ranking(bpy.context, query, scope, Filter(), settings.limit, preview=early.append)
            with report.timed(f"{label}, {click}: shortlist"):
                next(step for step in job if early)
            for _ in job:
                pass
    with report.timed(f"{label}: rank_by_style(), with the check for changes"):
        likewise.rank_by_style(queries[2], folder)
    with report.timed(f"{label}: rank_by_style() again"):
        likewise.rank_by_style(queries[2], folder)
    if os.environ.get(MODEL_VARIABLE):
        with report.timed(f"{label}: find_assets()"):
            likewise.find_assets("gothic bed", folder)
    report.figure(f"{label}: peak MB, Blender included", peak_megabytes())


def time_panel(report: Report, folder: Path, size: int) -> None:
    from likewise.addon.style import thumbnails
    from likewise.addon.style.shown import shown

    from ..fixtures.libraries import endless_meshes

    settings = bpy.context.scene.likewise_style
    settings.source, settings.folder = "FOLDER", str(folder)
    add_floor("Floor", [(-2, -2), (40, -2), (40, 2 * COPIES), (-2, 2 * COPIES)])
    room = [add_mesh(*named, (3 * place, 0, 0)) for place, named in enumerate(islice(endless_meshes(2), ROOM))]
    copies = [add_object("Copy", obj.data, (obj.location.x, 2 * row, 0)) for obj in room for row in range(1, COPIES)]
    select(room[0], room)
    jobs = {
        f"rank for a room of {ROOM} new meshes": lambda: bpy.ops.likewise.rank_by_style(use_selection=True),
        "rank for that room again": lambda: bpy.ops.likewise.rank_by_style(use_selection=True),
        f"rank in an open file of {ROOM * COPIES} objects": lambda: likewise.rank_by_style(room[0]),
        "12 thumbnails": lambda: [(thumbnails.icon(m.asset), thumbnails.draw_wanted()) for m in shown.matches],
        "why": bpy.ops.likewise.explain_match,
        "odd one out": lambda: likewise.find_misfits(room),
        f"suggest for {ROOM - 1} items": bpy.ops.likewise.suggest_matches,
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
    # Not at the top, where it would spare the first click of `time_clicks` its imports.
    from ..fixtures.libraries import endless_meshes, fill_index, write_large_library

    size = ASSETS * scale
    if os.environ.get(MODEL_VARIABLE):
        likewise.install_image_model(os.environ[MODEL_VARIABLE])
    with tempfile.TemporaryDirectory() as scratch:
        folder, filled = Path(scratch, "library"), Path(scratch, "filled")
        write_large_library(folder, size)
        queries = enumerate(islice(endless_meshes(1), 3))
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
