"""The state of Pair Rooms: the pairing that a transfer would use, and what the artist has clicked."""

import bpy

from ...core.scene.pairing.pairs import Pair
from ...core.scene.rooms.room import Room
from ...core.scene.rooms.targets import Refusal, no_target
from ...core.steps import finish
from ..layout.applying import LayoutResult
from ..layout.fixing import Wanted, set_example_steps
from ..layout.paired import paired_steps
from ..scene.arguments import FloorLike
from ..scene.selection import example_and_targets
from .drawing import WHITE, Drawing
from .pair_drawing import draw_pairs
from .pointing import Pointer


class PairEditor(Pointer):
    """Reads the scene once. Nothing in it changes before `save`."""

    def __init__(self, context: bpy.types.Context) -> None:
        floors = example_and_targets(context)
        paired = finish(paired_steps(context, *floors, context.scene.likewise_layout.terrain))
        self._reader, self._target_floors, self.examples = paired.readings[0].reader, floors[1], paired.examples
        self.pairs = {pair.target: pair for pair in paired.pairs if isinstance(pair, Pair)}
        if not self.pairs:
            raise no_target(self.examples[0], [pair for pair in paired.pairs if isinstance(pair, Refusal)])
        super().__init__([*self.pairs, *self.examples], self._reader.metres)
        self.brush: Room | None = None  # the example that a click gives; None goes through them in turn
        self._wanted: dict[Room, Wanted] = {}

    def click(self, *, with_ctrl: bool = False) -> None:
        """On an example, takes it up or puts it down. On a target, gives it that one or the next; Ctrl guesses."""
        room = self.hovered
        if room in self.examples:
            self.brush = None if room is self.brush else room
        elif room and with_ctrl:
            self.pairs[room], self._wanted[room] = self._guess(room), "GUESS"
        elif room:
            example = self._next_after(self.pairs[room].example)
            self.pairs[room] = Pair(room, example, "" if example else "It is set to stay empty.", is_fixed=True)
            self._wanted[room] = example.ref if example else None

    def save(self, context: bpy.types.Context) -> list[LayoutResult]:
        """Returns the results of the rooms that had a layout, and have another now."""
        wanted: dict[FloorLike, Wanted] = {room.ref: example for room, example in self._wanted.items()}
        return finish(set_example_steps(context, wanted)) if wanted else []

    def drawing(self) -> Drawing:
        drawing = Drawing(self._reader.metres)
        draw_pairs(drawing, self.examples, list(self.pairs.values()))
        for room in filter(None, (self.brush, self.hovered)):
            drawing.outline(room.floor, WHITE)
        return drawing

    def advice(self) -> str:
        pair = self.pairs.get(self.hovered) if self.hovered else None
        click = f"Click rooms to give them '{self.brush.name}'" if self.brush else "Click a room for the next example"
        if pair is None:
            return click
        state = f"takes after '{pair.example.name}'." if pair.example else f"is left empty. {pair.reason}"
        return f"'{pair.target.name}' {state}  {click}"

    def _next_after(self, example: Room | None) -> Room | None:
        if self.brush:
            return None if example is self.brush else self.brush
        in_turn = [None, *self.examples]
        return in_turn[(in_turn.index(example) + 1) % len(in_turn)]

    def _guess(self, room: Room) -> Pair:
        pairs = finish(self._reader.pairs(self.examples, self._target_floors, fixed=()))
        guessed = (pair for pair in pairs if isinstance(pair, Pair) and pair.target.place == room.place)
        return next(guessed, Pair(room, None))._replace(target=room)
