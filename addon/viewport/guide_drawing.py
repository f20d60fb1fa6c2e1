"""Reads the selection as Transfer would, and draws what it finds. Changes nothing."""

from dataclasses import dataclass, field, replace

import bpy
import numpy as np

from ...core.layout.designs.summary import RuleSummary, summarise
from ...core.layout.planner import Planner
from ...core.scene.floor_ref import FloorRef
from ...core.scene.item import Item
from ...core.scene.pairing.pairs import Pair
from ...core.scene.rooms.plausibility import doubts_about, staying_over
from ...core.scene.rooms.room import Room
from ...core.scene.rooms.targets import Refusal
from ...core.steps import Progress, Steps
from ...core.wording import counted
from ..blender.layout_records import read_records
from ..layout.paired import paired_steps
from ..scene.alignment import alignment_of, stored_alignment
from ..scene.arguments import FloorLike
from ..scene.picks import read_selection
from ..scene.reader import SceneReader
from ..scene.selection import example_and_targets
from . import diagram
from .drawing import Drawing, on_ground
from .pair_drawing import draw_pairs

TITLE_GAP = 0.12  # of the example's depth
MOST_RULES = 16  # that are drawn and listed
MOST_LABELLED = 6  # targets; with more, the labels would hide the floors


@dataclass
class ShownFloors:
    """The floors last shown, the examples first. They stay up while the artist clicks on what belongs to them.

    Objects are held by their session numbers, which survive undo and renaming.
    """

    refs: list[tuple[int, FloorRef]] = field(default_factory=list)
    example_count: int = 1
    members: set[int] = field(default_factory=set)


@dataclass
class ShownRule:
    """A rule of the example, with the session numbers of its objects."""

    summary: RuleSummary
    leading: set[int]
    members: set[int]

    def objects_for(self, role: str) -> set[int]:
        """A whole unit is dropped or guessed again, but only its anchor is a row or a grid."""
        return self.members if role in ("FEATURE", "GUESS") else self.leading


@dataclass
class GuideDrawing:
    drawing: Drawing
    floors: ShownFloors
    summary: str
    problems: list[str]
    rules: list[ShownRule]
    has_item: bool  # one is selected


def guide_steps(context: bpy.types.Context, last: ShownFloors, *, heat_map: bool) -> Steps[GuideDrawing | None]:
    """None if there is nothing to show. Raises `LikewiseError` if the example is no floor."""
    active = context.active_object if context.active_object in context.selected_objects else None
    given = _floors_to_show(context, active, last)
    if not given:
        return None
    readings, found = yield from paired_steps(context, *given, context.scene.likewise_layout.terrain)
    reader, examples = readings[0].reader, [each.example for each in readings]
    reading = next((each for each in readings if _item_of(reader, each.example, active)), readings[0])
    example, pairs = reading.example, [pair for pair in found if isinstance(pair, Pair)]
    targets = [pair.target for pair in pairs if pair.example is example]
    drawing, chosen = Drawing(reader.metres), _item_of(reader, example, active)
    if len(examples) > 1 or len(targets) < len(pairs):
        draw_pairs(drawing, examples, pairs)
    for done, target in enumerate(targets):
        yield Progress(f"Drawing {target.name}", done / len(targets))
        if chosen and heat_map:
            alignment = alignment_of(example, target, stored_alignment(reader, example, target))
            diagram.draw_heat(drawing, example.floor, chosen.shape.centre, target.floor, alignment)
        diagram.draw_floor(drawing, target.floor, diagram.TARGET, labelled=len(targets) <= MOST_LABELLED)
        diagram.draw_items(drawing, target.contents.obstacles, diagram.OBSTACLE)
    planner = Planner(example.floor, [item.shape for item in example.layout], fill=True)
    groups, rules = (planner.groups, summarise(planner.design)[:MOST_RULES]) if example.layout else ([], [])
    _draw_example(drawing, example, groups, rules)

    rooms = [*examples, *(pair.target for pair in pairs)]
    verdicts = {obj.original: verdict for room in rooms for obj, verdict in room.contents.verdicts.items()}
    members = {*verdicts, *(obj.original for obj in staying_over(example))}
    members.update(original for room in examples for item in room.layout for original in item.originals)
    verdicts |= {obj.original: why for obj, why in example.contents.stayed.items() if why.kind != "FLOOR"}
    if chosen:
        drawing.label([*chosen.shape.centre, chosen.shape.top], f"{chosen.shape.name} travels")
    elif active and active in verdicts:
        obj = reader.index.by_original[active]
        drawing.label((obj.low + obj.high) / 2, f"{active.name} stays: {verdicts[active].reason}")
    floors = ShownFloors(
        [(room.owner.original.session_uid, replace(room.ref, owner=None, joined=())) for room in rooms],
        len(examples),
        {original.session_uid for original in members},
    )
    summary = f"{counted(len(example.layout), 'item')}, {counted(len(groups), 'group')}"
    problems = [target.reason for target in found if isinstance(target, Refusal)]
    problems += [doubt.text for doubt in doubts_about(example, is_chosen=bool(reading.chosen))]
    return GuideDrawing(drawing, floors, summary, problems, [_shown(rule, example) for rule in rules], bool(chosen))


