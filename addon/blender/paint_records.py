"""What Likewise remembers of the paint that it wrote, to tell it from the artist's. docs/formats.md gives the format.

No record refers to an object, so none keeps a deleted floor in the file.
"""

import hashlib
import struct
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import bpy
import numpy as np

from .maps import Map
from .stored import PAINT


class PaintedLot(NamedTuple):
    """A lot as it was when it was last painted on a terrain. This tells it from its duplicates."""

    name: str
    place: tuple[float, ...]  # its middle, from the terrain's, in Blender's units
    terrain: str  # the name that the terrain had


class PaintedAlignment(NamedTuple):
    """How one room was painted from one example. It is stored on the room's object, so a duplicate has it too."""

    turn: float  # as in `StoredAlignment`
    mirrored: bool
    example: str  # the name of its object
    example_floor: Any  # both as `encode_floor` gives them
    target_floor: Any


class GivenScatterer(NamedTuple):
    """A modifier that a run gave to an object."""

    name: str  # on that object
    example: str  # the name of the object that it came from
    checksums: dict[int, int]  # of each setting's path, and of its value as it was left


@dataclass
class BakedImage:
    image: bpy.types.Image
    digest: str  # of its pixels as they were baked
    owner: str  # the name that its object had, and
    location: tuple[float, ...]  # where that was; both tell it from its duplicates
    lots: bytes = b""  # the number of the lot that each pixel was painted for, compressed; empty if there is none


@dataclass
class PaintRecord:
    """That of one mesh."""

    constants: dict[Map, list[float]] = field(default_factory=dict)  # for each map that was written, see `Provenance`
    lots: dict[int, PaintedLot] = field(default_factory=dict)  # by their numbers
    materials: dict[int, bpy.types.Material | None] = field(default_factory=dict)  # the example's, by their numbers
    slots: list[str] = field(default_factory=list)  # the names of the mesh's own materials, as they were left
    images: dict[str, BakedImage] = field(default_factory=dict)  # by the names of their maps
    uvs: str = ""  # a digest of the UV map of the images
    digests: list[str] = field(default_factory=list)  # from version 1: of each map on each floor, as it was written
    material: bpy.types.Material | None = None  # the one that a run gave to the whole mesh
    contours: str = ""  # a digest of the materials by face, as the mesh was cut for them


def digest(name: str, values: Any) -> str:
    """Stands for the values of one map."""
    return hashlib.sha256(name.encode() + np.ascontiguousarray(values).tobytes()).hexdigest()[:16]


def read_lots(mesh: bpy.types.Mesh) -> dict[int, PaintedLot]:
    lots = PAINT.read(mesh).get("lots", {})
    return {int(number): PaintedLot(lot["name"], tuple(lot["place"]), lot["terrain"]) for number, lot in lots.items()}


def read_images(mesh: bpy.types.Mesh) -> dict[str, BakedImage]:
    """Without those that have been deleted."""
    return {
        each["map"]: BakedImage(each["image"], each["digest"], each["owner"], tuple(each["location"]), each["lots"])
        for each in PAINT.read(mesh).get("images", ())
        if each["image"]
    }


def read_paint_record(obj: bpy.types.Object) -> PaintRecord:
    stored = PAINT.read(obj.data)
    return PaintRecord(
        {Map(*each["map"]): list(each["constants"]) for each in stored.get("maps", ())},
        read_lots(obj.data),
        {int(number): material for number, material in stored.get("materials", {}).items()},
        list(stored.get("slots", ())),
        _version_1_images_of(obj) | read_images(obj.data),
        stored.get("uvs", ""),
        stored.get("digests", "").split(),
        stored.get("material"),
        stored.get("contours", ""),
    )


def write_paint_record(mesh: bpy.types.Mesh, record: PaintRecord) -> None:
    PAINT.write(
        mesh,
        maps=[{"map": list(paint_map), "constants": constants} for paint_map, constants in record.constants.items()],
        lots={str(number): lot._asdict() for number, lot in record.lots.items()},
        materials={str(number): material for number, material in record.materials.items()},
        slots=record.slots,
        images=[{"map": name, **vars(baked)} for name, baked in record.images.items()],
        uvs=record.uvs,
        digests=" ".join(record.digests),
        material=record.material,
        contours=record.contours,
    )


def read_lot_number(obj: bpy.types.Object) -> int:
    """0 if it has none."""
    return _read_on_floor(obj).get("lot", 0)


def write_lot_number(obj: bpy.types.Object, number: int) -> None:
    _write_on_floor(obj, lot=number)


def read_alignments(obj: bpy.types.Object) -> list[PaintedAlignment]:
    return [PaintedAlignment(**each.to_dict()) for each in _read_on_floor(obj).get("alignments", ())]


def write_alignments(obj: bpy.types.Object, alignments: list[PaintedAlignment]) -> None:
    _write_on_floor(obj, alignments=[each._asdict() for each in alignments])


def read_transfer_options(obj: bpy.types.Object) -> str:
    """Those with which Transfer painted a floor together with its layout; empty if it never did."""
    return _read_on_floor(obj).get("options", "")


def write_transfer_options(obj: bpy.types.Object, options: str) -> None:
    _write_on_floor(obj, options=options)


def read_scatterers(obj: bpy.types.Object) -> dict[str, GivenScatterer]:
    """By their names on the example."""
    return {
        each["source"]: GivenScatterer(
            each["name"], each["example"], dict(struct.iter_unpack("<II", each["checksums"]))
        )
        for each in _read_on_floor(obj).get("scatterers", ())
    }


def write_scatterers(obj: bpy.types.Object, scatterers: dict[str, GivenScatterer]) -> None:
    stored = [
        each._asdict() | {"source": source, "checksums": np.array([*each.checksums.items()], "<u4").tobytes()}
        for source, each in scatterers.items()
    ]
    _write_on_floor(obj, scatterers=stored)


def _read_on_floor(obj: bpy.types.Object) -> Any:
    """A newer record stops only what would rewrite it."""
    return {} if PAINT.is_newer(obj) else PAINT.read(obj)


def _write_on_floor(obj: bpy.types.Object, **fields: Any) -> None:
    """Change some fields of the record on a floor's object. A linked one would not be saved with them."""
    if not obj.library:
        PAINT.write(obj, **{key: value for key, value in PAINT.read(obj).items() if key != "version"} | fields)


def migrate_images() -> None:
    """In version 1, a baked image refers to its object. Let the object's mesh refer to the image."""
    images = _version_1_images()
    for owner in {image[PAINT.key].get("owner") for image in images} - {None}:
        if owner.type == "MESH" and not owner.data.library and not PAINT.is_newer(owner.data):
            write_paint_record(owner.data, read_paint_record(owner))
    for image in images:
        del image[PAINT.key]
        PAINT.drop_second_copy(image)


def _version_1_images() -> list[bpy.types.Image]:
    return [image for image in bpy.data.images if not image.library and image.get(PAINT.key, {}).get("version") == 1]


def _version_1_images_of(obj: bpy.types.Object) -> dict[str, BakedImage]:
    """The first by name for each map. A later one is the artist's duplicate."""
    return {
        record["map"]: BakedImage(image, record["digests"], obj.name, tuple(obj.location))
        for image in reversed(_version_1_images())
        if (record := image[PAINT.key]).get("owner") == obj
    }
