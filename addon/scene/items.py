"""The example's items as Blender objects."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, get_args

import bpy

from ...core.layout.items import Item, Role
from ..settings.marks import GROUP, ROLE
from .site import SceneFloor, Site


@dataclass(frozen=True, eq=False)
class SceneItem:
    item: Item
    objects: tuple[bpy.types.Object, ...]  # parents first
    part: str = ""  # tells apart the items that share one object

    @property
    def root(self) -> bpy.types.Object:
        return self.objects[0]


def object_links(obj: bpy.types.Object) -> Iterator[tuple[Any, str]]:
    """Each place where a modifier, constraint or driver names an object, as (holder, attribute)."""
    holders = [*obj.modifiers, *obj.constraints]
    holders += [target for constraint in obj.constraints for target in getattr(constraint, "targets", ())]
    for holder in holders:
        for prop in holder.bl_rna.properties:
            if prop.type == "POINTER" and prop.fixed_type.identifier == "Object" and getattr(holder, prop.identifier):
                yield holder, prop.identifier
        if getattr(holder, "type", "") == "NODES":
            yield from (link for link in node_inputs(holder).values() if isinstance(getattr(*link), bpy.types.Object))
    for curve in obj.animation_data.drivers if obj.animation_data else ():
        targets = (target for variable in curve.driver.variables for target in variable.targets)
        yield from ((target, "id") for target in targets if isinstance(target.id, bpy.types.Object))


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


def read_items(site: Site, floor: SceneFloor) -> list[SceneItem]:
    things = floor.survey.things
    travelling = {solid for thing in things for solid in thing.solids}
    items = []
    for thing in things:
        objects = [site.objects[solid] for solid in thing.solids]
        for obj in objects:  # grows as it goes
            for link in object_links(obj) if has_links(obj) else ():
                # A mirror's empty, a lattice or a hidden cutter is a part of what it shapes.
                helper = getattr(*link)
                solid = site.solids.get(helper)
                if solid and solid not in travelling and not solid.parts and helper not in (*objects, floor.owner):
                    objects.append(helper)
        item, root = thing.item, objects[0]
        if GROUP in root or ROLE in root:
            role = root.get(ROLE) if root.get(ROLE) in get_args(Role) else None
            item = replace(item, group=str(root[GROUP]) if GROUP in root else None, role=role)
        items.append(SceneItem(item, tuple(objects)))
    return items