def _shown(rule: RuleSummary, example: Room) -> ShownRule:
    def numbers(items: list[int]) -> set[int]:
        return {original.session_uid for index in items for original in example.layout[index].originals}

    return ShownRule(rule, numbers(rule.leading), numbers(rule.items))


def _floors_to_show(
    context: bpy.types.Context, active: bpy.types.Object | None, last: ShownFloors
) -> tuple[list[FloorLike], list[FloorLike]] | None:
    """The examples and their targets."""
    selection = read_selection(context)
    if selection.example or selection.picked_targets:
        return example_and_targets(context)
    owners = {obj.session_uid: obj for obj in context.scene.objects}
    if last.refs and last.refs[0][0] in owners and (active is None or active.session_uid in last.members):
        examples, targets = (
            [replace(ref, owner=owners[number]) for number, ref in refs if number in owners]
            for refs in (last.refs[: last.example_count], last.refs[last.example_count :])
        )
        return [*examples], [*targets]
    if active is None:
        return None
    present = set(owners.values())
    records = [
        record for record in read_records(context.scene) if {record.example.owner, record.target.owner} <= present
    ]
    for record in records:
        is_floor = context.selected_objects in ([record.example.owner], [record.target.owner])
        if is_floor or any(active in (entry.source, entry.copy) for entry in record.entries):
            alike = [other for other in records if other.example.owner == record.example.owner]
            return list(dict.fromkeys(each.example for each in (record, *alike))), [each.target for each in alike]
    return example_and_targets(context)


def _item_of(reader: SceneReader, example: Room, obj: bpy.types.Object | None) -> Item | None:
    """The item that an object is a part of, or a copy of."""
    if obj is None:
        return None
    entries = (entry for record in reader.earlier.records for entry in record.entries)
    source = next((entry.source for entry in entries if entry.copy == obj), obj)
    return next((item for item in example.layout if source in item.originals), None)


def _draw_example(drawing: Drawing, example: Room, groups: list[list[int]], rules: list[RuleSummary]) -> None:
    floor, items = example.floor, [item.shape for item in example.layout]
    diagram.draw_floor(drawing, floor, diagram.EXAMPLE, labelled=True)
    diagram.draw_items(drawing, items, diagram.ITEM)
    for group in groups:
        diagram.draw_group(drawing, floor, [items[index] for index in group])
    for rule in rules:
        if rule.choices:
            diagram.draw_rule(drawing, floor, [items[index] for index in rule.items], rule.title)
    west, south, east, north = floor.polygon.bounds
    below = np.array([[(west + east) / 2, south - TITLE_GAP * (north - south)]])
    drawing.label(on_ground(floor, below)[0], f"Example: {floor.name}", diagram.EXAMPLE)
