"""The example's items as Blender objects."""

from dataclasses import dataclass, replace
from typing import get_args

import bpy

from ...core.layout.items import Item, Role
from ..settings.marks import GROUP, ROLE
from .links import has_links, object_links
from .site import SceneFloor, Site


@dataclass(frozen=True, eq=False)
class SceneItem:
    item: Item
    objects: tuple[bpy.types.Object, ...]  # parents first
    part: str = ""  # tells apart the items that share one object

    @property
    def root(self) -> bpy.types.Object:
        return self.objects[0]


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
