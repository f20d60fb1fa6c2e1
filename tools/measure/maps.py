"""Score the transfer of painted regions between real parks, beside plainer methods.

The folder holds `osm_parks.jsonl` and `osm_park_outlines.jsonl`: one park a line, with its `outline`, its `holes`,
and `regions` that each have a `label` and a `polygon`.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import shapely
from scipy.spatial import Delaunay

from likewise.core.arrays import Floats
from likewise.core.mapping.alignment import Alignment, rank_alignments
from likewise.core.mapping.mapper import Mapper
from likewise.core.maps.channels import channel_values
from likewise.core.maps.chart import Chart
from likewise.core.maps.map_values import MapValues, MeshSampler
from likewise.core.maps.paint import Paint
from likewise.core.maps.soft import SoftTransfer
from likewise.core.maps.transfer import PaintedExample, Transfer
from likewise.core.scene.floor import Floor

POINTS = 10_000
LEAST_COVER = 0.01
LEAST_PLUMPNESS = 0.02  # area over perimeter squared; a thinner outline is a verge

Method = Callable[[Paint, Floor, Alignment, Floats], list[Floats]]


def crisp(paint: Paint, target: Floor, alignment: Alignment, points: Floats) -> list[Floats]:
    return Transfer(PaintedExample(paint), target, alignment).values(points, range(len(paint.maps)))


def without_forest(paint: Paint, target: Floor, alignment: Alignment, points: Floats) -> list[Floats]:
    with mock.patch.object(Mapper, "likelihood", lambda _, a, b: np.ones((len(a), len(b)))):
        return crisp(paint, target, alignment, points)


def soft(paint: Paint, target: Floor, alignment: Alignment, points: Floats) -> list[Floats]:
    return SoftTransfer(paint, target, alignment).values(points, range(len(paint.maps)))


def stretched(paint: Paint, target: Floor, alignment: Alignment, points: Floats) -> list[Floats]:
    chart = Chart(target.outline, alignment.matrix @ paint.chart.frame)
    own, theirs = chart.rings[0], paint.chart.rings[0]
    places = theirs.min(0) + (chart.from_world(points) - own.min(0)) * np.ptp(theirs, axis=0) / np.ptp(own, axis=0)
    ((channel_set, reading),) = paint.read(places).items()
    return [channel_values(channels[0], reading) for channels in channel_set.columns.values()]


METHODS: dict[str, Method] = {
    "Crisp": crisp,
    "Crisp, with all likelihoods equal": without_forest,
    "Soft": soft,
    "The aligned bounding box": stretched,
}


def read_parks(path: Path) -> Iterator[tuple[Floor, list[dict[str, Any]]]]:
    for park in map(json.loads, path.read_text().splitlines()):
        yield Floor(park["id"], shapely.Polygon(park["outline"], park["holes"])), park["regions"]


def spread(floor: Floor) -> Floats:
    chart = Chart(floor.outline, np.eye(2))
    return chart.to_world(chart.spread(POINTS))


def painted(floor: Floor, regions: list[dict[str, Any]]) -> tuple[Floats, Floats]:
    """(n, 2) points, and a (labels, n) mask for each label that covers enough of them."""
    points = spread(floor)
    masks: dict[str, Any] = {}
    for region in regions:
        inside = shapely.contains_xy(shapely.Polygon(region["polygon"]), *points.T)
        masks[region["label"]] = inside | masks.get(region["label"], False)
    return points, np.array([mask for mask in masks.values() if mask.mean() >= LEAST_COVER], np.float32)


def depth_ranks(floor: Floor, points: Floats) -> Floats:
    return shapely.distance(floor.polygon.boundary, shapely.points(points)).argsort().argsort() / len(points)


def compare(example: Floor, points: Floats, masks: Floats, target: Floor) -> Iterator[tuple[str, bool, float]]:
    """For each method and mask: whether its cover stays within a factor of two, and how far its depth moves."""
    triangles = Delaunay(points).simplices
    sampler = MeshSampler(triangles[shapely.contains_xy(example.polygon, *points[triangles].mean(1).T)])
    paint = Paint(example, points, sampler.cells, [MapValues(mask[:, None], sampler) for mask in masks])
    places, alignment = spread(target), rank_alignments(example.outline, target.outline)[0]
    before, after = depth_ranks(example, points), depth_ranks(target, places)
    for name, method in METHODS.items():
        for mask, values in zip(masks, method(paint, target, alignment, places), strict=True):
            arrived = values.ravel() > 0.5
            shift = abs(after[arrived].mean() - before[mask > 0].mean()) if arrived.any() else np.nan
            yield name, bool(0.5 <= arrived.mean() / mask.mean() <= 2), shift


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    parks = ((floor, *painted(floor, regions)) for floor, regions in read_parks(args.folder / "osm_parks.jsonl"))
    examples = [park for park in parks if len(park[2]) >= 2]
    outlines = (floor for floor, _ in read_parks(args.folder / "osm_park_outlines.jsonl"))
    targets = [floor for floor in outlines if floor.polygon.area > LEAST_PLUMPNESS * floor.polygon.length**2]
    picks = np.random.default_rng(args.seed).integers(len(targets), size=(len(examples), 2))
    rows = [
        row
        for park, pair in zip(examples, picks, strict=True)
        for pick in pair
        for row in compare(*park, targets[pick])
    ]
    print(f"{len(examples)} parks, {picks.size} pairs, {len(rows) // len(METHODS)} maps")
    for name in METHODS:
        survives, shift = np.nanmean([row[1:] for row in rows if row[0] == name], axis=0)
        print(f"{name:<36} survives {survives:.2f}   depth shift {shift:.3f}")


if __name__ == "__main__":
    main()
