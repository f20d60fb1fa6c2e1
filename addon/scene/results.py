"""What every transfer tells of each target."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

import bpy

from ...core.scene.rooms.room import Room
from ...core.scene.rooms.targets import Refusal


@dataclass
class TransferResult:
    """A target that could not be used has only an `error`, which is also its note."""

    name: str
    target: bpy.types.Object | None = None
    notes: list[str] = field(default_factory=list)
    error: str | None = None


Result = TypeVar("Result", bound=TransferResult)


def results_for(targets: list[Room | Refusal], kind: type[Result], result_of: Callable[[Room], Result]) -> list[Result]:
    """One for each target, in order."""
    return [
        result_of(target) if isinstance(target, Room) else kind(target.name, notes=[target.reason], error=target.reason)
        for target in targets
    ]
