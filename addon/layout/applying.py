"""Brings the planned layouts of any number of examples into the file, as one change that is taken back if it fails."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import bpy

from ...core.scene.dimensions import REACH
from ...core.scene.rooms.room import Room
from ...core.steps import Progress, Steps
from ..blender.journal import Journal, journalled
from ..blender.layout_records import tidy_ids, write_records
from ..blender.removal import remove_objects
from ..blender.stances import Stances
from ..scene.results import TransferResult
from ..scene.scale import keep_real_size
from .chosen import ExampleReading
from .copies import CopyUpdate
from .factory import CopyFactory
from .inventory import Inventory
from .run import PlannedTarget
from .summary import list_layouts


@dataclass
class LayoutResult(TransferResult):
    collection: bpy.types.Collection | None = None
    placed: list[tuple[bpy.types.Object, bpy.types.Object]] = field(default_factory=list)
    left_out: list[tuple[bpy.types.Object, str]] = field(default_factory=list)
    stayed: list[tuple[bpy.types.Object, str]] = field(default_factory=list)  # also the parts of what is left out
    doubts: list[str] = field(default_factory=list)  # signs that the example was misread, which are also notes


def apply_steps(
    readings: Sequence[ExampleReading], targets: Sequence[PlannedTarget]
) -> Steps[dict[Room, LayoutResult]]:
    """Returns the result of each target."""
    update = LayoutUpdate(readings, targets)
    with journalled() as journal:
        yield from update.prepare(journal)
        update.commit(journal)
    return update.finish()


class LayoutUpdate:
    """`prepare` and `commit` it within one journal, which may hold other changes too, and then `finish` it."""

    def __init__(self, readings: Sequence[ExampleReading], targets: Sequence[PlannedTarget]) -> None:
        self._readings, self._reader, self._targets = readings, readings[0].reader, targets
        used = {target.originals.example: target.originals for target in targets}
        self._factories = {example: CopyFactory(originals) for example, originals in used.items()}
        self._inventories = {each.example: Inventory(each, readings) for each in readings if each.example in used}
        self._updates = [
            CopyUpdate(self._factories[each.example], each.room, each.record, each.edits, each.surroundings)
            for each in targets
        ]
        self._unwanted: list[bpy.types.Object] = []

    def prepare(self, journal: Journal) -> Steps[None]:
        """Make the new objects, out of sight."""
        for factory in self._factories.values():
            journal.on_failure(factory.take_back)
        for done, (target, update) in enumerate(zip(self._targets, self._updates, strict=True)):
            for _ in update.prepare(target.plan, target.layout):
                yield Progress(f"Copying to {target.room.name}", done / len(self._targets))

    def commit(self, journal: Journal) -> None:
        """Change the scene. The records are written last, and are not taken back."""
        shown = [obj for example in self._factories for obj in self._shown(example)]
        self._unwanted = [obj for update in self._updates for obj in update.commit(journal)]
        stances = Stances()
        for update in self._updates:
            update.note_stances(stances)
        journal.on_failure(tidy_ids)
        write_records(self._reader.scene, [target.record for target in self._targets], shown)

    def finish(self) -> dict[Room, LayoutResult]:
        """Do what cannot be taken back. Returns the result of each target."""
        scene, models = self._reader.scene, (factory.models.objects for factory in self._factories.values())
        for reading in self._readings:
            reading.remember()
        remove_objects(scene, [*self._unwanted, *(model for each in models for model in each)])
        tidy_ids()
        self._reader.view_layer.update()
        max(self._inventories.values(), key=lambda inventory: bool(inventory.doubts)).show()
        for update in self._updates:
            update.reveal()
        list_layouts(scene)
        notice = keep_real_size(self._reader)
        return {
            target.room: self._result(target, update, notice)
            for target, update in zip(self._targets, self._updates, strict=True)
        }

    def _shown(self, example: Room) -> list[bpy.types.Object]:
        """The visible objects that have a part in an example's layouts. Of the examples' copies, only the held do."""
        reader, targets = self._reader, [target for target in self._targets if target.example is example]
        enclosures = dict.fromkeys(room.contents.enclosure for room in (example, *(each.room for each in targets)))
        copies = reader.finder.copies_from(tuple(each.example for each in self._readings))
        near = [obj for enclosure in enclosures for obj in reader.index.near(enclosure.floor.polygon, REACH)]
        made = {obj for record in reader.earlier.records for obj in record.made()}
        found = [obj for obj in near if not (obj in copies and obj.original in made)]
        found += [obj for item in example.layout for obj in item.objects]
        for edits in (target.edits for target in targets):
            found += [obj for copy in edits.everything if copy.is_held for obj in edits.scene_objects(copy)]
        return [obj.original for obj in found if not obj.hidden]

    def _result(self, target: PlannedTarget, update: CopyUpdate, notice: list[str]) -> LayoutResult:
        inventory = self._inventories[target.example]
        doubts = [doubt.text for doubt in inventory.doubts]
        return LayoutResult(
            target.room.name,
            target.room.owner.original,
            notes=[*doubts, *notice, *target.plan.notes],
            example=target.example.name,
            collection=target.record.collection,
            placed=update.placed,
            stayed=inventory.reasons_with(target.left_out, target.absent),
            doubts=doubts,
            left_out=[(target.example.layout[item].root.original, reason) for item, reason in target.left_out],
        )
