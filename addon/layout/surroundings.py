"""The artist's own things on a target: props that hold their copies, and obstacles that copies avoid."""

from dataclasses import replace
from typing import NamedTuple

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.geometry.mesh import bounds_of
from ...core.geometry.stances import same
from ...core.geometry.transforms import is_rigid, transformed, turn_of
from ...core.scene.dimensions import REACH, RESTING_GAP
from ...core.scene.item import ItemShape, box_around, boxes_of, footprint
from ...core.scene.items.props import belonging
from ...core.scene.objects import SceneObject
from ...core.scene.rooms.room import Room
from ...core.wording import listed
from ..blender.layout_types import UNMOVED, LayoutRecord, Neighbour
from .edits import EarlierCopy, Edits
from .originals import Originals

UNSHIFTED = 0.005  # m by which the middle of a neighbour may differ from that at the last run


class Thing(NamedTuple):
    """Something of the artist's on a target."""

    objects: tuple[SceneObject, ...]
    shape: ItemShape
    is_item: bool  # of the room; otherwise it is hidden, or was left behind when the floor moved


class Surroundings:
    """Holds those copies of `edits` that have a prop. With `afresh`, the layout is planned around all obstacles.

    Otherwise one that came after the layout and is in no copy's way is late, so that adding it rearranges nothing.
    """

    def __init__(self, originals: Originals, room: Room, record: LayoutRecord, edits: Edits, *, afresh: bool) -> None:
        self._originals, self._room, self._record, self._edits = originals, room, record, edits
        self._reader, self._has_moved = originals.reader, not same(record.floor_motion, UNMOVED)
        self._is_first_run = record.neighbours is None and not record.entries
        self.props: dict[bpy.types.Object, EarlierCopy] = {}  # with a copy that each belongs with
        self.shared: set[bpy.types.Object] = set()  # meshes that hold other things besides a prop
        self._holders: list[EarlierCopy] = []
        self._resting: set[SceneObject] = set()  # those props that are on or in their copies
        items = [Thing(item.objects, item.shape, True) for item in room.contents.items]
        new = [thing for thing in (*items, *self._others(items)) if not all(map(self._is_known, thing.objects))]
        intruders = self._find_props(new)
        self._hold_supports()
        self._late = set() if afresh else self._late_among(items, set(new), set(intruders))

    def obstacles(self) -> tuple[tuple[ItemShape, ...], tuple[ItemShape, ...]]:
        """Those that the layout is planned around, and the late ones."""
        contents, edits = self._room.contents, self._edits
        added = [item for item in contents.items if item.root in self._late or item.root.original in self.props]
        late = [item.shape for item in added if item.root not in self._resting]
        for stray in edits.strays:
            if stray.is_held and not stray.is_instancer:
                late += [self._moved(shape, edits.carry(stray)) for shape in self._shapes_of(stray)]
        shapes = {item.shape for item in added}
        return tuple(shape for shape in contents.obstacles if shape not in shapes), tuple(late)

    def notes(self) -> tuple[str, ...]:
        """For an artist who has asked for another layout, and may wonder why some copies have not moved."""
        held = [copy.objects[0].name for copy in dict.fromkeys(self._holders)]
        return (f"Left in place, with your things on or at them: {listed(held)}.",) if held else ()

    def neighbours(self) -> dict[bpy.types.Object, Neighbour]:
        index, polygon = self._reader.index, self._room.floor.polygon
        near = [*index.near(polygon, REACH), *index.hidden_near(polygon, REACH)]
        made, late = set(self._record.made()), {obj.original for obj in self._late}
        first = {obj.original for obj in near} if self._is_first_run else self._record.came_first()
        return {
            obj.original: Neighbour(
                (obj.low + obj.high) / 2 / self._reader.metres, obj.original in late, obj.original in first
            )
            for obj in near
            if obj.original not in made and obj.original not in self.props
        }

    def _is_known(self, obj: SceneObject) -> bool:
        """Whether it is where the last run found it, in the world or on the floor."""
        found = (self._record.neighbours or {}).get(obj.original)
        if found is None:
            return False
        places = np.array([found.middle, transformed(self._record.floor_motion, found.middle)]) * self._reader.metres
        return bool(np.abs(places - (obj.whole.low + obj.whole.high) / 2).max(1).min() < UNSHIFTED)

    def _late_among(self, items: list[Thing], new: set[Thing], intruders: set[Thing]) -> set[SceneObject]:
        known = self._record.neighbours
        if known is None:
            return set()
        late = [thing for thing in items if thing not in new and known[thing.objects[0].original].is_late]
        late += [] if self._has_moved else new - intruders
        return {obj for thing in late for obj in thing.objects}

    def _others(self, items: list[Thing]) -> list[Thing]:
        """What may be a prop although it is no item of the room."""
        if self._record.neighbours is None:
            return []
        near = self._reader.index.hidden_near(self._room.floor.polygon, REACH)
        near += self._around_the_copies() if self._has_moved else []
        taken = {obj for thing in items for obj in thing.objects}
        found = [obj for obj in dict.fromkeys(near) if obj not in taken and not obj.inherited_mark]
        return [Thing((obj,), box_around([obj]), False) for obj in found if obj not in self._reader.finder.copies]

    def _around_the_copies(self) -> list[SceneObject]:
        """But for what belongs to the example or to another target, which may have taken this one's place."""
        index = self._reader.index
        copies = [obj for each in self._edits.everything for obj in self._edits.scene_objects(each)]
        if not copies:
            return []
        place = footprint(box_around(copies))
        others = [record for record in self._reader.earlier.records if record is not self._record]
        foreign = self._originals.travelling.union(*(record.neighbours or () for record in others))
        near = [*index.near(place, REACH), *index.hidden_near(place, REACH)]
        return [obj for obj in near if obj.original not in foreign]

    def _find_props(self, things: list[Thing]) -> list[Thing]:
        """Returns the things that are in a copy's way."""
        if not things or not self._record.entries:
            return []
        owners, shapes = self._boxes()
        found = belonging(boxes_of([thing.shape for thing in things]), boxes_of(shapes))
        for row, owner, rests in zip(found.things, found.copies, found.rests, strict=True):
            thing, copy = things[row], owners[owner]
            if self._reader.finder.copies.isdisjoint(thing.objects) and (rests or self._was_put_at(thing, copy)):
                copy.is_held = True
                self._holders.append(copy)
                self.props |= dict.fromkeys((obj.original for obj in thing.objects), copy)
                self.shared.update(obj.original for obj in thing.objects if obj.clump)
                self._resting.update(thing.objects if rests else ())
        return [things[row] for row in np.flatnonzero(found.intrudes)]

    def _was_put_at(self, thing: Thing, copy: EarlierCopy) -> bool:
        """Whether it is certain that a thing on the ground came after the copy. It holds no whole wood, though."""
        is_new = thing.is_item and self._record.neighbours is not None
        return not copy.is_instancer and (is_new or thing.objects[0].original in self._record.props)

    def _hold_supports(self) -> None:
        """A held copy that rests on another holds that one too, or it would be left in the air."""
        held = [shape for each in self._edits.everything if each.is_held for shape in self._shapes_of(each)[:1]]
        if held:
            owners, shapes = self._boxes()
            found = belonging(boxes_of(held), boxes_of(shapes))
            for row, under in zip(found.things[found.rests], found.copies[found.rests], strict=True):
                owners[under].is_held |= held[row].bottom < shapes[under].top + RESTING_GAP

    def _boxes(self) -> tuple[list[EarlierCopy], list[ItemShape]]:
        pairs = [(each, shape) for each in self._edits.everything for shape in self._shapes_of(each)]
        return [each for each, _ in pairs], [shape for _, shape in pairs]

    def _shapes_of(self, copy: EarlierCopy) -> list[ItemShape]:
        """Where a copy is now: one box, or one for each instance."""
        members = self._edits.scene_objects(copy)
        if not members:
            return []
        if copy.is_instancer:
            instances = [each for each in members[0].meshes if len(each.mesh.triangles)]
            return [box_around([SceneObject("", each.matrix, *bounds_of([each]))]) for each in instances]
        has_own_mesh = any(each.copy.data != each.source.data for each in copy.entries if each.copy and each.source)
        change = None if copy.is_swapped or has_own_mesh else self._edits.change(copy)
        if change is None or copy.number is None or not is_rigid(change):
            is_measurable = any(obj.meshes for obj in members)
            return [self._reader.index.items([members])[0].shape if is_measurable else box_around(members)]
        return [self._moved(self._edits.layout[copy.number].shape, change)]

    def _moved(self, shape: ItemShape, motion: Floats) -> ItemShape:
        """By a (4, 4) motion in Blender's units."""
        metres = self._reader.metres
        x, y, bottom = transformed(motion, np.array([*shape.centre, shape.bottom]) / metres) * metres
        angle = shape.angle + float(turn_of(motion))
        return replace(shape, centre=np.array([x, y]), angle=angle, bottom=bottom, top=bottom + shape.height)
