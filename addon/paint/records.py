"""What Likewise remembers of the paint that it wrote, to tell it from the artist's. docs/maps.md gives the format."""

import hashlib
from typing import Any

import bpy
import numpy as np

from ...core.errors import LikewiseError

PROPERTY = "likewise_paint"
VERSION = 1
MOST_DIGESTS = 10_000  # several times the most lots, times their maps, that one run paints


def stored(holder: bpy.types.ID) -> Any:
    """The record on a mesh or an image; empty if it has none."""
    record = holder.get(PROPERTY)
    if record is not None and record.get("version") != VERSION:
        raise LikewiseError(f"'{holder.name}' was painted by a newer Likewise. Update the add-on.")
    return {} if record is None else record


def digest(name: str, values: Any) -> str:
    """Stands for the values of one map on one floor."""
    return hashlib.sha256(name.encode() + np.ascontiguousarray(values).tobytes()).hexdigest()[:16]


def digests(holder: bpy.types.ID) -> list[str]:
    return stored(holder).get("digests", "").split()


def remember(holder: bpy.types.ID, replaced: set[str], written: list[str], **facts: Any) -> None:
    remaining = [old for old in digests(holder) if old not in replaced]
    holder[PROPERTY] = {"version": VERSION, "digests": " ".join((remaining + written)[-MOST_DIGESTS:]), **facts}
