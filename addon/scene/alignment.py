"""Which way round a target lies to the example, for layouts, maps and the guides alike."""

from ...core.mapping.alignment import Alignment, nearest_alignment, own_turn, rank_alignments
from ...core.scene.rooms.room import Room
from ..blender.layout_types import StoredAlignment
from .reader import SceneReader


def alignment_of(example: Room, target: Room, stored: StoredAlignment | None) -> Alignment:
    """Of the ways in which the floors fit as they are now, the one nearest to a stored one, or else the best."""
    outlines = example.floor.outline, target.floor.outline
    return rank_alignments(*outlines)[0] if stored is None else nearest_alignment(*outlines, *stored)


def stored_alignment(reader: SceneReader, example: Room, target: Room) -> StoredAlignment | None:
    """That of the layout which this example gave this target, if it gave one."""
    record = reader.earlier.between(example, target)
    return record.alignment if record else None


def to_store(example: Room, target: Room, alignment: Alignment) -> StoredAlignment:
    return StoredAlignment(own_turn(alignment, example.floor.outline, target.floor.outline), alignment.mirrored)
