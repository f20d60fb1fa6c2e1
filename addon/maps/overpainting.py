"""Writes maps into one mesh. It sets the artist's own paint aside, and takes away what moved lots have left."""

from collections.abc import Iterator
from itertools import count

import bpy
import numpy as np
import shapely

from ...core.arrays import Bools, Ints
from ...core.maps.floor_faces import FloorFaces
from ...core.maps.sheet import Sheet
from ...core.scene.rooms.room import Room
from ..blender.maps import KEPT, MATERIALS, Map, maps_on
from ..blender.paint_records import PaintRecord, digest
from .mesh_paint import MeshPaint, Values, blank
from .provenance import OWN_FLOOR, Provenance, remove_provenance, strays
from .slots import Slots

LONGEST_NAME = 63  # bytes
UNCHANGED = 1e-5


class Overpainter:
    """Nothing changes before `write`, which also brings the `record` and the `notes` up to date.

    `materials` are the example's. `grounds` say where the earlier paint of each lot may stay.
    """

    def __init__(
        self,
        obj: bpy.types.Object,
        record: PaintRecord,
        materials: list[bpy.types.Material | None],
        grounds: dict[int, shapely.Geometry],
        notes: dict[Room, list[str]],
    ) -> None:
        self._obj, self._record, self._materials, self._grounds, self._notes = obj, record, materials, grounds, notes
        self._maps = maps_on(obj)
        self._mesh_paint = MeshPaint(obj)
        self.optional_material: bpy.types.Material | None = None  # the example's, which gives way to the mesh's own
        self._hand_painted: dict[Map, list[Room]] = {}  # the floors on which a map holds work of the artist's
        self._from_version_1: dict[Map, list[Room]] = {}  # the floors on which it is as that version wrote it

    def find_hand_paint(self, sheet: Sheet, faces_of: dict[Room, FloorFaces], destinations: list[Map]) -> None:
        """Find the paint that these maps would cover or replace, and that no earlier run wrote."""
        names = {destination.name for destination in destinations}
        for paint_map in (paint_map for paint_map in self._maps if paint_map.name in names):
            elements_of = {room: floor_faces.elements(paint_map.domain) for room, floor_faces in faces_of.items()}
            if paint_map not in destinations:  # all of it goes, from walls and undersides too
                elements_of = dict.fromkeys(faces_of, np.arange(sheet.count(paint_map.domain)))
            values = self._mesh_paint.read(paint_map, np.concatenate(list(elements_of.values())))
            provenance = self._provenance(sheet, paint_map)
            slots = self._slots(paint_map, provenance, values)
            for room, elements in elements_of.items():
                if self._take_over(paint_map, values, faces_of[room], slots):
                    self._from_version_1.setdefault(paint_map, []).append(room)
                    elements = np.setdiff1d(elements, faces_of[room].elements(paint_map.domain))
                if _holds_work(paint_map, values, elements, provenance):
                    self._hand_painted.setdefault(paint_map, []).append(room)

    def is_hand_painted(self, paint_map: Map) -> bool:
        return paint_map in self._hand_painted

    def _take_over(self, paint_map: Map, values: Values, floor_faces: FloorFaces, slots: Slots | None) -> bool:
        """Whether a floor's paint is as version 1 wrote it. Its digest is then dropped."""
        if not self._record.digests:
            return False
        own = values[floor_faces.own(paint_map.domain)]
        if (found := digest(paint_map.name, own)) not in self._record.digests:
            return False
        self._record.digests.remove(found)
        return slots is None or slots.are_offered(own)

    def write(
        self,
        sheet: Sheet,
        faces_of: dict[Room, FloorFaces],
        lots: dict[Room, int],
        strokes: dict[Map, dict[Room, Values]],
    ) -> None:
        """`strokes` have the values at the elements of each floor."""
        for paint_map in self._maps:
            if paint_map not in strokes and any(paint_map.name == destination.name for destination in strokes):
                self._make_way(paint_map)
        self._forget_removed_maps()
        for paint_map in dict.fromkeys([*strokes, *(self._record.constants if self._grounds else ())]):
            elements_of = {room: faces_of[room].elements(paint_map.domain) for room in strokes.get(paint_map, ())}
            self._write(sheet, paint_map, elements_of, lots, strokes.get(paint_map, {}))

    def _make_way(self, paint_map: Map) -> None:
        """For a map of the same name and another type."""
        if paint_map in self._hand_painted:
            self._mesh_paint.rename(paint_map, self._kept_name(paint_map, self._hand_painted[paint_map]))
        else:
            self._mesh_paint.remove(paint_map)

    def _forget_removed_maps(self) -> None:
        """One that was renamed or converted is the artist's."""
        self._maps = maps_on(self._obj)
        for paint_map in list(self._record.constants):
            if not self._has(paint_map):
                remove_provenance(self._obj.data, paint_map)
                del self._record.constants[paint_map]

    def _has(self, paint_map: Map) -> bool:
        return paint_map in self._maps or (paint_map.kind == "MATERIALS" and bool(self._obj.material_slots))

    def _write(
        self,
        sheet: Sheet,
        paint_map: Map,
        elements_of: dict[Room, Ints],
        lots: dict[Room, int],
        strokes: dict[Room, Values],
    ) -> None:
        """Write one map on the floors that have strokes, and take it off the ground that lots have left."""
        painted = np.concatenate([np.empty(0, np.int32), *elements_of.values()])
        provenance = self._provenance(sheet, paint_map)
        left = self._left_behind(sheet, paint_map, provenance, painted)
        if not strokes and not len(left):
            return
        if self._has(paint_map):
            values = self._mesh_paint.read(paint_map, np.concatenate([painted, left]))
        else:
            values = _unpainted(paint_map, sheet.count(paint_map.domain), next(iter(strokes.values())))
        if slots := self._slots(paint_map, provenance, values):
            provenance.renumber_beneath(slots.renumbering())

        theirs = {room: ~provenance.is_ours(elements, values) for room, elements in elements_of.items()}
        restored = provenance.withdraw(left, values)
        if slots and strokes:
            if self.optional_material:
                slots.let_stand_for(self.optional_material, values[painted])
            strokes = self._in_own_slots(slots, strokes, sheet.count("FACE"))
        self._set_aside(paint_map, values, elements_of, theirs, strokes)
        for room in (room for room in strokes if lots[room] != OWN_FLOOR):
            covered = elements_of[room][theirs[room]]
            provenance.note_beneath(covered, self._beneath(paint_map, room, values, covered))

        for room, elements in elements_of.items():
            values[elements] = strokes[room]
        values = self._mesh_paint.write(paint_map, values, np.concatenate([restored, painted]))
        for room, elements in elements_of.items():
            provenance.sign(elements, values, lots[room])
        self._record.constants[paint_map] = provenance.store(self._obj.data)
        if slots:
            slots.remember()

    def _provenance(self, sheet: Sheet, paint_map: Map) -> Provenance:
        constants = self._record.constants.get(paint_map)
        return Provenance(self._obj.data, paint_map, sheet.count(paint_map.domain), constants)

    def _slots(self, paint_map: Map, provenance: Provenance, values: Values) -> Slots | None:
        """For materials by face, what their slots mean. The provenance then goes by that."""
        if paint_map.kind != "MATERIALS":
            return None
        slots = Slots(self._obj, self._record, provenance, values, self._materials)
        provenance.meaning = slots.numbers
        return slots

    def _left_behind(self, sheet: Sheet, paint_map: Map, provenance: Provenance, painted: Ints) -> Ints:
        """The elements that were painted for a lot, lie off it, and are not about to be `painted` again."""
        elements, lots = provenance.painted_for(self._grounds)
        others = ~np.isin(elements, painted)
        elements, lots = elements[others], lots[others]
        return elements[strays(sheet.points(paint_map.domain, elements), lots, self._grounds)]

    def _beneath(self, paint_map: Map, room: Room, values: Values, elements: Ints) -> Values:
        """What a lot covers at some elements. Version 1 has left of that only what it set aside."""
        if room not in self._from_version_1.get(paint_map, ()):
            return values[elements]
        if copies := self._copies_of(paint_map):
            return self._mesh_paint.read(copies[0], elements)[elements]
        return _unpainted(paint_map, len(elements), values)

    def _set_aside(
        self,
        paint_map: Map,
        old: Values,
        elements_of: dict[Room, Ints],
        theirs: dict[Room, Bools],
        strokes: dict[Room, Values],
    ) -> None:
        """Copy the whole map, if the strokes would cover paint of the artist's that is kept nowhere else."""
        covered = {}
        for room in self._hand_painted.get(paint_map, ()):
            differs = ~np.isclose(old[elements_of[room]], strokes[room], 0, UNCHANGED).all(1)
            covered[room] = elements_of[room][theirs[room] & differs]
        if not any(map(len, covered.values())):
            return
        copies = [self._mesh_paint.read(copy) for copy in self._copies_of(paint_map)]
        rooms = [
            room
            for room, lost in covered.items()
            if len(lost) and not any(np.allclose(old[lost], copy[lost], 0, UNCHANGED) for copy in copies)
        ]
        if rooms:
            whole, kind = self._mesh_paint.read(paint_map), paint_map.kind if paint_map.kind == "GROUP" else "ATTRIBUTE"
            kept = paint_map._replace(name=self._kept_name(paint_map, rooms), kind=kind)
            self._mesh_paint.write(kept, whole, np.arange(len(whole)))

    def _copies_of(self, paint_map: Map) -> list[Map]:
        return [other for other in self._maps if _is_copy(other, paint_map)]

    def _kept_name(self, paint_map: Map, rooms: list[Room]) -> str:
        """A free name for the artist's paint, which the notes of these floors then give."""
        taken = {*self._obj.data.attributes.keys(), *self._obj.vertex_groups.keys()}
        name = next(name for name in _kept_names(paint_map.name) if name not in taken)
        for room in rooms:
            self._notes[room].append(f"The earlier '{paint_map.name}' of '{self._obj.name}' is kept as '{name}'.")
        return name

    def _in_own_slots(self, slots: Slots, strokes: dict[Room, Values], faces: int) -> dict[Room, Values]:
        """The example's slot numbers as this object's, adding the materials that it lacks."""
        if not self._obj.material_slots and sum(map(len, strokes.values())) < faces:
            self._obj.data.materials.append(None)  # the other faces keep having none
        own = slots.for_offered(np.unique(np.concatenate(list(strokes.values()))))
        for room in strokes:
            self._notes[room] += slots.notes()
        return {room: own[stroke] for room, stroke in strokes.items()}


