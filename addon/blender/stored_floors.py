"""A floor reference as a record holds it: with its object's stance, so that it outlasts a change of origin."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.geometry.stances import Landmarks, Stance, origin_change
from ...core.geometry.transforms import wrapped
from ...core.scene.floor import own_axis
from ...core.scene.floor_ref import FloorRef
from ...core.scene.floors.faces import in_new_coordinates
from .stances import floor_stance


class FoundFloor(NamedTuple):
    ref: FloorRef  # in its object's present coordinates
    motion: Floats  # (4, 4) of the floor in the world since it was stored
    axis_turn: float  # by which its own axes have turned under it, as Apply Rotation turns them


def encode_floor(ref: FloorRef, row_of: Callable[[Any], int]) -> dict[str, Any]:
    stored = {"objects": [row_of(obj) for obj in (ref.owner, *ref.joined)], "anchor": ref.anchor, "extent": ref.extent}
    if ref.owner is None:
        return stored
    matrix, landmarks = floor_stance(ref.owner)
    return stored | {
        "matrix": matrix.ravel().tolist(),
        "landmarks": encode_landmarks(landmarks),
        "mirrored": int(ref.owner.scale.x < 0),
    }


def decode_floor(stored: Any, objects: Sequence[bpy.types.Object | None]) -> FoundFloor:
    owner, *joined = (objects[row] for row in stored["objects"])
    ref = FloorRef(owner, tuple(stored["anchor"]), stored["extent"], tuple(filter(None, joined)))
    if owner is None:
        return FoundFloor(ref, np.eye(4), 0.0)
    then, now = Stance(np.reshape(stored["matrix"], (4, 4)), decode_landmarks(stored["landmarks"])), floor_stance(owner)
    change = origin_change(then, now, may_stretch=True)
    if not np.array_equal(change, np.eye(4)):
        old_axis = own_axis(now.matrix @ change, is_mirrored=bool(stored["mirrored"]))
        turn = float(wrapped(own_axis(now.matrix, is_mirrored=owner.scale.x < 0) - old_axis))
        return FoundFloor(in_new_coordinates(ref, change), now.matrix @ change @ np.linalg.pinv(then.matrix), turn)
    return FoundFloor(ref, motion_between(then.matrix, now.matrix), 0.0)


def has_same_landmarks(stored: Any, obj: bpy.types.Object) -> bool:
    """Whether an object has the mesh that a floor had when it was stored."""
    return list(stored["landmarks"]) == encode_landmarks(floor_stance(obj).landmarks)


def motion_between(then: Floats, now: Floats) -> Floats:
    """The (4, 4) motion from one matrix to another, exactly none if they are the same."""
    return np.eye(4) if np.array_equal(then, now) or not np.isfinite(then).all() else now @ np.linalg.pinv(then)


def encode_landmarks(landmarks: Landmarks) -> list[float]:
    return [float(landmarks.total), *landmarks.middle.tolist(), *landmarks.points.ravel().tolist()]


def decode_landmarks(stored: Sequence[float]) -> Landmarks:
    numbers = np.array(stored)
    return Landmarks(int(numbers[0]), numbers[4:].reshape(-1, 3), numbers[1:4])
