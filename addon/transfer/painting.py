"""One example's maps on their way to its targets, along the courses that its layout sets."""

from collections.abc import Mapping

from ...core.scene.rooms.room import Room
from ...core.steps import Steps, finish
from ..blender.journal import Journal
from ..maps.options import MapsOptions
from ..maps.run import MapsRun
from ..maps.transfers import PaintCourse, Transfers
from ..scene.alignment import store_painted_alignment, to_store_with_paint
from ..scene.reader import SceneReader


class Painting:
    """First `plan`, which changes nothing, and then `commit`. Raises `LikewiseError` if there is nothing to carry."""

    def __init__(self, reader: SceneReader, example: Room, options: MapsOptions) -> None:
        self._reader, self._example, self._is_soft = reader, example, options.mode == "SOFT"
        self.run = MapsRun(reader, example, options)
        self.transfers = Transfers(self.run.painted, self.run.numbers)
        self.courses: Mapping[Room, PaintCourse] = {}
        self._is_planned = False

    def plan(self) -> Steps[None]:
        """The targets that have been given their `courses`."""
        self._is_planned = True
        return self.run.plan(
            list(self.courses), lambda room: self.transfers.to(room, self.courses[room], is_soft=self._is_soft)
        )

    def commit(self, journal: Journal) -> None:
        """With no pause, even if it has yet to be planned."""
        if not self._is_planned:
            finish(self.plan())
        self.run.commit(journal)
        for room, course in self.courses.items():
            painted = to_store_with_paint(self._example, room, course.alignment)
            journal.at_last(store_painted_alignment, self._reader, self._example, room, painted)
