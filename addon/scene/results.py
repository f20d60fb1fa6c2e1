"""What every transfer tells of each target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import bpy

from ...core.scene.pairing.pairs import Pair
from ...core.scene.rooms.room import Room
from ...core.scene.rooms.targets import Refusal


@dataclass
class TransferResult:
    """A target that could not be used has only an `error`, which is also its note.

    One that is left empty has no `example`, and its note says why.
    """

    name: str
    target: bpy.types.Object | None = None
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    example: str | None = None  # the name of the room that it takes after


Result = TypeVar("Result", bound=TransferResult)


def results_for(targets: list[Room | Refusal], kind: type[Result], result_of: Callable[[Room], Result]) -> list[Result]:
    """One for each target, in order."""
    return [result_of(target) if isinstance(target, Room) else _without_example(target, kind) for target in targets]


def results_for_pairs(
    pairs: Sequence[Pair | Refusal], kind: type[Result], result_of: Callable[[Room], Result]
) -> list[Result]:
    """One for each target, in order. `result_of` is asked about those that have an example."""
    return [
        result_of(pair.target) if isinstance(pair, Pair) and pair.example else _without_example(pair, kind)
        for pair in pairs
    ]


def _without_example(found: Pair | Refusal, kind: type[Result]) -> Result:
    if isinstance(found, Refusal):
        return kind(found.name, notes=[found.reason], error=found.reason)
    return kind(found.target.name, found.target.owner.original, [f"Left empty. {found.reason}"])
