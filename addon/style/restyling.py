"""Restyle This Room: a suggestion for each item of a room. Nothing is changed here."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import bpy
import numpy as np

from ...core.errors import LikewiseError
from ...core.library.assets import LOCAL, Asset, Pool
from ...core.library.like_for_like import LikeForLike, is_kind_sure
from ...core.library.search import rough_distances
from ...core.scene.dimensions import HANGING
from ...core.scene.floor_ref import FloorRef
from ...core.scene.item import ItemShape
from ...core.scene.items.standing import item_boxes
from ...core.scene.items.supports import resting_pairs
from ...core.scene.rooms.membership import rooms_under
from ...core.scene.rooms.room import Room
from ...core.steps import Steps
from ...core.wording import listed
from ..library.folders import user_data
from ..scene.reader import SceneReader
from .items import Objects, items_to_replace, scene_objects
from .matching import comparable_pools
from .open_file import LocalAsset, local_pool
from .scope import AssetsLike, Scope, as_list, reader_for_style
from .suggesting import Suggestion, suggestions_for

SMALLEST = 0.25  # metres along its longest side; cups and books are not worth the wait
# Why an item stays.
HANGS, IS_SMALL, IS_JOINED = "hanging", "too small to restyle", "in one mesh with other things"
IS_LINKED, IS_REFERENCE, NO_SURFACE = "linked from another file", "the reference", "without a surface"

RoomLike: TypeAlias = bpy.types.Object | FloorRef


class RoomItem(NamedTuple):
    objects: Objects
    shape: ItemShape
    is_on_floor: bool
    reason: str  # why it stays, whatever the library has

    @property
    def asset(self) -> Asset:
        """Its name and its tight size, whichever way it lies in its own frame. It is not described."""
        (width, depth), root = self.shape.size.tolist(), self.objects[0]
        return Asset(root.name, LOCAL, "", (width, depth, self.shape.height), uid=root.session_uid)

    @property
    def likeness(self) -> Hashable:
        """Equal for copies, even after their transforms were applied."""
        materials = frozenset(slot.material for obj in self.objects for slot in obj.material_slots)
        sides = np.round([*np.sort(self.shape.size), self.shape.height], 2).tolist()
        return self.shape.vertex_count or self.shape.key, *sides, materials, self.is_on_floor


def restyling(
    context: bpy.types.Context, reference: AssetsLike, rooms: RoomLike | Iterable[RoomLike] | None, scope: Scope
) -> Steps[list[Suggestion]]:
    """Without `rooms`, for the room that the reference is in."""
    reader, model = reader_for_style(context), user_data().model()
    items = [item for room in _rooms(reader, reference, rooms) for item in _items_in(reader, room)]
    copies: dict[Hashable, list[RoomItem]] = defaultdict(list)
    for item in items:
        if not item.reason:
            copies[item.likeness].append(item)
    alike = {group[0].asset.uid: group for group in copies.values()}
    firsts = [LocalAsset(group[0].objects[0], group[0].objects) for group in alike.values()]
    described = yield from local_pool(reader, firsts, model, strict=False)
    queries, described, others = yield from comparable_pools(reader, reference, described, scope)
    pool = Pool.joined([queries, others])  # one chair may be the reference for the rest
    like_for_like = LikeForLike(pool, rough_distances(pool, queries, model, scope.colour).mean(1))

    def candidates(one: Pool) -> list[int] | None:
        item = alike[one.assets[0].uid][0]
        return like_for_like.rows(one, item.asset.size) if is_kind_sure(one, is_on_floor=item.is_on_floor) else None

    found = {item.asset.uid: Suggestion(item.asset, None, item.reason or NO_SURFACE) for item in items}
    for each in (yield from suggestions_for(described, queries, pool, candidates, scope.colour)):
        for own in (item.asset for item in alike[each.piece.uid]):
            piece = each.piece._replace(name=own.name, size=own.size, uid=own.uid)
            found[own.uid] = replace(each, piece=piece, real_size=reader.real_size)
    for uid in found.keys() & {query.uid for query in queries.assets}:
        found[uid] = Suggestion(found[uid].piece, None, IS_REFERENCE)
    return list(found.values())


def _rooms(reader: SceneReader, reference: AssetsLike, given: RoomLike | Iterable[RoomLike] | None) -> list[Room]:
    """A floor stands for all its rooms, and any other object for the room that it is in."""
    if given is None and not isinstance(reference, bpy.types.Object):
        raise LikewiseError("There is no room to restyle. Give its floor, or an object that is in it.")
    entries = as_list(reference if given is None else given, (bpy.types.Object, FloorRef), "a room or an object in it")
    rooms = [room for entry in entries if isinstance(entry, FloorRef) for room in reader.rooms(entry)]
    if objects := [entry for entry in entries if isinstance(entry, bpy.types.Object)]:
        rooms += _rooms_with(reader, objects)
    return list(dict.fromkeys(rooms))


def _rooms_with(reader: SceneReader, objects: Objects) -> list[Room]:
    # Only the first infers the scene's real size, and only the second is quick in a hotel.
    near = rooms_under(reader.finder, scene_objects(reader, objects)) if reader.real_size else reader.all_rooms()
    asked = set(objects)
    rooms = [room for room in near if any(not asked.isdisjoint(item.originals) for item in room.contents.items)]
    rooms += [room for room in near if any(map(room.is_made_of, objects))]
    if not rooms:  # a floor that is only known for one when the artist names it, as for a transfer
        with suppress(LikewiseError):
            rooms = [room for room in reader.rooms(objects) if not room.contents.is_empty]
    if not rooms:
        names = listed([f"'{obj.name}'" for obj in objects])
        raise LikewiseError(f"No room was found around {names}. Select its floor, then Shift-click the reference.")
    return rooms


def _items_in(reader: SceneReader, room: Room) -> list[RoomItem]:
    """As a swap takes them: a table and the chairs that are parented to it are apart."""
    members = [obj for item in room.contents.items for obj in item.objects if obj.meshes]
    whole = items_to_replace(reader, [obj.original for obj in members if not obj.clump])
    joined = [item for item in room.contents.items if item.clumps]
    shapes = [item.shape for item in reader.index.items(scene_objects(reader, objects) for objects in whole)]
    boxes = item_boxes(shapes + [item.shape for item in joined], room.floor.surface)
    resting, _ = resting_pairs(shapes + [item.shape for item in joined], boxes, np.zeros(len(boxes), bool))
    shared = {original for item in joined for original in item.originals}
    items = []
    for row, (objects, shape) in enumerate(zip(whole, shapes, strict=True)):
        is_on_floor = bool(boxes.low[row] <= HANGING)
        reasons = {
            IS_JOINED: not shared.isdisjoint(objects),
            IS_LINKED: any(obj.library or obj.override_library for obj in objects),
            IS_SMALL: max(*shape.size, shape.height) < SMALLEST,
            HANGS: not is_on_floor and row not in resting,
        }
        items.append(RoomItem(objects, shape, is_on_floor, next((why for why in reasons if reasons[why]), "")))
    return items + [RoomItem(list(item.originals), item.shape, True, IS_JOINED) for item in joined]
