"""Carry real furnished rooms to other real rooms, guided by the forest and by the bounding box.

The folder holds files named *_rooms.jsonl with one room a line, in metres: `kind`, `group` (its building), `outline`,
`holes`, `openings` (each with `kind`, `a` and `b`) and `objects` (each with `category`, `position`, `size` and
`rotation`). Each room with three or more objects goes to rooms of its kind, in other buildings, of one to two times
its area. Nothing says that the furniture can fit.
"""

import argparse
import json
import time
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from likewise.core.layout.planner import Planner
from likewise.core.layout.target.layout_map import MapMethod
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor

from ..fixtures.audit import Audit
from ..fixtures.layouts import Scene, box_item, door

TARGETS_A_ROOM = {False: 1, True: 4}  # by whether it has more than four objects, since few rooms do


def scene_of(record: dict[str, Any]) -> Scene:
    doors = tuple(door(opening["a"], opening["b"]) for opening in record["openings"] if opening["kind"] == "door")
    items = [
        box_item(
            f"{o['category']} {i}",
            o["position"],
            o["size"],
            0.01 if o["category"] == "carpet" else 0.8,
            np.degrees(o["rotation"] or 0),
        )
        for i, o in enumerate(record["objects"])
    ]
    return Floor(record["kind"], shapely.Polygon(record["outline"], record["holes"]), doors=doors), items


def draw_pairs(folder: Path) -> list[tuple[Scene, Floor]]:
    lines = [line for path in sorted(folder.glob("*_rooms.jsonl")) for line in path.read_text("utf-8").splitlines()]
    rooms = [(record["group"], *scene_of(record)) for record in map(json.loads, lines)]
    random, pairs = np.random.default_rng(0), []
    for building, floor, items in rooms:
        alike = [other for where, other, _ in rooms if other.name == floor.name and where != building]
        roomy = [other for other in alike if 1 <= other.polygon.area / floor.polygon.area <= 2]
        if len(items) >= 3:
            pairs += [
                ((floor, items), roomy[i]) for i in random.permutation(len(roomy))[: TARGETS_A_ROOM[len(items) > 4]]
            ]
    return pairs


def measure(scene: Scene, target: Floor, method: MapMethod) -> tuple[float, ...]:
    start = time.process_time()
    plan = Planner(*scene, method=method).plan(Target(target))
    seconds, audit = time.process_time() - start, Audit(*scene, target, plan)
    walkable = not any("path" in note for note in plan.notes)
    return not plan.left_out and not audit.faults(), audit.together(), audit.likeness(), walkable, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    pairs = draw_pairs(parser.parse_args().folder)
    print(f"{len(pairs)} pairs\nmethod   clean together likeness walkable median s  worst s")
    for method in ("forest", "box"):
        rows = np.array([measure(scene, target, method) for scene, target in pairs])
        figures = [*np.nanmean(rows[:, :-1], axis=0), np.median(rows[:, -1]), rows[:, -1].max()]
        print(f"{method:<6}" + " ".join(f"{figure:8.3f}" for figure in figures))


if __name__ == "__main__":
    main()
