"""The large scenes of the tours, made by adding targets to the example scenes."""

import math
import random
from importlib import import_module
from pathlib import Path

import bpy
from mathutils import Vector, noise

from .user import EXTENSION

ROOM_PITCH = 9.0
LOT_PITCH = 30.0
TERRAIN_CELL = 3.0


def hotel_rooms(count: int, package: str = EXTENSION) -> list[bpy.types.Object]:
    """Rooms of the example's four shapes, each stretched in its own way, in rows beside the example bedrooms."""
    bedrooms, rooms = (import_module(f"{package}.addon.example.{name}") for name in ("bedrooms", "rooms"))
    builder, chance = rooms.Builder(bpy.context.scene.collection), random.Random(0)
    floors = []
    for number in range(count):
        shape = (bedrooms.BEDROOM, bedrooms.L_ROOM, bedrooms.ANGLED_ROOM, bedrooms.ROUND_ROOM)[number % 4]
        wider, deeper = chance.uniform(0.9, 1.2), chance.uniform(0.92, 1.2)
        outline = [(x * wider, y * deeper) for x, y in shape.outline]
        at = ROOM_PITCH * (number % 8) - 2 * ROOM_PITCH, 0.8 * ROOM_PITCH * (number // 8 + 1)
        floors.append(builder.room(shape._replace(name=f"Room {101 + number}", outline=outline), at))
    return floors


def sloped_lots(count: int) -> list[bpy.types.Object]:
    """Uneven lots on a hillside behind the example park, with its material."""
    material, chance = bpy.data.objects["Park"].active_material, random.Random(0)
    lots = []
    for number in range(count):
        corner = Vector((LOT_PITCH * (number % 20 - 9), LOT_PITCH * (number // 20 + 1)))
        a, b, c, d = (
            corner + Vector((x + chance.uniform(-2, 2), y + chance.uniform(-2, 2)))
            for x, y in ((2, 2), (27, 2), (27, 25), (2, 25))
        )
        side = math.ceil(LOT_PITCH / TERRAIN_CELL)
        shares = [step / (side - 1) for step in range(side)]
        points = [a.lerp(b, u).lerp(d.lerp(c, u), v).to_3d() for v in shares for u in shares]
        vertices = [(p.x, p.y, 0.15 * (p.y - LOT_PITCH) + 5 * noise.noise(p / 60)) for p in points]
        firsts = [row * side + column for row in range(side - 1) for column in range(side - 1)]
        mesh = bpy.data.meshes.new(f"Lot {number + 1}")
        mesh.from_pydata(vertices, [], [(i, i + 1, i + side + 1, i + side) for i in firsts])
        mesh.materials.append(material)
        lots.append(bpy.data.objects.new(mesh.name, mesh))
        bpy.context.scene.collection.objects.link(lots[-1])
    return lots


def write_library(folder: Path) -> None:
    """Move the showroom's pieces out of the file, into one .blend of assets a style."""
    folder.mkdir(exist_ok=True)
    pieces = list(bpy.data.collections["Showroom"].objects)
    for piece in pieces:
        piece.name = piece.name.split(".")[0].replace(" ", " Shop ", 1)
        piece.location = (0, 0, 0)
        piece.asset_mark()
    for style in {piece.name.split()[0] for piece in pieces}:
        assets = {piece for piece in pieces if piece.name.startswith(style)}
        bpy.data.libraries.write(str(folder / f"{style}.blend"), assets, fake_user=True)
    bpy.data.batch_remove([*pieces, *(piece.data for piece in pieces)])
