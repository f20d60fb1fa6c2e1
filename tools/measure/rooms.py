"""Build real rooms as artists do, and measure how many are found again and how well layouts go between them.

The folder holds files named *_rooms.jsonl, as for `measure-layouts`. Each building is one wall mesh with gaps for
doors and windows, on one large floor, with furniture in loose parts.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import bpy
import numpy as np

import likewise
from likewise.addon.scene.reader import SceneReader
from likewise.core.geometry.mesh import Mesh
from likewise.core.scene.floor import Floor
from likewise.core.scene.item import ItemShape

from ..fixtures import meshes
from ..fixtures.audit import Audit
from ..fixtures.buildings import OVERLAP, Building, Layout, Placed, build, read_rooms
from ..fixtures.mesh_objects import add_model, add_parts
from .layouts import draw_pairs, measure, scene_of

ROOMS_A_BUILDING = 6


def parts_of(item: ItemShape) -> list[Mesh]:
    width, depth = item.size
    if item.top < 0.05:
        return [meshes.box((-width / 2, width / 2), (-depth / 2, depth / 2), (0, item.top))]
    if min(width, depth) > 0.35:
        for word, make in (
            ("table", meshes.table),
            ("desk", meshes.table),
            ("chair", meshes.chair),
            ("bed_", meshes.bed),
        ):
            if word in item.name:
                return make(width, depth)
    return meshes.cabinet(width, depth)


def put_up(building: Building) -> bpy.types.Object:
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.collections])
    bpy.context.scene.pop("likewise_layouts", None)
    add_model("Walls", building.walls)
    return add_model("Floor", meshes.flat(building.floor, 0))


def furnish(room: Placed, items: Sequence[ItemShape]) -> list[list[bpy.types.Object]]:
    return [
        add_parts(item.name, parts_of(item), room.matrix @ meshes.pose(item.centre[0], item.centre[1], item.angle))
        for item in items
    ]


def recoveries(layouts: list[Layout], lintels: bool, seed: int) -> Iterator[tuple[bool, float]]:
    """For each room: whether it is found with all its doors, and the share of its furniture that is one item each."""
    for start in range(0, len(layouts), ROOMS_A_BUILDING):
        building = build(layouts[start : start + ROOMS_A_BUILDING], seed + start // ROOMS_A_BUILDING, lintels=lintels)
        floor = put_up(building)
        furniture = [furnish(room, scene_of(room.layout)[1]) for room in building.rooms]
        found = SceneReader(bpy.context).rooms(floor)
        items = {frozenset(item.originals) for room in found for item in room.contents.items}
        for room, own_furniture in zip(building.rooms, furniture, strict=True):
            index, overlap = room.best_match([each.floor for each in found])
            whole = np.mean([frozenset(parts) in items for parts in own_furniture]) if own_furniture else np.nan
            yield overlap >= OVERLAP and room.has_its_doors(found[index].floor), float(whole)


def layout_of(floor: Floor) -> Layout:
    doors = [{"kind": "door", "a": door.ends[0], "b": door.ends[1]} for door in floor.doors]
    return {"outline": floor.polygon.exterior.coords, "openings": doors}


def is_clean_in_a_building(
    example: Floor, items: list[ItemShape], target: Floor, others: list[Layout], seed: int
) -> bool:
    """Whether all is placed without a fault, judged on the true outlines and the true items."""
    building = build([layout_of(example), *others, layout_of(target)], seed)
    floor, (source, *_, end) = put_up(building), building.rooms
    furniture = furnish(source, items)
    rooms = likewise.find_rooms(floor)
    first, last = (max(rooms, key=lambda r: (r.outline & room.polygon).area) for room in (source, end))
    if first == last:
        return False
    likewise.transfer_layout(first, [last])
    copies = {obj.data: obj for obj in bpy.data.objects if obj.users_collection[0] != bpy.context.scene.collection}
    motions = []
    for parts in furniture:
        if any(part.data not in copies for part in parts):
            return False
        moves = [np.array(copies[part.data].matrix_world @ part.matrix_world.inverted()) for part in parts]
        if np.ptp(moves, axis=0).max() > 0.005:
            return False
        motions.append(np.linalg.inv(end.matrix) @ moves[0] @ source.matrix)
    plan: Any = SimpleNamespace(items=np.arange(len(items)), motions=np.array(motions))
    return not Audit(example, items, target, plan).faults()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=100, help="for the walls' thickness and each building's turn")
    parser.add_argument("--every", type=int, default=1, help="transfer only every so many pairs; 0 for none")
    args = parser.parse_args()
    layouts = list(read_rooms(args.folder).values())
    for lintels in (True, False):
        found, whole = np.nanmean(list(recoveries(layouts, lintels, args.seed)), axis=0)
        kind = "with" if lintels else "without"
        print(f"{len(layouts)} rooms, doors {kind} lintels: {found:.3f} recovered, {whole:.3f} of furniture whole")
    if args.every:
        pairs, rows = draw_pairs(args.folder)[:: args.every], []
        for index, (scene, target) in enumerate(pairs):
            others = layouts[index % len(layouts) :][:2]
            in_building = is_clean_in_a_building(*scene, target, others, args.seed + index)
            rows.append((measure(scene, target, "forest")[0], in_building))
        plain, built = np.mean(rows, axis=0)
        print(f"{len(pairs)} transfers, clean: {plain:.3f} on clean floors, {built:.3f} in buildings")


if __name__ == "__main__":
    main()
