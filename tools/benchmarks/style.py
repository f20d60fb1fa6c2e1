"""Describing meshes and comparing them, beside the D2 shape distribution."""

import numpy as np

from likewise.core.style.description import Description, describe
from likewise.core.style.distance import distance_matrix, explain
from likewise.core.style.learning import personalise
from likewise.core.style.model import StyleModel

from ..fixtures.disguises import subdivided_arrays
from ..fixtures.furniture_sets import FUNCTIONS, FurnitureStyle, MeshArrays, make_furniture
from ..fixtures.shape_distribution import shape_distribution
from .report import Report


def carved_ring(side: int) -> MeshArrays:
    """A rippled torus of 2 * side**2 triangles, hardly any two of them in one plane, as in a scan."""
    u, v = np.meshgrid(*[np.arange(side) * 2 * np.pi / side] * 2, indexing="ij")
    tube = 0.4 + 0.02 * np.sin(60 * u) * np.sin(40 * v)
    reach = 1 + tube * np.cos(v)
    grid = np.arange(side**2).reshape(side, side)
    quads = np.stack([grid, np.roll(grid, 1, 0), np.roll(grid, (1, 1), (0, 1)), np.roll(grid, 1, 1)], axis=-1)
    vertices = np.stack([reach * np.cos(u), reach * np.sin(u), tube * np.sin(v)], axis=-1)
    return vertices.reshape(-1, 3), quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def run(report: Report, scale: int) -> None:
    rng = np.random.default_rng(7)
    meshes = [
        make_furniture(style, function, rng)
        for style in (FurnitureStyle.random(rng) for _ in range(5))
        for function in FUNCTIONS
    ]
    with report.timed("style: load the model"):
        model = StyleModel.bundled()
    with report.timed(f"style: D2 shape distribution of {len(meshes)} meshes (baseline)"):
        for mesh in meshes:
            shape_distribution(mesh)
    with report.timed(f"style: describe {len(meshes)} meshes"):
        descriptions = [describe(*mesh) for mesh in meshes]
    stored = [description.to_bytes() for description in descriptions]
    report.figure("style: largest stored description, kB", max(map(len, stored)) / 1000)
    with report.timed(f"style: read {len(stored)} descriptions"):
        descriptions = [Description.from_bytes(data) for data in stored]
    with report.timed(f"style: full measure, {len(meshes) * (len(meshes) - 1) // 2} pairs"):
        distance_matrix(descriptions)
    with report.timed("style: explain one pair"):
        explain(descriptions[0], descriptions[1])
    summaries = np.tile([description.summary for description in descriptions], (75 * scale, 1))
    with report.timed(f"style: vectors of {len(summaries):,} summaries"):
        model.vectors(summaries)
    lessons = [rng.choice(len(meshes), 3, replace=False) for _ in range(40 * scale)]
    with report.timed(f"style: learn from {len(lessons)} triplets"):
        personalise(model, [(descriptions[a], descriptions[b], descriptions[c]) for a, b, c in lessons])

    for name, mesh in (("welded", carved_ring(1000)), ("unwelded", subdivided_arrays(carved_ring(500)))):
        with report.timed(f"style: D2 of two million {name} triangles (baseline)"):
            shape_distribution(mesh)
        with report.timed(f"style: describe two million {name} triangles"):
            describe(*mesh)
