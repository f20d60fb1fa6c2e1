"""Makes one object into a linked duplicate that behaves on its target as the original does on the example."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import bpy
from mathutils import Matrix

from .animation import LOCATION, keys_location, play, players, without_location
from .identity import ID
from .links import is_pulling, object_links
from .made import MADE
from .marks import ITEM_MARKS
from .watch import existing


class Duplicator:
    """Makes objects that are in no collection yet, and can take back all that it made."""

    def __init__(self) -> None:
        self.made: list[bpy.types.ID] = []
        self._still: dict[bpy.types.Action, bpy.types.Action] = {}

    def keep(self, data: Any) -> Any:
        """Note new data, so that it is taken back with the rest."""
        if not isinstance(data, bpy.types.Object | bpy.types.Collection):
            data[MADE] = True
        self.made.append(data)
        return data

    def take_back(self) -> None:
        bpy.data.batch_remove(existing(self.made))

    def duplicate(
        self, source: bpy.types.Object, *, is_root: bool, travelling: Collection[bpy.types.Object]
    ) -> bpy.types.Object:
        """Constraints that tie the copy to anything but the `travelling` objects are left out."""
        copy = source.copy()
        self.made.append(copy)
        if copy.override_library:
            copy.make_local(clear_liboverride=True)
        for key in (*ITEM_MARKS, ID):
            if key in copy:
                del copy[key]
        for constraint in copy.constraints[:]:
            if is_pulling(constraint, travelling):
                copy.constraints.remove(constraint)
        if is_root:
            copy.parent = None
            if copy.animation_data:
                copy.driver_remove(LOCATION)
            for player in players(copy):
                play(player, self.still(player.action), like=player)
        return copy

    def still(self, action: bpy.types.Action) -> bpy.types.Action:
        """An action without its keys on the location, which would carry a copy back to the example."""
        if action not in self._still:
            self._still[action] = self.keep(without_location(action)) if keys_location(action) else action
        return self._still[action]


def relink(
    copy: bpy.types.Object,
    source: bpy.types.Object,
    counterparts: Mapping[bpy.types.Object, bpy.types.Object],
    motions: Mapping[bpy.types.Object, Matrix],
    assign: Callable[[Any, str, Any], None] = setattr,
) -> None:
    """Point a copy at the counterparts of what its source points at. `motions` says how each source was moved."""
    for holder, attribute in list(object_links(copy)):
        if (named := getattr(holder, attribute)) in counterparts:
            assign(holder, attribute, counterparts[named])
    for original in source.constraints:
        constraint = copy.constraints.get(original.name)
        named = original.target if constraint and constraint.type == original.type == "CHILD_OF" else None
        if named and named in motions and constraint.target == counterparts.get(named):
            wanted = motions[source] @ named.matrix_world @ original.inverse_matrix @ motions[source].inverted()
            assign(constraint, "inverse_matrix", (motions[named] @ named.matrix_world).inverted_safe() @ wanted)
            constraint.set_inverse_pending = False
