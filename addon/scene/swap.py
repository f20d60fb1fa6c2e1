"""Puts an asset in the place of other things, or at a spot of its own. All is planned before the scene changes."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.geometry.transforms import pose
from ...core.library.pieces import Piece
from ...core.library.standing import Body, landing, likely_unit
from ..settings.marks import KEYS
from .duplicates import Duplicator, relink, rest_matrix
from .geometry import Geometry
from .items import has_links, object_links
from .records import hand_over
from .shapes import read_piece, roots_of
from .swap_riders import Surroundings
from .units import metres_per_unit

SMALLEST_EMPTY = 0.1  # metres


@dataclass(eq=False)
class Template:
    """An asset's objects, from which copies are made."""

    objects: list[bpy.types.Object]
    hidden: set[bpy.types.Object]
    piece: Piece  # in metres
    unit: float  # metres for one unit of the objects' transforms
    unitless: bool = False  # whether its file leaves the unit open

    @cached_property
    def body(self) -> Body:
        return Body.of(self.piece)

    def scale_for(self, expected: float | None, notes: list[str]) -> float:
        """1, unless its size beside the `expected` one in metres shows that it is in centimetres or millimetres."""
        scale = likely_unit(self.body.size.max(), expected) if self.unitless and expected else 1.0
        note = (
            f"'{self.piece.name}' states no unit, and was taken to be in {'centi' if scale > 0.005 else 'milli'}metres"
        )
        if scale != 1 and note not in notes:
            notes.append(note)
        return scale


@dataclass
class Swapped:
    placed: list[bpy.types.Object] = field(default_factory=list)  # the root of each new piece
    moved: list[bpy.types.Object] = field(default_factory=list)  # what stood on the old ones
    notes: list[str] = field(default_factory=list)


class Plan(NamedTuple):
    old: list[bpy.types.Object]
    template: Template
    stance: Floats  # (4, 4) of the new body, in metres
    shifts: dict[bpy.types.Object, Floats]  # in metres


class Swap:
    """Made from the scene as it is, before any asset is loaded."""

    def __init__(self, context: bpy.types.Context, things: Sequence[list[bpy.types.Object]]) -> None:
        self._context, self._metres = context, metres_per_unit(context.scene)
        self._homes: dict[bpy.types.Object, list[bpy.types.Collection]] = defaultdict(list)
        for collection in (*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)):
            for obj in collection.objects:
                self._homes[obj].append(collection)
        self._present = set(context.view_layer.objects)
        for thing in things:
            self._check(thing)
        geometry = Geometry(context.evaluated_depsgraph_get(), self._metres)
        around = Surroundings(context, geometry)
        bodies: dict[Hashable, Body] = {}
        self._old = []
        for thing in things:
            own = around.own_parts(thing)
            piece = read_piece(geometry, own[0].name, own)
            if (key := (piece.key, round(piece.scale, 6))) not in bodies:
                bodies[key] = Body.of(piece)
            body = bodies[key]
            self._old.append(
                (own, body, body.stance(piece), around.riders(own, body, piece), around.hangs(own, body, piece))
            )
        self.result = Swapped()

    def _check(self, thing: list[bpy.types.Object]) -> None:
        if thing[0] not in self._present:
            raise LikewiseError(f"'{thing[0].name}' is not in this view layer. Show it before swapping it.")
        for obj in thing:
            if any(block.library or block.override_library for block in (obj, *self._homes[obj])):
                raise LikewiseError(f"'{obj.name}' is linked from another file. Make it local before swapping it.")

    def apply(self, templates: Sequence[Template], *, keep_height: bool) -> list[bpy.types.Object]:
        """Put each template in the place of its thing. Returns the objects that this makes needless."""
        plans = self._plans(templates, keep_height)
        gone = {obj for plan in plans for obj in plan.old}
        # One swapped thing may stand on another.
        shifts = {obj: shift for plan in plans for obj, shift in plan.shifts.items()}
        successors: dict[bpy.types.Object, bpy.types.Object] = {}
        worlds = {obj: rest_matrix(obj) for obj in self._context.scene.objects if obj in shifts or obj.parent in gone}
        for plan in plans:
            lift = pose(shifts.get(plan.old[0], np.zeros(3)))
            made = place(self._context, plan.template, lift @ plan.stance, self._homes[plan.old[0]])
            successors |= dict.fromkeys(plan.old, made[0])
            self._inherit(plan, made, gone)
            self.result.placed.append(made[0])
        hand_over({root: successors[root] for plan in plans for root in roots_of(plan.old)})
        self._context.view_layer.update()
        for plan, new in zip(plans, self.result.placed, strict=True):
            _adopt(new, successors.get(plan.old[0].parent, plan.old[0].parent), like=plan.old[0])
        for obj, world in worlds.items():
            if obj not in gone:
                self._carry(obj, world, shifts, successors)
        for obj in filter(has_links, self._context.scene.objects):
            for holder, attribute in list(object_links(obj)) if obj not in gone else ():
                if (named := getattr(holder, attribute)) in gone:
                    setattr(holder, attribute, successors[named])
        for obj in [obj for obj in gone if obj.asset_data or obj.use_fake_user]:  # the file's own library keeps these
            kept = {obj, *obj.children_recursive} & gone
            gone -= kept
            for member in kept:
                member.use_fake_user = True
                for collection in self._homes[member]:
                    collection.objects.unlink(member)
        return list(gone)

    def _plans(self, templates: Sequence[Template], keep_height: bool) -> list[Plan]:
        plans, scaled = [], cache(Body.scaled)
        for (own, old, stance, riders, hangs), template in zip(self._old, templates, strict=True):
            if keep_height and min(old.size[2], template.body.size[2]) > 0:
                scale = float(old.size[2] / template.body.size[2])
            else:
                scale = template.scale_for(old.size.max(), self.result.notes)
            new = scaled(template.body, scale)
            shifts: dict[bpy.types.Object, Floats] = {}
            for rider in riders:
                shifts |= dict.fromkeys(rider.roots, stance[:3, :3] @ landing(old, new, rider.low, rider.high))
            drop = np.array([0, 0, old.size[2] - new.size[2] if hangs else 0])
            plans.append(Plan(own, template, stance @ pose(drop, scale=scale), shifts))
        return plans

    def _inherit(self, plan: Plan, made: list[bpy.types.Object], gone: set[bpy.types.Object]) -> None:
        """The new root takes the old one's marks and selection, and its lights unless it brings its own."""
        old, new = plan.old[0], made[0]
        for key in KEYS:
            if key in old:
                new[key] = old[key]
        new.select_set(any(obj.select_get() for obj in plan.old))
        if self._context.view_layer.objects.active in plan.old:
            self._context.view_layer.objects.active = new
        spared = {"CAMERA", "SPEAKER", "LIGHT"} - {obj.type for obj in made}
        gone -= {obj for obj in plan.old[1:] if obj.type in spared}

    def _carry(self, obj: bpy.types.Object, world: Matrix, shifts: dict, successors: dict) -> None:
        if obj.library:
            self.result.notes.append(f"'{obj.name}' is linked from another file, and could not be moved")
            return
        if obj in shifts:
            world.translation += Vector(shifts[obj] / self._metres)
            self.result.moved.append(obj)
        if obj.parent in successors:
            obj.parent, obj.parent_type = successors[obj.parent], "OBJECT"
            obj.matrix_parent_inverse = obj.parent.matrix_world.inverted_safe()
        obj.matrix_world = world


