"""Which way round a target lies to the example, for layouts, maps and the guides alike.

Paint follows a layout, a layout holds to paint, and whichever comes first chooses.
"""

import numpy as np

from ...core.arrays import Floats
from ...core.geometry.transforms import rotation
from ...core.mapping.alignment import Alignment, nearest_alignment, own_turn, rank_alignments
from ...core.scene.floor_ref import FloorRef
from ...core.scene.objects import SceneObject
from ...core.scene.rooms.room import Room
from ..blender.layout_types import StoredAlignment
from ..blender.paint_records import PaintedAlignment, read_alignments, write_alignments
from .reader import SceneReader

SAME_LENGTH = 1e-3  # as a share; a landmark whose length has changed by more was edited


def alignment_of(example: Room, target: Room, stored: StoredAlignment | None) -> Alignment:
    """Of the ways in which the floors fit as they are now, the one nearest to a stored one, or else the best."""
    outlines = example.floor.outline, target.floor.outline
    return rank_alignments(*outlines)[0] if stored is None else nearest_alignment(*outlines, *stored)


def stored_alignment(reader: SceneReader, example: Room, target: Room) -> StoredAlignment | None:
    """That of the layout which this example gave this target, or else that of its paint."""
    record = reader.earlier.between(example, target)
    return record.alignment if record else painted_alignment(reader, example, target)


def to_store(example: Room, target: Room, alignment: Alignment) -> StoredAlignment:
    return StoredAlignment(own_turn(alignment, example.floor.outline, target.floor.outline), alignment.mirrored)


def painted_alignment(reader: SceneReader, example: Room, target: Room) -> StoredAlignment | None:
    """That of the paint which this example gave this target, if it gave any."""
    for owner in target.floor_objects:
        for painted in read_alignments(owner.original):
            if example_owner := _example_of(reader, painted, example, target, owner):
                target_drift = _drift(painted.target_landmark, _landmark(reader, owner, target))
                example_drift = _drift(painted.example_landmark, _landmark(reader, example_owner, example))
                turn = painted.turn + target_drift + (example_drift if painted.mirrored else -example_drift)
                return StoredAlignment(turn, painted.mirrored)
    return None


def to_store_with_paint(reader: SceneReader, example: Room, target: Room, alignment: Alignment) -> PaintedAlignment:
    return PaintedAlignment(
        *to_store(example, target, alignment),
        example.owner.name,
        example.ref.anchor,
        _landmark(reader, example.owner, example),
        target.ref.anchor,
        _landmark(reader, target.owner, target),
    )


def store_painted_alignment(reader: SceneReader, example: Room, target: Room, new: PaintedAlignment) -> None:
    """In place of any earlier one between these rooms."""
    for owner in target.floor_objects:
        earlier = read_alignments(owner.original)
        others = [painted for painted in earlier if not _example_of(reader, painted, example, target, owner)]
        if earlier or owner is target.owner:
            write_alignments(owner.original, [*others, new] if owner is target.owner else others)


def _example_of(
    reader: SceneReader, painted: PaintedAlignment, example: Room, target: Room, owner: SceneObject
) -> SceneObject | None:
    """If what an `owner` has stored is about these rooms: the example's object that it means."""
    if not target.is_at(FloorRef(owner.original, painted.target_anchor)):
        return None
    named = next((obj for obj in example.floor_objects if obj.name == painted.example), None)
    if named is None and painted.example not in reader.scene.objects:
        is_renamed = _is_same_line(painted.example_landmark, _landmark(reader, example.owner, example))
        named = example.owner if is_renamed else None
    return named if named and example.is_at(FloorRef(named.original, painted.example_anchor)) else None


def _landmark(reader: SceneReader, obj: SceneObject, room: Room) -> tuple[float, ...]:
    """A line in an object's mesh, along the floor's own axes; and 1 if the object is mirrored, else 0."""
    x, y = reader.index.once(_first_line, obj) @ rotation(room.floor.axis)
    return float(x), float(y), float(np.linalg.det(obj.matrix) < 0)


def _first_line(obj: SceneObject) -> Floats:
    """(2,) in the world, from the first vertex to the third. The second may lie straight above the first."""
    for mesh, matrix in obj.floor_meshes:
        return matrix[:2, :3] @ (mesh.vertices[:3][-1] - mesh.vertices[0])
    return np.zeros(2)


def _is_same_line(then: tuple[float, ...], now: tuple[float, ...]) -> bool:
    old, new = abs(complex(*then[:2])), abs(complex(*now[:2]))
    return then[2] == now[2] and abs(new - old) < SAME_LENGTH * old


def _drift(then: tuple[float, ...], now: tuple[float, ...]) -> float:
    """The angle by which a floor has turned against its own axes, as it does when its rotation is applied."""
    return float(np.angle(complex(*now[:2]) / complex(*then[:2]))) if _is_same_line(then, now) else 0.0
