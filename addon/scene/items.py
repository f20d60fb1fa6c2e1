"""The example's items as Blender objects."""

from dataclasses import dataclass, replace
from typing import get_args

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.floors.solids import Clump
from ...core.scene.item import ItemShape, Role
from ..settings.marks import ROLE
from .links import has_links, object_links
from .site import SceneFloor, Site


@dataclass(frozen=True, eq=False)
class SceneItem:
    item: ItemShape
    objects: tuple[bpy.types.Object, ...]  # parents first
    part: str = ""  # tells apart the items that share one object
    clump: Clump | None = None  # if it is only a piece of its object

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
        item, clump = thing.item, thing.solids[0].clump
        group = next((solid.group for solid in thing.solids if solid.group and solid.parent not in thing.solids), None)
        role = next((obj[ROLE] for obj in objects if obj.get(ROLE) in get_args(Role)), None)
        if group or role:
            item = replace(item, group=group, role=role)
        # A clump is known by where it is in its mesh, which neither renumbering nor a new neighbour changes.
        part = " ".join(f"{value + 0.0:g}" for value in clump.origin.round(2)) if clump else ""
        items.append(SceneItem(item, tuple(objects[:1] if clump else objects), part, clump))
    return items


def rest_of(item: SceneItem, matrix: Floats) -> Floats:
    """Given the (4, 4) matrix of an item's root, that from which its copies start: a clump has an origin of its own."""
    if item.clump is None:
        return matrix
    return np.column_stack([matrix[:, :3], matrix @ [*item.clump.origin, 1]])
