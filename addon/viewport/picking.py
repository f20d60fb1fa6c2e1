"""The state of the room picker: what is under the pointer, what has been clicked, and how that looks."""

import bpy
import numpy as np
import shapely

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.scene.floor import Floor
from ...core.scene.rooms.purpose import is_vacant
from ...core.scene.rooms.room import Room
from ..scene.picks import Pick, picks_of, set_picks
from ..scene.reader import SceneReader
from . import diagram
from .drawing import WHITE, Colour, Drawing, on_ground

UNPICKED: Colour = (0.8, 0.8, 0.8, 0.6)
TINT = 0.25  # opacity of a room's fill
SETTLING = 4  # steps in which a ray finds uneven ground


class Picker:
    """Reads the scene once. Nothing in it changes before `save`."""

    def __init__(self, context: bpy.types.Context) -> None:
        self._reader = SceneReader(context, context.scene.likewise_layout.terrain)
        self.rooms = self._reader.all_rooms()
        if not self.rooms:
            raise LikewiseError("This scene shows no floor. Add a plane, or unhide the floor under the walls.")
        self.hovered: Room | None = None
        self.example: Room | None = None
        self.targets: list[Room] = []
        picks = picks_of(context.scene)
        self._faces = [pick for pick in picks if pick.ref.extent]
        for pick in picks:
            room = None if pick.ref.extent else next((room for room in self.rooms if room.is_at(pick.ref)), None)
            if room:
                self._take(room, is_example=pick.is_example)

    @property
    def has_example(self) -> bool:
        return self.example is not None or any(pick.is_example for pick in self._faces)

    def hover(self, origin: Floats, direction: Floats) -> bool:
        """Find the nearest room along a ray in Blender units. Returns whether that is another than before."""
        start = np.asarray(origin, float) * self._reader.metres
        hits = [(_distance(room.floor, start, np.asarray(direction, float)), room) for room in self.rooms]
        distance, room = min(hits, key=lambda hit: (round(hit[0], 2), hit[1].floor.polygon.area))
        before, self.hovered = self.hovered, room if np.isfinite(distance) else None
        return before is not self.hovered

    def click(self, *, as_example: bool = False) -> None:
        """The first room becomes the example and later ones targets. A second click lets a room go."""
        room = self.hovered
        if room is None:
            return
        was_picked = room is self.example or (room in self.targets and not as_example)
        self.example = None if room is self.example else self.example
        self.targets = [target for target in self.targets if target is not room]
        if not was_picked:
            self._take(room, is_example=as_example or not self.has_example)

    def take_empty_rooms(self) -> None:
        rooms = [room for room in self.rooms if room is not self.example and room not in self.targets]
        self.targets += [room for room in rooms if is_vacant(room.contents)]

    def save(self, context: bpy.types.Context) -> None:
        """Keep the picks, and select their floors so that no other selection takes their place."""
        rooms = [room for room in (self.example, *self.targets) if room]
        picks = [Pick(room.name, room.ref, room is self.example) for room in rooms]
        picks += [pick for pick in self._faces if not (pick.is_example and self.example)]
        set_picks(context.scene, picks)
        if rooms:
            for obj in context.selected_objects:
                obj.select_set(False)
            rooms[0].owner.original.select_set(True)
            context.view_layer.objects.active = rooms[0].owner.original

    def drawing(self) -> Drawing:
        drawing = Drawing(self._reader.metres)
        for room in self.rooms:
            drawing.outline(room.floor, UNPICKED, 1.0)
        colours = dict.fromkeys(self.targets, diagram.TARGET)
        colours |= {self.example: diagram.EXAMPLE} if self.example else {}
        for room, colour in ({self.hovered: WHITE} | colours if self.hovered else colours).items():
            floor, is_hovered = room.floor, room is self.hovered
            rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(floor.polygon))
            drawing.triangles(on_ground(floor, rings).reshape(-1, 4, 3)[:, :3], (*colour[:3], TINT * (1 + is_hovered)))
            diagram.draw_floor(drawing, floor, colour, labelled=False)
            role = "Example" if room is self.example else "Target" if room in colours else ""
            text = ": ".join(filter(None, (role, _summary(room) if is_hovered else "")))
            drawing.label(on_ground(floor, np.array([room.middle]))[0], text)
        if self.hovered:
            diagram.draw_items(drawing, [item.shape for item in self.hovered.contents.items], diagram.ITEM)
        return drawing

    def _take(self, room: Room, *, is_example: bool) -> None:
        if is_example:
            self.example = room
        else:
            self.targets.append(room)


def _summary(room: Room) -> str:
    count = len(room.contents.items)
    return f"{room.floor.polygon.area:,.1f} m², {count or 'no'} item{'' if count == 1 else 's'}"


def _distance(floor: Floor, start: Floats, direction: Floats) -> float:
    """Along a ray to where it meets a floor; infinite if it misses."""
    if abs(direction[2]) < 1e-6:
        return np.inf
    distance = (floor.surface.level - start[2]) / direction[2]
    for _ in range(0 if floor.surface.is_level else SETTLING):
        distance = (floor.surface.heights((start + distance * direction)[None, :2])[0] - start[2]) / direction[2]
    hits = distance > 0 and shapely.contains_xy(floor.polygon, *(start + distance * direction)[:2])
    return float(distance) if hits else np.inf
