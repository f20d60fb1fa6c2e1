"""The rooms that the artist has picked, and how they and the selection name the floors. Cheap enough for a panel."""

from collections.abc import Iterable
from typing import NamedTuple

import bpy

from ...core.scene.floor_ref import FloorRef


class Pick(NamedTuple):
    name: str
    ref: FloorRef
    is_example: bool


class Selection(NamedTuple):
    """What counts now of the picks and of the selected objects other than the active one."""

    examples: list[Pick]
    picked_targets: list[Pick]
    selected_targets: list[bpy.types.Object]

    @property
    def example(self) -> Pick | None:
        """The first."""
        return self.examples[0] if self.examples else None


def picks_of(scene: bpy.types.Scene) -> list[Pick]:
    """Without those whose floor has been deleted."""
    stored = scene.likewise_rooms.picks if hasattr(scene, "likewise_rooms") else ()
    return [
        Pick(pick.name, FloorRef(pick.owner, tuple(pick.anchor), pick.extent), pick.is_example)
        for pick in stored
        if pick.owner and scene in pick.owner.users_scene
    ]


def set_picks(scene: bpy.types.Scene, picks: Iterable[Pick]) -> None:
    scene.likewise_rooms.picks.clear()
    for name, ref, is_example in picks:
        stored = scene.likewise_rooms.picks.add()
        stored.name, stored.is_example = name, is_example
        stored.owner, stored.anchor, stored.extent = ref.owner, ref.anchor, ref.extent
    scene.update_tag()


def read_selection(context: bpy.types.Context) -> Selection:
    """A fresh selection of floors wins over old picks, but a selected floor still stands for the rooms picked on it."""
    picks, active, selected = picks_of(context.scene), context.active_object, context.selected_objects
    examples, targets = ([pick for pick in picks if pick.is_example == wanted] for wanted in (True, False))
    others = [obj for obj in selected if obj != active]
    if others:
        examples = examples if any(pick.ref.owner == active for pick in examples) else []
        targets = [pick for pick in targets if pick.ref.owner in (selected if examples else others)]
    owners = {pick.ref.owner for pick in targets}
    return Selection(examples, targets, [obj for obj in others if obj not in owners])