def place(
    context: bpy.types.Context, template: Template, stance: Floats, homes: Sequence[bpy.types.Collection]
) -> list[bpy.types.Object]:
    """Linked duplicates of a template under one root, which comes first. `stance` (4, 4) places its body, in metres."""
    metres, origin = metres_per_unit(context.scene), np.zeros(3)
    to_scene = pose(origin, scale=1 / metres) @ stance
    unplaced = np.linalg.inv(template.body.stance(template.piece))
    motion = Matrix((to_scene @ unplaced @ pose(origin, scale=template.unit)).tolist())
    roots, duplicator = roots_of(template.objects), Duplicator()
    copies = {obj: duplicator.duplicate(obj, is_root=obj in roots) for obj in template.objects}
    made = list(copies.values())
    for source, copy in copies.items():
        if source in roots:
            copy.matrix_basis = motion @ source.matrix_world
        else:
            copy.parent = copies[source.parent]
            copy.parent_type, copy.parent_bone = source.parent_type, source.parent_bone
            copy.matrix_parent_inverse = source.matrix_parent_inverse
        relink(copy, source, copies, dict.fromkeys(copies, motion))
    if len(roots) > 1:
        handle = bpy.data.objects.new(template.piece.name, None)
        handle.matrix_basis = Matrix(to_scene.tolist()).normalized()
        handle.location, handle.empty_display_size = to_scene[:3, 3], SMALLEST_EMPTY / metres
        for root in roots:
            copies[root].parent, copies[root].matrix_parent_inverse = handle, handle.matrix_basis.inverted()
        made.insert(0, handle)
    for obj in made:
        for collection in homes:
            collection.objects.link(obj)
    for source in template.hidden:
        copies[source].hide_set(True)
    return made


def _adopt(new: bpy.types.Object, parent: bpy.types.Object | None, like: bpy.types.Object) -> None:
    """Give an object a parent in the way that `like` has one, without moving or shearing it."""
    if parent is None:
        return
    new.parent = parent
    if parent == like.parent and like.parent_type != "OBJECT":
        new.parent_type, new.parent_bone, new.parent_vertices = like.parent_type, like.parent_bone, like.parent_vertices
        holder = like.matrix_world @ (like.matrix_parent_inverse @ like.matrix_basis).inverted_safe()
    else:
        holder = parent.matrix_world
    new.matrix_parent_inverse = holder.inverted_safe()


def remove_with_data(objects: Sequence[bpy.types.Object]) -> None:
    """Remove objects, and the data that only they used."""
    doomed: set[bpy.types.ID] = set(objects)
    while doomed:
        used = {block for each in doomed for block in _used_by(each) if block} - doomed
        bpy.data.batch_remove(doomed)
        doomed = {block for block in used if not block.users and not block.asset_data}


def _used_by(block: bpy.types.ID) -> list[bpy.types.ID | None]:
    if isinstance(block, bpy.types.Object):
        return [block.data, block.instance_collection, *(slot.material for slot in block.material_slots)]
    if isinstance(block, bpy.types.Collection):
        return [*block.objects, *block.children]
    nodes = block.node_tree.nodes if getattr(block, "node_tree", None) else ()
    return [*getattr(block, "materials", ()), *(getattr(node, "image", None) for node in nodes)]
