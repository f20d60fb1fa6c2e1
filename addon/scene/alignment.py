"""Which way round a target lies to the example, for layouts, maps and the guides alike.

Paint follows a layout, a layout holds to paint, and whichever comes first chooses.
"""

from ...core.mapping.alignment import Alignment, nearest_alignment, own_turn, rank_alignments
from ...core.scene.floor_ref import FloorRef
from ...core.scene.objects import SceneObject
from ...core.scene.rooms.room import Room
from ..blender.layout_types import StoredAlignment
from ..blender.paint_records import PaintedAlignment, read_alignments, write_alignments
from ..blender.stored_floors import FoundFloor, decode_floor, encode_floor, has_same_landmarks
from .reader import SceneReader


def alignment_of(example: Room, target: Room, stored: StoredAlignment | None) -> Alignment:
    """Of the ways in which the floors fit as they are now, the one nearest to a stored one, or else the best."""
    outlines = example.floor.outline, target.floor.outline
    if stored is None:
        return rank_alignments(*outlines)[0]
    return nearest_alignment(*outlines, *stored.between_turned_axes(-example.owner.axis_turn, -target.owner.axis_turn))


def stored_alignment(reader: SceneReader, example: Room, target: Room) -> StoredAlignment | None:
    """That of the layout which this example gave this target, or else that of its paint."""
    record = reader.earlier.between(example, target)
    return record.alignment if record else painted_alignment(reader, example, target)


def to_store(example: Room, target: Room, alignment: Alignment) -> StoredAlignment:
    stored = StoredAlignment(own_turn(alignment, example.floor.outline, target.floor.outline), alignment.mirrored)
    return stored.between_turned_axes(example.owner.axis_turn, target.owner.axis_turn)


def painted_alignment(reader: SceneReader, example: Room, target: Room) -> StoredAlignment | None:
    """That of the paint which this example gave this target, if it gave any."""
    for owner in target.floor_objects:
        for painted in read_alignments(owner.original):
            if floors := _floors_of(reader, painted, example, target, owner):
                return StoredAlignment(painted.turn, painted.mirrored).between_turned_axes(
                    *(each.axis_turn for each in floors)
                )
    return None


def to_store_with_paint(example: Room, target: Room, alignment: Alignment) -> PaintedAlignment:
    floors = [encode_floor(FloorRef(room.owner.original, room.ref.anchor), lambda _: 0) for room in (example, target)]
    return PaintedAlignment(*to_store(example, target, alignment), example.owner.name, *floors)


def store_painted_alignment(reader: SceneReader, example: Room, target: Room, new: PaintedAlignment) -> None:
    """In place of any earlier one between these rooms."""
    for owner in target.floor_objects:
        earlier = read_alignments(owner.original)
        others = [painted for painted in earlier if not _floors_of(reader, painted, example, target, owner)]
        if earlier or owner is target.owner:
            write_alignments(owner.original, [*others, new] if owner is target.owner else others)


def _floors_of(
    reader: SceneReader, painted: PaintedAlignment, example: Room, target: Room, owner: SceneObject
) -> tuple[FoundFloor, FoundFloor] | None:
    """Those of the example and the target, if what an `owner` has stored is about these rooms."""
    named = next((obj for obj in example.floor_objects if obj.name == painted.example), None)
    if named is None and painted.example in reader.scene.objects:
        return None
    of_example = decode_floor(painted.example_floor, [(named or example.owner).original])
    of_target = decode_floor(painted.target_floor, [owner.original])
    is_example = named is not None or has_same_landmarks(painted.example_floor, example.owner.original)  # but renamed
    return (
        (of_example, of_target)
        if is_example and example.is_at(of_example.ref) and target.is_at(of_target.ref)
        else None
    )
