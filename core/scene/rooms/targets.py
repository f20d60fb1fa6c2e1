"""Which of the selected objects are really targets. A box selection catches much besides floors."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from ...errors import LikewiseError
from ..floor_ref import FloorRef
from ..objects import SceneObject
from .finder import RoomFinder
from .room import Room

NO_FLOORS = {"WALL": "a wall", "DOOR": "a door", "WINDOW": "a window", "OBSTACLE": "an obstacle", "STAY": "marked Stay"}
TABLE_TOP = 0.35  # m; a floor that lies higher over the bottom of its object may be the top of an item
SMALLEST_TARGET = 2.0  # square metres; and so may a smaller one


class Refusal(NamedTuple):
    """A target that cannot be used."""

    name: str
    reason: str


class TargetChoice:
    """Gathers the rooms that may be targets of some examples."""

    def __init__(self, finder: RoomFinder, examples: Sequence[Room]) -> None:
        self._finder, self._examples = finder, tuple(examples)
        self._items = {obj.original for room in examples for item in room.contents.items for obj in item.objects}
        self._found: dict[Hashable, Room | Refusal] = {}

    def add(self, ref: FloorRef) -> None:
        """Raises `LikewiseError` if the reference names no floor."""
        self._check_may_be_a_floor(self._finder.index.by_original[ref.owner])
        for room in self._finder.targets(self._examples, ref):
            self._found.setdefault(room.place, room)

    def refuse(self, refusal: Refusal) -> None:
        self._found[refusal] = refusal

    def result(self) -> list[Room | Refusal]:
        """In the order given. The walls and the furniture of another floor of the run are refused."""
        rooms = [room for room in self._found.values() if isinstance(room, Room)]
        doubtful = {room.owner for room in rooms if _may_be_an_item(room)}
        sure = [*self._examples, *(room for room in rooms if room.owner not in doubtful)] if doubtful else []
        what_is: dict[SceneObject, str] = {}
        for room in sure:
            verdicts = room.contents.verdicts.items()
            what_is |= {obj: NO_FLOORS[verdict.kind] for obj, verdict in verdicts if verdict.kind in NO_FLOORS}
            what_is |= {obj: f"furniture on '{room.name}'" for item in room.contents.items for obj in item.objects}
        return [
            Refusal(found.owner.name, _no_floor(found.owner, what_is[found.owner]))
            if isinstance(found, Room) and found.owner in doubtful and found.owner in what_is
            else found
            for found in self._found.values()
        ]

    def _check_may_be_a_floor(self, obj: SceneObject) -> None:
        if any(room.is_made_of(obj.original) for room in self._examples):
            return
        if obj.original in self._items:
            raise LikewiseError(_no_floor(obj, "an item of the example"))
        if obj in self._finder.copies:
            raise LikewiseError(_no_floor(obj, "a copy"))
        if obj.mark in NO_FLOORS:
            raise LikewiseError(_no_floor(obj, NO_FLOORS[obj.mark]))


def usable_targets(example: Room, targets: list[Room | Refusal]) -> list[Room]:
    """The targets that were not refused. Raises `LikewiseError` if there are none."""
    usable = [target for target in targets if isinstance(target, Room)]
    if not usable:
        raise no_target(example, [target for target in targets if isinstance(target, Refusal)])
    return usable


def no_target(example: Room, refusals: Sequence[Refusal]) -> LikewiseError:
    reasons = " ".join(refusal.reason for refusal in refusals[:3])
    remedy = f"Select the target floors, then '{example.owner.name}' last."
    if not example.is_alone:
        remedy = f"'{example.owner.name}' has no empty room. Use Pick Rooms, or select other floors first."
    return LikewiseError(reasons or f"There is no target. {remedy}")


def _may_be_an_item(room: Room) -> bool:
    is_top = room.floor.surface.level - room.owner.low[2] > TABLE_TOP and room.terrain is None
    return bool(is_top or room.floor.polygon.area < SMALLEST_TARGET)


def _no_floor(obj: SceneObject, what: str) -> str:
    return f"'{obj.name}' is {what}, not a floor. Deselect it."
