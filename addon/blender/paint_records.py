"""What Likewise remembers of the paint that it wrote, to tell it from the artist's."""

import hashlib
from typing import Any

import bpy
import numpy as np

from .stored import PAINT

MOST_DIGESTS = 10_000  # several times the most lots, times their maps, that one run paints


def digest(name: str, values: Any) -> str:
    """Stands for the values of one map on one floor."""
    return hashlib.sha256(name.encode() + np.ascontiguousarray(values).tobytes()).hexdigest()[:16]


def digests(holder: bpy.types.ID) -> list[str]:
    return PAINT.read(holder).get("digests", "").split()


def remember(holder: bpy.types.ID, replaced: set[str], written: list[str], **more: Any) -> None:
    remaining = [old for old in digests(holder) if old not in replaced]
    PAINT.write(holder, digests=" ".join((remaining + written)[-MOST_DIGESTS:]), **more)
