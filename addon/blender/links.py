"""Where an object's modifiers, constraints and drivers name other objects."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

import bpy

PULLING = {  # the constraints that decide where their owner is
    "COPY_LOCATION",
    "COPY_TRANSFORMS",
    "CHILD_OF",
    "FOLLOW_PATH",
    "CLAMP_TO",
    "LIMIT_LOCATION",
    "LIMIT_DISTANCE",
}


def object_links(obj: bpy.types.Object) -> Iterator[tuple[Any, str]]:
    """Each place where a modifier, constraint or driver names an object, as (holder, attribute)."""
    holders = [*obj.modifiers, *obj.constraints]
    holders += [target for constraint in obj.constraints for target in getattr(constraint, "targets", ())]
    for holder in holders:
        kind: Any = type(holder)
        yield from ((holder, name) for name in _object_pointers(kind) if getattr(holder, name))
        if getattr(holder, "type", "") == "NODES":
            yield from (link for link in node_inputs(holder).values() if isinstance(getattr(*link), bpy.types.Object))
    for curve in obj.animation_data.drivers if obj.animation_data else ():
        targets = (target for variable in curve.driver.variables for target in variable.targets)
        yield from ((target, "id") for target in targets if isinstance(target.id, bpy.types.Object))


@cache
def _object_pointers(kind: type[bpy.types.bpy_struct]) -> list[str]:
    pointers = (each for each in kind.bl_rna.properties if each.type == "POINTER")
    return [each.identifier for each in pointers if each.fixed_type.identifier == "Object"]


class _Socket:
    """Before Blender 5.2, a modifier's inputs are custom properties."""

    def __init__(self, modifier: bpy.types.NodesModifier, identifier: str) -> None:
        self._modifier, self._identifier = modifier, identifier

    @property
    def value(self) -> Any:
        return self._modifier.get(self._identifier)

    @value.setter
    def value(self, value: Any) -> None:
        self._modifier[self._identifier] = value


def node_inputs(modifier: bpy.types.NodesModifier) -> dict[str, tuple[Any, str]]:
    """A geometry-nodes modifier's inputs by identifier, as (holder, attribute)."""
    sockets = modifier.node_group.interface.items_tree if modifier.node_group else ()
    names = [s.identifier for s in sockets if s.item_type == "SOCKET" and s.in_out == "INPUT"]
    if not hasattr(modifier, "properties"):
        return {name: (_Socket(modifier, name), "value") for name in names}
    holders = {name: getattr(modifier.properties.inputs, name, None) for name in names}
    return {name: (holder, "value") for name, holder in holders.items() if hasattr(holder, "value")}


def has_links(obj: bpy.types.Object) -> bool:
    """A quick look that spares plain objects the search of `object_links`."""
    return bool(obj.modifiers or obj.constraints or obj.animation_data)


def is_pulling(constraint: bpy.types.Constraint, travelling: Collection[bpy.types.Object]) -> bool:
    """Whether a constraint would hold a copy of its owner on the example."""
    is_tied = getattr(constraint, "target", None) not in travelling
    return constraint.type in PULLING and constraint.owner_space == "WORLD" and is_tied
