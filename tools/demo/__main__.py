"""Run the three jobs on the example scenes, and write a .blend and a before-and-after picture to build/demo/."""

import argparse
from dataclasses import dataclass

import bpy
from PIL import Image

import likewise
from likewise.addon.blender.windows import viewports
from likewise.addon.operators.example import look_at
from likewise.addon.style.shown import shown

from ..dev import ROOT
from ..fixtures.scenes import select
from .camera import FLOOR_VIEW, ITEM_VIEW, photograph, standing_on
from .sheet import INSET, SheetRow, Tile, compose

OUTPUT = ROOT / "build" / "demo"
RANKED = 3


@dataclass(frozen=True)
class Photographer:
    width: int  # of a tile, in pixels
    samples: int

    def floor(self, floor: bpy.types.Object, aspect: float, share: float = 1.0) -> Image.Image:
        size = round(self.width * share), round(self.width * share / aspect)
        return photograph(standing_on(floor), FLOOR_VIEW, size, self.samples)

    def scene(self) -> Image.Image:
        """Two tiles wide."""
        size = 2 * self.width, round(1.4 * self.width)
        return photograph(list(bpy.context.scene.objects), FLOOR_VIEW, size, self.samples)

    def items(self, items: list[bpy.types.Object], share: float = 1.0) -> Image.Image:
        return photograph(items, ITEM_VIEW, (round(self.width * share), self.width // 2), self.samples)


def add_example(kind: str) -> tuple[bpy.types.Object, list[bpy.types.Object]]:
    bpy.ops.likewise.add_example_scene(kind=kind)
    return bpy.context.object, [obj for obj in bpy.context.selected_objects if obj != bpy.context.object]


def swap_lamp(camera: Photographer) -> SheetRow:
    """Find the floor lamp that goes with the armchair, and put it in place of the odd one in every room."""
    furniture = bpy.data.collections["Furniture"].objects
    armchair, odd = furniture["Nordic Armchair"], furniture["Classic Floor Lamp"]
    tiles = [Tile(camera.items([armchair, odd]), "Before: a lamp of another style")]
    settings = bpy.context.scene.likewise_style
    settings.source, settings.collection, settings.words = "COLLECTION", bpy.data.collections["Showroom"], "floor lamp"
    select(armchair)
    bpy.ops.likewise.rank_by_style()
    for place, match in enumerate(shown.matches[:RANKED], 1):
        tiles.append(Tile(camera.items([bpy.data.objects[match.name]], 2 / RANKED), f"Match {place}"))
    bpy.ops.likewise.pick_match(index=0)
    select(odd)
    others = set(furniture) - {odd}
    bpy.ops.likewise.swap_asset(all_copies=True)
    tiles.append(Tile(camera.items([armchair, *(set(furniture) - others)]), "After: swapped in every room"))
    return SheetRow("Rank by Style: which lamp goes with this armchair?", tiles)


def floor_tiles(
    camera: Photographer, floors: list[bpy.types.Object], befores: list[Image.Image], aspect: float
) -> list[Tile]:
    example, *targets = (camera.floor(floor, aspect) for floor in floors)
    return [
        Tile(example, "The example"),
        *(Tile(after, "After", before) for after, before in zip(targets, befores, strict=True)),
    ]


def street_row(camera: Photographer) -> SheetRow:
    add_example("STREET")
    before = camera.scene()
    bpy.ops.likewise.transfer()
    tiles = [Tile(before, "One lot is finished"), Tile(camera.scene(), "After one click")]
    return SheetRow("Transfer: a whole street from one lot", tiles)


def run_jobs(camera: Photographer) -> list[SheetRow]:
    bedroom, rooms = add_example("BEDROOMS")
    befores = [camera.floor(room, aspect=1.25, share=INSET) for room in rooms]
    bpy.ops.likewise.transfer_layout()
    lamps = swap_lamp(camera)
    furnished = SheetRow(
        "Transfer Layout: furnish one room", floor_tiles(camera, [bedroom, *rooms], befores, aspect=1.25)
    )

    restaurant, halls = add_example("RESTAURANT")
    befores = [camera.floor(hall, aspect=1.25, share=INSET) for hall in halls]
    bpy.ops.likewise.transfer_layout()
    filled = SheetRow("With Fill: carry the design", floor_tiles(camera, [restaurant, *halls], befores, aspect=1.25))

    park, lots = add_example("PARK")
    befores = [camera.floor(lot, aspect=1.45, share=INSET) for lot in lots]
    bpy.ops.likewise.transfer()
    painted = SheetRow("Transfer: paint and plant one park", floor_tiles(camera, [park, *lots], befores, aspect=1.45))
    return [street_row(camera), furnished, filled, painted, lamps]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draft", action="store_true", help="a small, noisy picture in a quarter of the time")
    camera = Photographer(300, 4) if parser.parse_args().draft else Photographer(480, 20)
    OUTPUT.mkdir(parents=True, exist_ok=True)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    empty = bpy.context.scene
    likewise.register()
    try:
        sheet = compose(run_jobs(camera), camera.width)
        bpy.data.scenes.remove(empty)
        for _, area in viewports():
            look_at(area.spaces.active, list(bpy.data.collections["Street Lots"].objects), "MATERIAL")
        bpy.ops.wm.save_as_mainfile(filepath=str(OUTPUT / "demo.blend"), compress=True)
    finally:
        likewise.unregister()
    sheet.save(OUTPUT / "demo.jpg", quality=90, subsampling=0)
    print(f"Wrote demo.blend and demo.jpg to {OUTPUT}")


if __name__ == "__main__":
    main()
