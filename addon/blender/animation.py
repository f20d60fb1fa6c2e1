"""An object's actions and drivers."""

import hashlib
from collections.abc import Iterator
from typing import Any

import bpy

from .arrays import read

LOCATION = "location"  # the path of the curves that would carry a copy back to the example


def players(obj: bpy.types.Object) -> list[Any]:
    """Whatever plays an action on an object: its animation data and its strips."""
    data = obj.animation_data
    if not data:
        return []
    strips = [strip for track in data.nla_tracks for strip in track.strips]
    return [player for player in (data, *strips) if player.action]


def curves_of(action: bpy.types.Action) -> list[bpy.types.FCurve]:
    return [curve for curves in _curve_lists(action) for curve in curves]


def _curve_lists(action: bpy.types.Action) -> Iterator[Any]:
    if hasattr(action, "layers"):  # from Blender 4.4
        yield from (bag.fcurves for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    else:
        yield action.fcurves


def spins(obj: bpy.types.Object) -> bool:
    """Whether an object's rotation or scale is animated."""
    if not obj.animation_data:
        return False
    curves = [curve for player in players(obj) for curve in curves_of(player.action)]
    return any(c.data_path.startswith(("rotation_", "scale")) for c in (*curves, *obj.animation_data.drivers))


def keys_location(action: bpy.types.Action) -> bool:
    return any(curve.data_path == LOCATION for curve in curves_of(action))


def without_location(action: bpy.types.Action) -> bpy.types.Action:
    """A new action with all the other curves."""
    still = action.copy()
    still.use_fake_user = False
    for curves in _curve_lists(still):
        for curve in [curve for curve in curves if curve.data_path == LOCATION]:
            curves.remove(curve)
    return still


def play(player: Any, action: bpy.types.Action | None, like: Any) -> None:
    """Give a player an action, and the slot of it that has the name of another player's."""
    slot = getattr(like, "action_slot", None)
    identifier = slot.identifier if slot else None
    player.action = action
    if action and identifier:
        player.action_slot = action.slots[identifier]


def keys_digest(action: bpy.types.Action, *, with_location: bool) -> str:
    """Equal for actions that have the same keys."""
    digest = hashlib.blake2b(digest_size=8)
    for curve in curves_of(action):
        if with_location or curve.data_path != LOCATION:
            digest.update(f"{curve.data_path} {curve.array_index} {curve.mute} {len(curve.modifiers)}".encode())
            for name in ("co", "handle_left", "handle_right"):
                digest.update(read(curve.keyframe_points, name, 2).tobytes())
    return digest.hexdigest()
