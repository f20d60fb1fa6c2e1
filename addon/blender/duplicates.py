"""Makes one object into a linked duplicate that behaves on its target as the original does on the example."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any

import bpy
from mathutils import Matrix

from .links import has_links, node_inputs, object_links
from .marks import ITEM_MARKS
from .watch import existing

MADE = "likewise_made"  # on data that exists only for Likewise's objects, and goes with them
PULLING = {
    "COPY_LOCATION",
    "COPY_TRANSFORMS",
    "CHILD_OF",
    "FOLLOW_PATH",
    "CLAMP_TO",
    "LIMIT_LOCATION",
    "LIMIT_DISTANCE",
}
SETTING_TYPES = {"BOOLEAN", "INT", "FLOAT", "ENUM"}
VIEW_STATE = {"show_expanded", "is_active", "active", "persistent_uid", "is_override_data"}


def rest_matrix(obj: bpy.types.Object) -> Matrix:
    """Where an object is in the world before its constraints."""
    if obj.parent is None:
        return obj.matrix_basis.copy()
    if obj.constraints and obj.parent_type == "OBJECT":
        return obj.parent.matrix_world @ obj.matrix_parent_inverse @ obj.matrix_basis
    return obj.matrix_world.copy()


def look_of(obj: bpy.types.Object) -> str:
    """A digest of an object's data and settings, which an untouched copy shares with its source."""
    traits: list[Any] = [data.name_full for data in (obj.data, obj.instance_collection) if data]
    traits += [slot.material and slot.material.name_full for slot in obj.material_slots if slot.link == "OBJECT"]
    traits += [obj.color[:], obj.display_type, obj.pass_index, bool(obj.animation_data and obj.animation_data.action)]
    traits += [(key, _plain(value)) for key, value in obj.items() if key not in ITEM_MARKS]
    traits += [constraint.type for constraint in obj.constraints if constraint.type not in PULLING]
    for modifier in obj.modifiers:
        settings = [p for p in modifier.bl_rna.properties if p.type in SETTING_TYPES and not p.is_readonly]
        traits += [
            modifier.type,
            *(_plain(getattr(modifier, p.identifier)) for p in settings if p.identifier not in VIEW_STATE),
        ]
        if modifier.type == "NODES":
            traits += [_plain(getattr(*link)) for link in node_inputs(modifier).values()]
    return hashlib.blake2b(repr(traits).encode(), digest_size=8).hexdigest()


def _plain(value: Any) -> Any:
    if isinstance(value, bpy.types.bpy_struct) or hasattr(value, "to_dict"):
        return None  # a copy names other objects than its source does
    if isinstance(value, set):
        return sorted(value)
    return [_plain(each) for each in value] if hasattr(value, "__len__") and not isinstance(value, str) else value


def _curve_lists(action: bpy.types.Action) -> Iterator[Any]:
    if hasattr(action, "layers"):  # from Blender 4.4
        yield from (bag.fcurves for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    else:
        yield action.fcurves


def _players(obj: bpy.types.Object) -> list[Any]:
    """Whatever plays an action on an object."""
    data = obj.animation_data
    return (
        [p for p in (data, *(strip for track in data.nla_tracks for strip in track.strips)) if p.action] if data else []
    )


def spins(obj: bpy.types.Object) -> bool:
    """Whether an object's rotation or scale is animated."""
    if not obj.animation_data:
        return False
    curves = [curve for player in _players(obj) for found in _curve_lists(player.action) for curve in found]
    return any(c.data_path.startswith(("rotation_", "scale")) for c in (*curves, *obj.animation_data.drivers))


def put_at(copy: bpy.types.Object, source: bpy.types.Object, matrix: Matrix) -> None:
    """Put a copy without a parent among the copies where `matrix` says, at every frame."""
    if not spins(copy) or copy.parent:
        copy.matrix_world = matrix
        return
    turn = matrix.to_3x3().normalized() @ source.matrix_basis.to_3x3().normalized().inverted_safe()
    if copy.rotation_mode == "QUATERNION":
        copy.delta_rotation_quaternion = turn.to_quaternion() @ source.delta_rotation_quaternion
    else:
        order = source.delta_rotation_euler.order
        copy.delta_rotation_euler = (turn @ source.delta_rotation_euler.to_matrix()).to_euler(order)
    copy.location = matrix.translation - copy.delta_location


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

    def duplicate(self, source: bpy.types.Object, *, is_root: bool) -> bpy.types.Object:
        copy = source.copy()
        self.made.append(copy)
        if copy.override_library:
            copy.make_local(clear_liboverride=True)
        for key in ITEM_MARKS:
            if key in copy:
                del copy[key]
        if is_root:
            copy.parent = None
            if copy.animation_data:
                self._hold_still(copy)
        return copy

    def _hold_still(self, copy: bpy.types.Object) -> None:
        """Keys and drivers on the location would carry a copy back to the example. Other animation stays."""
        copy.driver_remove("location")
        for player in _players(copy):
            action = player.action
            if not any(curve.data_path == "location" for found in _curve_lists(action) for curve in found):
                continue
            if action not in self._still:
                self._still[action] = self.keep(action.copy())
                self._still[action].use_fake_user = False
                for found in _curve_lists(self._still[action]):
                    for curve in [curve for curve in found if curve.data_path == "location"]:
                        found.remove(curve)
            slot = getattr(player, "action_slot", None)
            player.action = self._still[action]
            if slot:
                player.action_slot = player.action.slots[slot.identifier]


def relink(
    copy: bpy.types.Object,
    source: bpy.types.Object,
    counterparts: Mapping[bpy.types.Object, bpy.types.Object],
    motions: Mapping[bpy.types.Object, Matrix],
) -> None:
    """Point a copy at the counterparts of what its source points at. `motions` says how each source was moved."""
    if not has_links(copy):
        return
    for holder, attribute in list(object_links(copy)):
        if (named := getattr(holder, attribute)) in counterparts:
            setattr(holder, attribute, counterparts[named])
    for constraint in list(copy.constraints):
        original = source.constraints.get(constraint.name)
        named = getattr(original, "target", None)
        if original is None or constraint.type not in PULLING:
            continue
        if named is None or named not in motions:
            if constraint.owner_space == "WORLD":
                copy.constraints.remove(constraint)  # it would hold the copy on the example
        elif constraint.type == "CHILD_OF":
            wanted = motions[source] @ named.matrix_world @ original.inverse_matrix @ motions[source].inverted()
            constraint.inverse_matrix = (motions[named] @ named.matrix_world).inverted_safe() @ wanted
            constraint.set_inverse_pending = False
