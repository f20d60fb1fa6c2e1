"""Where each target of Transfer Maps reads the example."""

from ...core.maps.soft import SoftTransfer
from ...core.maps.transfer import PaintedExample, Transfer
from ...core.scene.rooms.room import Room
from ..blender.paint_records import PaintedAlignment
from ..scene.alignment import alignment_of, store_painted_alignment, stored_alignment, to_store_with_paint
from ..scene.reader import SceneReader
from .options import MapsOptions


class Transfers:
    """Fits the example's paint to each target, and remembers which way round that lay."""

    def __init__(self, reader: SceneReader, example: Room, painted: PaintedExample, options: MapsOptions) -> None:
        self._reader, self._example, self._painted, self._options = reader, example, painted, options
        self._alignments: dict[Room, PaintedAlignment] = {}

    def to(self, room: Room) -> Transfer | SoftTransfer:
        alignment = alignment_of(self._example, room, stored_alignment(self._reader, self._example, room))
        self._alignments[room] = to_store_with_paint(self._example, room, alignment)
        if self._options.mode == "SOFT":
            return SoftTransfer(self._painted.paint, room.floor, alignment)
        return Transfer(self._painted, room.floor, alignment)

    def store_alignments(self) -> None:
        for room, alignment in self._alignments.items():
            store_painted_alignment(self._reader, self._example, room, alignment)
