"""The state of the room picker: what is under the pointer, what has been clicked, and how that looks."""

import bpy

from ...core.errors import LikewiseError
from ...core.scene.rooms.purpose import is_vacant
from ...core.scene.rooms.room import Room
from ..scene.picks import Pick, picks_of, set_picks
from ..scene.reader import SceneReader
from . import diagram
from .drawing import WHITE, Colour, Drawing
from .pair_drawing import draw_filled, draw_name
from .pointing import Pointer

UNPICKED: Colour = (0.8, 0.8, 0.8, 0.6)
TINT = 0.25  # opacity of a room's fill


class Picker(Pointer):
    """Reads the scene once. Nothing in it changes before `save`."""

    def __init__(self, context: bpy.types.Context) -> None:
        self._reader = SceneReader(context, context.scene.likewise_layout.terrain)
        super().__init__(self._reader.all_rooms(), self._reader.metres)
        if not self.rooms:
            raise LikewiseError("This scene shows no floor. Add a plane, or unhide the floor under the walls.")
        self.examples: list[Room] = []
        self.targets: list[Room] = []
        picks = picks_of(context.scene)
        self._faces = [pick for pick in picks if pick.ref.extent]
        for pick in picks:
            room = None if pick.ref.extent else next((room for room in self.rooms if room.is_at(pick.ref)), None)
            if room:
                (self.examples if pick.is_example else self.targets).append(room)

    @property
    def has_example(self) -> bool:
        return bool(self.examples) or any(pick.is_example for pick in self._faces)

    def click(self, *, with_ctrl: bool = False) -> None:
        """The first room becomes an example, and later ones targets or, with Ctrl, examples. A second click lets go."""
        room = self.hovered
        if room is None:
            return
        was_picked = room in self.examples or (room in self.targets and not with_ctrl)
        self.examples = [example for example in self.examples if example is not room]
        self.targets = [target for target in self.targets if target is not room]
        if not was_picked:
            (self.examples if with_ctrl or not self.has_example else self.targets).append(room)

    def take_empty_rooms(self) -> None:
        rooms = [room for room in self.rooms if room not in self.examples and room not in self.targets]
        self.targets += [room for room in rooms if is_vacant(room.contents)]

    def save(self, context: bpy.types.Context) -> None:
        """Keep the picks, and select their floors so that no other selection takes their place."""
        rooms = [*self.examples, *self.targets]
        set_picks(context.scene, [*(Pick(room.name, room.ref, room in self.examples) for room in rooms), *self._faces])
        if rooms:
            for obj in context.selected_objects:
                obj.select_set(False)
            rooms[0].owner.original.select_set(True)
            context.view_layer.objects.active = rooms[0].owner.original

    def drawing(self) -> Drawing:
        drawing = Drawing(self._reader.metres)
        for room in self.rooms:
            drawing.outline(room.floor, UNPICKED, 1.0)
        colours = dict.fromkeys(self.targets, diagram.TARGET) | dict.fromkeys(self.examples, diagram.EXAMPLE)
        for room, colour in ({self.hovered: WHITE} | colours if self.hovered else colours).items():
            is_hovered = room is self.hovered
            draw_filled(drawing, room, colour, TINT * (1 + is_hovered))
            diagram.draw_floor(drawing, room.floor, colour, labelled=False)
            role = "Example" if room in self.examples else "Target" if room in colours else ""
            draw_name(drawing, room, ": ".join(filter(None, (role, _summary(room) if is_hovered else ""))))
        if self.hovered:
            diagram.draw_items(drawing, [item.shape for item in self.hovered.contents.items], diagram.ITEM)
        return drawing

    def advice(self) -> str:
        return "Click the rooms to furnish" if self.has_example else "Click the furnished room"


def _summary(room: Room) -> str:
    count = len(room.contents.items)
    return f"{room.floor.polygon.area:,.1f} m², {count or 'no'} item{'' if count == 1 else 's'}"
