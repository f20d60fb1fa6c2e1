"""The layouts that earlier runs have left in a scene."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.transforms import transformed
from ..floor_ref import FloorRef
from ..items.index import SceneIndex
from ..objects import SceneObject
from .room import Room


class EarlierLayout(Protocol):
    example: FloorRef
    target: FloorRef
    axis_turns: tuple[float, float]  # of those two

    def made(self) -> list[Any]:
        """The originals of its copies."""


Record = TypeVar("Record", bound=EarlierLayout)


class EarlierLayouts(Generic[Record]):
    """Gives floors back the axes that they had at their first run, since those break ties between layouts."""

    def __init__(self, records: Sequence[Record], index: SceneIndex) -> None:
        self.records, self._index = records, index
        self._by_target: dict[Any, list[Record]] = defaultdict(list)
        self._anchors: dict[SceneObject, Floats] = {}
        for record in records:
            self._by_target[record.target.owner].append(record)
            for ref, turn in zip((record.example, record.target), record.axis_turns, strict=True):
                if turn and ref.owner in index.by_original:
                    index.by_original[ref.owner].axis_turn = turn

    def between(self, example: Room, target: Room) -> Record | None:
        """The layout that this example gave this target, if it gave one."""
        return next((record for record in self.on(target) if example.is_at(record.example)), None)

    def on(self, target: Room) -> list[Record]:
        """The layouts that any examples gave this target."""
        found = []
        for obj in target.floor_objects:
            if records := self._by_target.get(obj.original):
                are_here = target.is_alone | shapely.intersects_xy(target.floor.polygon, *self._anchors_on(obj).T)
                found += [records[row] for row in np.flatnonzero(are_here)]
        return found

    def _anchors_on(self, owner: SceneObject) -> Floats:
        """(n, 2) in the world, of the targets of the records on an object. A building may have a thousand."""
        if owner not in self._anchors:
            anchors = np.array([record.target.anchor for record in self._by_target[owner.original]])
            self._anchors[owner] = transformed(owner.matrix, anchors)[:, :2]
        return self._anchors[owner]

    def copies_of(self, records: Iterable[Record]) -> set[SceneObject]:
        """With whatever the artist has parented to them."""
        copies = (self._index.by_original.get(original) for record in records for original in record.made())
        return {member for copy in copies if copy for member in copy.family()}
