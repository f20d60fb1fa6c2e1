"""Digests of plain values, by all that they hold. What could change unseen is refused."""

import dataclasses
import hashlib
import struct
from collections.abc import Iterator
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import shapely

SCALARS = frozenset({type(None), bool, int, complex, str, bytes})

_known: WeakKeyDictionary[Any, bytes] = WeakKeyDictionary()  # so that a terrain is read once for all of its lots


def digest(value: Any) -> bytes:
    """Equal only for equal values, to the last bit.

    They may be made of numbers, texts, arrays, geometries, containers and frozen dataclasses. Anything else, such as a
    function or Blender's data, raises `TypeError`.
    """
    found = hashlib.sha256()
    _feed(found.update, value)
    return found.digest()


def arrays_in(value: Any) -> Iterator[np.ndarray]:
    """Those that a plain value holds."""
    if isinstance(value, np.ndarray):
        yield value
    elif type(value) not in SCALARS and not isinstance(value, float | np.generic | shapely.Geometry):
        for part in _parts(value):
            yield from arrays_in(part)


def _feed(update: Any, value: Any) -> None:
    """Each value says what it is and where it ends, so no two run together."""
    kind: Any = type(value)
    if kind in SCALARS:
        update(b"%a," % (value,))
    elif isinstance(value, float):
        update(struct.pack("cd", b"f", value))
    elif kind is np.ndarray and not value.dtype.hasobject:
        update(b"array %a %a" % (value.dtype.str, value.shape))
        update(value.tobytes())
    elif isinstance(value, np.generic):
        _feed(update, value.item())
    elif isinstance(value, shapely.Geometry):
        update(b"geometry")
        update(value.wkb)
    elif kind.__eq__ is object.__eq__ and _field_names(kind):
        if value not in _known:
            _known[value] = digest((kind.__module__, kind.__qualname__, _parts(value)))
        update(b"digest" + _known[value])
    else:
        update(b"%a(" % kind.__qualname__)
        for part in _parts(value):
            _feed(update, part)
        update(b")")


def _parts(value: Any) -> list[Any]:
    if isinstance(value, tuple | list):
        return list(value)
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, set | frozenset):
        return sorted(value)
    kind: Any = type(value)
    if (names := _field_names(kind)) is not None:
        return [getattr(value, name) for name in names]
    raise TypeError(f"A {type(value).__qualname__} is no plain value, so nothing tells whether it has changed.")


@cache
def _field_names(kind: Any) -> tuple[str, ...] | None:
    """None for all but frozen dataclasses."""
    is_frozen = "__dataclass_params__" in vars(kind) and kind.__dataclass_params__.frozen
    return tuple(field.name for field in dataclasses.fields(kind)) if is_frozen else None
