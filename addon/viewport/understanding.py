"""Reads the selection as Transfer Layout would, and draws what it finds. Changes nothing."""

from dataclasses import dataclass, field

import bpy
import numpy as np

from ...core.layout.planner import Planner
from ...core.mapping.alignment import rank_alignments
from ...core.steps import Progress, Steps
from ..operators.layout import counted
from ..scene.items import SceneItem, read_items
from ..scene.records import Place, stored_alignment
from ..scene.selection import example_and_targets
from ..scene.site import FloorLike, Refusal, SceneFloor, Site
from ..settings.rooms import wish_of
from . import diagram
from .drawing import Drawing, on_ground

TITLE_GAP = 0.12  # of the example's depth
MOST_LABELLED = 6  # targets; with more, the labels would hide the floors


@dataclass
class Subject:
    """The floors last shown, the example first. They stay up while the artist clicks on what belongs to them.

    Objects are held by their session numbers, which survive undo and renaming.
    """

    floors: list[tuple[int, Place]] = field(default_factory=list)
    members: set[int] = field(default_factory=set)


@dataclass
class Understanding:
    drawing: Drawing
    subject: Subject
    summary: str
    problems: list[str]


def understanding_steps(context: bpy.types.Context, last: Subject, *, heat_map: bool) -> Steps[Understanding | None]:
    """None if there is nothing to show. Raises `LikewiseError` if the example is no floor."""
    site = Site(context, context.scene.likewise_layout.terrain)
    active = context.active_object if context.active_object in context.selected_objects else None
    things = _floors_to_show(context, site, active, last)
    if not things:
        return None
    example = site.example(things[0])
    found = yield from site.target_steps(example, things[1:])
    targets = [target for target in found if isinstance(target, SceneFloor)]
    items, drawing = read_items(site, example), Drawing(site.metres)
    chosen = _item_of(site, items, active)
    for index, target in enumerate(targets):
        yield Progress(f"Drawing {target.floor.name}", index / len(targets))
        if chosen and heat_map:
            _draw_heat(drawing, example, chosen, target)
        diagram.draw_floor(drawing, target.floor, diagram.TARGET, labelled=len(targets) <= MOST_LABELLED)
        diagram.draw_items(drawing, target.survey.obstacles, diagram.OBSTACLE)
    groups = _draw_example(drawing, example, items)
    floors = [example, *targets]
    verdicts = {site.objects[solid]: why for floor in floors for solid, why in floor.survey.verdicts.items()}
    if chosen:
        drawing.label([*chosen.item.centre, chosen.item.top], f"{chosen.item.name} travels")
    elif active and active in verdicts:
        solid = site.solids[active]
        drawing.label((solid.low + solid.high) / 2, f"{active.name} stays: {verdicts[active].lower()}")
    members = {*verdicts, *(obj for item in items for obj in item.objects)}
    subject = Subject(
        [(floor.owner.session_uid, floor.place._replace(owner=None, joined=())) for floor in floors],
        {obj.session_uid for obj in members},
    )
    summary = f"{counted(len(items), 'item')}, {counted(groups, 'group')}"
    return Understanding(drawing, subject, summary, [target.reason for target in found if isinstance(target, Refusal)])


def _floors_to_show(
    context: bpy.types.Context, site: Site, active: bpy.types.Object | None, last: Subject
) -> list[FloorLike]:
    """The example, then its targets."""
    if any(wish_of(context)[:2]):  # picked rooms
        example, targets = example_and_targets(context)
        return [example, *targets]
    owners = {obj.session_uid: obj for obj in site.solids}
    if last.floors and last.floors[0][0] in owners and (active is None or active.session_uid in last.members):
        return [place._replace(owner=owners[number]) for number, place in last.floors if number in owners]
    if active is None:
        return []
    records = [record for record in site.records if {record.example.owner, record.target.owner} <= site.solids.keys()]
    for record in records:
        is_floor = context.selected_objects in ([record.example.owner], [record.target.owner])
        if is_floor or any(active in (entry.source, entry.copy) for entry in record.entries):
            return [record.example, *(other.target for other in records if other.example == record.example)]
    example, targets = example_and_targets(context)
    return [example, *targets]


def _item_of(site: Site, items: list[SceneItem], obj: bpy.types.Object | None) -> SceneItem | None:
    """The item that an object is a part of, or a copy of."""
    if obj is None:
        return None
    source = next((entry.source for record in site.records for entry in record.entries if entry.copy == obj), obj)
    return next((item for item in items if source in item.objects), None)


def _draw_heat(drawing: Drawing, example: SceneFloor, item: SceneItem, target: SceneFloor) -> None:
    alignment = stored_alignment(example, target) or rank_alignments(example.floor.outline, target.floor.outline)[0]
    diagram.draw_heat(drawing, example.floor, item.item.centre, target.floor, alignment)


def _draw_example(drawing: Drawing, example: SceneFloor, scene_items: list[SceneItem]) -> int:
    """Returns the number of groups."""
    floor, items = example.floor, [item.item for item in scene_items]
    diagram.draw_floor(drawing, floor, diagram.EXAMPLE, labelled=True)
    diagram.draw_items(drawing, items, diagram.ITEM)
    groups = [group for group in Planner(floor, items).groups if len(group) > 1] if items else []
    for group in groups:
        diagram.draw_group(drawing, floor, [items[index] for index in group])
    west, south, east, north = floor.polygon.bounds
    below = np.array([[(west + east) / 2, south - TITLE_GAP * (north - south)]])
    drawing.label(on_ground(floor, below)[0], f"Example: {floor.name}", diagram.EXAMPLE)
    return len(groups)
