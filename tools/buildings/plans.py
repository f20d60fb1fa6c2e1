"""Packs real rooms into buildings, and checks the rooms that are found there against them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from likewise.core.arrays import Floats
from likewise.core.geometry.mesh import Mesh
from likewise.core.geometry.transforms import transformed
from likewise.core.scene.floor import Floor

from .model import DOOR, HEIGHT, WINDOW, Hole, joined, pose, walls_around

Layout = dict[str, Any]

OVERLAP = 0.97  # of the union, for a room to count as recovered
PASSAGE = 1.4  # m between rooms whose openings would otherwise lead into a wall


def read_rooms(folder: Path) -> dict[str, Layout]:
    lines = (line for path in sorted(folder.glob("*_rooms.jsonl")) for line in path.read_text("utf-8").splitlines())
    return {room["id"]: room for room in map(json.loads, lines)}


@dataclass(frozen=True)
class Placed:
    """A real room somewhere in a building."""

    layout: Layout
    matrix: Floats

    def points(self, own: Any) -> Floats:
        return transformed(self.matrix, np.pad(np.array(own, float), ((0, 0), (0, 1))))[:, :2]

    @property
    def polygon(self) -> shapely.Polygon:
        return shapely.Polygon(self.points(self.layout["outline"]))

    def openings(self, *kinds: str) -> list[Floats]:
        return [self.points([o["a"], o["b"]]) for o in self.layout["openings"] if o["kind"] in kinds]

    def approaches(self) -> shapely.Geometry:
        """What must stay free outside its doors and windows."""
        return shapely.MultiLineString(self.openings("door", "window")).buffer(0.9 * PASSAGE, cap_style="flat")

    def best_match(self, rooms: Sequence[Floor]) -> tuple[int, float]:
        polygon = self.polygon
        overlaps = [(room.polygon & polygon).area / (room.polygon | polygon).area for room in rooms]
        return int(np.argmax(overlaps)), max(overlaps)

    def has_its_doors(self, room: Floor) -> bool:
        found = shapely.MultiLineString([door.ends for door in room.doors]).buffer(0.1)
        return all((line & found).length > 0.8 * line.length for line in map(shapely.LineString, self.openings("door")))


@dataclass(frozen=True)
class Building:
    rooms: list[Placed]
    walls: Mesh
    floor: shapely.Polygon


def build(layouts: Sequence[Layout], seed: int, *, lintels: bool = True) -> Building:
    """Rooms in a row, sharing walls where they can. The seed sets the thickness, the turn and an outer wall."""
    random = np.random.default_rng(seed)
    thickness, turn = random.uniform(0.08, 0.3), pose(0, 0, random.uniform(0, np.pi) * (seed % 3 > 0))
    row: list[Placed] = []
    for layout in layouts:
        left, bottom, *_ = shapely.Polygon(layout["outline"]).bounds
        start = (row[-1].polygon.bounds[2] if row else 0) + thickness - left
        room = Placed(layout, pose(start, -bottom))
        if row and any(a.approaches().dwithin(b.polygon, thickness) for a, b in ((room, row[-1]), (row[-1], room))):
            room = Placed(layout, pose(start + thickness + PASSAGE, -bottom))
        row.append(room)
    door = DOOR if lintels else (0.0, HEIGHT)
    holes = [Hole(a, b, *door) for room in row for a, b in room.openings("door")]
    holes += [Hole(a, b, *WINDOW) for room in row for a, b in room.openings("window")]
    polygons = [room.polygon for room in row]
    plot = shapely.union_all(polygons).envelope.buffer(2.5, join_style="mitre")
    walls = walls_around(polygons, holes, thickness)
    if seed % 2:
        x, y, *_ = plot.bounds
        walls = joined([walls, walls_around([plot], [Hole((x + 1, y), (x + 2, y), *door)], thickness)])
    floor = shapely.transform(plot.buffer(3, join_style="mitre"), lambda points: points @ turn[:2, :2].T)
    rooms = [Placed(room.layout, turn @ room.matrix) for room in row]
    return Building(rooms, Mesh(transformed(turn, walls.vertices), walls.triangles), floor)
