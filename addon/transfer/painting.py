"""One example's maps on their way to its targets, steered by its layout."""

from collections.abc import Mapping

from ...core.maps.steered_paint import CarriedMaps
from ...core.scene.rooms.room import Room
from ...core.steps import Steps, finish
from ..blender.journal import Journal
from ..blender.paint_records import read_transfer_options, write_transfer_options
from ..maps.options import MapsOptions
from ..maps.run import MapsRun
from ..maps.transfers import Steering, Transfers
from ..scene.alignment import store_painted_alignment, to_store_with_paint
from ..scene.reader import SceneReader


class Painting:
    """First `plan`, which changes nothing, and then `commit`. Raises `LikewiseError` if there is nothing to carry."""

    def __init__(self, reader: SceneReader, example: Room, options: MapsOptions, *, with_layout: bool) -> None:
        self._reader, self._example, self._options, self._with_layout = reader, example, options, with_layout
        self.run = MapsRun(reader, example, options, keeps_material=with_layout)
        self.transfers = Transfers(self.run.painted, self.run.numbers)
        self.steerings: Mapping[Room, Steering] = {}
        self._is_planned = False

    def plan(self) -> Steps[None]:
        """The targets that have been given their `steerings`."""
        self._is_planned = True
        return self.run.plan(list(self.steerings), self._transfer_to)

    def _transfer_to(self, room: Room) -> CarriedMaps:
        return self.transfers.to(room, self.steerings[room], is_soft=self._options.mode == "SOFT")

    def commit(self, journal: Journal) -> None:
        """With no pause, even if it has yet to be planned."""
        if not self._is_planned:
            finish(self.plan())
        self.run.commit(journal)
        for room, steering in self.steerings.items():
            painted = to_store_with_paint(self._example, room, steering.alignment)
            journal.at_last(store_painted_alignment, self._reader, self._example, room, painted)
            owner = room.owner.original
            if not owner.library and (self._with_layout or read_transfer_options(owner)):
                journal.at_last(write_transfer_options, owner, self._options.as_text())
