"""What a job needs of the pairs that `SceneReader.pairs` gives."""

from collections.abc import Sequence

from ...core.errors import LikewiseError
from ...core.scene.pairing.pairs import Pair
from ...core.scene.rooms.room import Room
from ...core.scene.rooms.targets import Refusal, no_target


def targets_by_example(examples: Sequence[Room], pairs: Sequence[Pair | Refusal]) -> dict[Room, list[Room]]:
    """Only the examples that have a target, in their order. Raises `LikewiseError` if none has."""
    found: dict[Room, list[Room]] = {example: [] for example in examples}
    rooms = [pair for pair in pairs if isinstance(pair, Pair)]
    for pair in rooms:
        if pair.example:
            found[pair.example].append(pair.target)
    if not rooms:
        raise no_target(examples[0], [pair for pair in pairs if isinstance(pair, Refusal)])
    if not any(found.values()):
        raise LikewiseError(
            f"No room takes after '{examples[0].name}'. '{rooms[0].target.name}' is left empty. {rooms[0].reason} "
            "Use Pair Rooms to give it an example."
        )
    return {example: targets for example, targets in found.items() if targets}