def _unpainted(paint_map: Map, elements: int, paint: Values) -> Values:
    """The values beside some paint: zero, or a black that is as transparent as the paint ever is."""
    values = blank(paint_map, elements)
    values[:, 3:] = paint[:, 3:].min(initial=1)
    return values


def _holds_work(paint_map: Map, values: Values, elements: Ints, provenance: Provenance) -> bool:
    """Whether the artist has painted some elements, or retouched Likewise's paint on them."""
    theirs = elements[~provenance.is_ours(elements, values)]
    if not len(theirs) or _is_blank(paint_map, values[elements]):
        return False
    return bool(provenance.is_written(theirs).any()) or not _is_blank(paint_map, values[theirs])


def _is_blank(paint_map: Map, values: Values) -> bool:
    """Whether a map holds no work: nothing but black or zero, or one material."""
    if paint_map.name == MATERIALS:
        return bool((values == values[:1]).all())
    return not values[:, :3].any() and (values[:, 3:] == values[:1, 3:]).all()


def fitted_name(name: str, ending: str = "") -> str:
    return name.encode()[: LONGEST_NAME - len(ending)].decode(errors="ignore") + ending


def _kept_names(name: str) -> Iterator[str]:
    return (fitted_name(name, f"{KEPT}.{number:03}" if number else KEPT) for number in count())


def _is_copy(other: Map, paint_map: Map) -> bool:
    """Whether a map is one that was set aside from another."""
    is_named = other.is_kept and paint_map.name.startswith(other.name.rpartition(KEPT)[0])
    return is_named and (other.domain, other.data_type) == (paint_map.domain, paint_map.data_type)
