"""Point mapping: the first call, each part of a mapper, many points, and outlines of many vertices."""

import numpy as np
import shapely

import likewise

from .report import Report

ROOM = shapely.box(0, 0, 5, 4)
ELL = shapely.box(0, 0, 7, 5) - shapely.box(3, 3, 8, 6)
TARGETS = 100


def park(vertices: int, seed: int) -> shapely.Polygon:
    """A wavy outline about 100 m across."""
    angles = np.linspace(0, 2 * np.pi, vertices, endpoint=False)
    phases = np.random.default_rng(seed).uniform(0, 2 * np.pi, 5)
    radii = 50 + 5 * np.sin(np.outer(angles, np.arange(2, 7)) + phases).sum(1)
    return shapely.Polygon(np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None])


def run(report: Report, scale: int) -> None:
    points = np.random.default_rng(0).uniform((0, 0), (5, 4), (2000 * scale, 2))
    with report.timed("map_points, first call with its imports, 20 points"):
        likewise.map_points(ROOM, ELL, points[:20])

    from likewise.core.mapping.alignment import rank_alignments
    from likewise.core.mapping.mapper import Mapper
    from likewise.core.mapping.outline import Outline

    with report.timed("map_points, 20 points"):
        likewise.map_points(ROOM, ELL, points[:20])
    with report.timed(f"map_points, {len(points)} points"):
        likewise.map_points(ROOM, ELL, points)
    with report.timed(f"baseline: bounding box and nearest point inside, {len(points)} points"):
        shapely.shortest_line(ELL, shapely.points(points * (7 / 5, 5 / 4)))

    source, target = Outline(ROOM), Outline(ELL)
    with report.timed("rank_alignments, two rooms"):
        mapper = Mapper(source, target, rank_alignments(source, target)[0])
    with report.timed(f"sketch with its set-up, {len(points)} points"):
        places = target.clamp(mapper.sketch(points))
    with report.timed("the rest of the set-up, and one point"):
        mapper.map(points[:1])
    with report.timed(f"likelihood, {200 * scale} by 200"):
        mapper.likelihood(points[: 200 * scale], places[:200])

    example, others = park(200, 0), [park(200, seed + 1) for seed in range(TARGETS)]
    trees = np.random.default_rng(0).uniform(-25, 25, (100 * scale, 2))
    with report.timed(f"map_points, {len(trees)} points to each of {TARGETS} parks"):
        for other in others:
            likewise.map_points(example, other, trees)
    dense = [park(50_000 * scale, seed) for seed in (0, 1)]
    with report.timed(f"map_points, 20 points between outlines of {50_000 * scale} vertices"):
        likewise.map_points(*dense, trees[:20])
