"""Which material slot of a target stands for each material of the example."""

from itertools import count

import bpy
import numpy as np

from ...core.arrays import Ints
from ..blender.paint_records import PaintRecord
from .mesh_paint import Values
from .provenance import Provenance


class Slots:
    """The faces that Likewise painted remember the example's material, by its number in the record.

    So its slot is found again after the slots are reordered, and after the artist has put another material in it.
    `faces` has the (n, 1) slot of each face, and `offered` are the example's materials.
    """

    def __init__(
        self,
        obj: bpy.types.Object,
        record: PaintRecord,
        provenance: Provenance,
        faces: Values,
        offered: list[bpy.types.Material | None],
    ) -> None:
        self._obj, self._record, self._offered = obj, record, offered
        self._slot_of: dict[int, int] = {}  # by the number of a material
        self._find(provenance.labels(), faces[:, 0])

    @property
    def _held(self) -> list[bpy.types.Material | None]:
        return [slot.material for slot in self._obj.material_slots]

    def _find(self, painted: Ints, faces: Ints) -> None:
        held, moved = self._held, {}
        for number, material in self._record.materials.items():
            counts = np.bincount(faces[painted == number].clip(0), minlength=len(held))[: len(held)]
            used = [int(slot) for slot in np.argsort(-counts, kind="stable") if counts[slot]]
            if showing := [slot for slot in used if held[slot] == material]:
                self._slot_of[number] = showing[0]
            elif used and material in self._offered:
                moved[number] = used[0]
        # Faces that have joined those of another material were retouched, or lost their slot.
        slots = [*self._slot_of.values(), *moved.values()]
        self._slot_of |= {number: slot for number, slot in moved.items() if slots.count(slot) == 1}

    def numbers(self, faces: Values) -> Values:
        """For slots, the numbers of the materials that they stand for; NaN where that is none."""
        numbers = np.full(len(self._held) + 1, np.nan)
        numbers[list(self._slot_of.values())] = list(self._slot_of)
        return numbers.take(faces, mode="clip")

    def are_offered(self, faces: Values) -> bool:
        """Whether these slots hold nothing but materials of the example."""
        held = self._held
        return all(held[slot] in self._offered for slot in np.unique(faces.clip(0, len(held) - 1)))

    def renumbering(self) -> Ints:
        """For each slot as it was left, where it is now."""
        names, slots = self._names(), np.arange(max(len(self._record.slots), 1))
        for slot, name in enumerate(self._record.slots):
            if name in names and names[slot : slot + 1] != [name]:
                slots[slot] = names.index(name)
        return slots

    def let_stand_for(self, material: bpy.types.Material | None, faces: Values) -> None:
        """If these slots are all one, which holds a material of the artist's, that stays in place of `material`."""
        slots, held = np.unique(faces), self._held
        is_first = not self._record.materials and len(slots) == 1 and slots[0] < len(held)
        if is_first and held[slots[0]] not in (None, self._record.material, *self._offered):
            self._record.materials[0], self._slot_of[0] = material, int(slots[0])

    def for_offered(self, wanted: Ints) -> Ints:
        """The slot here for each of the example's, of which only the `wanted` are right. Adds those that it lacks."""
        slots = np.zeros(len(self._offered), np.int32)
        for index in wanted:
            slots[index] = self._slot_for(self._offered[index])
        return slots

    def _slot_for(self, material: bpy.types.Material | None) -> int:
        materials = self._record.materials
        for number, slot in self._slot_of.items():
            if materials[number] == material:
                return slot
        free = [slot for slot, held in enumerate(self._held) if held == material and slot not in self._slot_of.values()]
        if not free:
            self._obj.data.materials.append(material)
        number = next(number for number in count() if number not in materials)
        materials[number], self._slot_of[number] = material, free[0] if free else len(self._held) - 1
        return self._slot_of[number]

    def notes(self) -> list[str]:
        held, materials = self._held, self._record.materials
        return [
            f"'{self._obj.name}' keeps {_called(held[slot])} in place of {_called(materials[number])}."
            for number, slot in self._slot_of.items()
            if held[slot] != materials[number]
        ]

    def remember(self) -> None:
        self._record.materials = {number: self._record.materials[number] for number in sorted(self._slot_of)}
        self._record.slots = self._names()

    def _names(self) -> list[str]:
        return [slot.name for slot in self._obj.material_slots]


def _called(material: bpy.types.Material | None) -> str:
    return f"'{material.name}'" if material else "an empty slot"
