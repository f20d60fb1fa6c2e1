"""Random sequences of what artists do. Nothing of theirs is lost or moved, and a needless rerun changes nothing.

LIKEWISE_SEQUENCES sets the number of sequences, and LIKEWISE_FIRST_SEQUENCE the seed of the first.
"""

import os
import random

import bpy
import numpy as np
import pytest
from helpers import editing
from helpers.inspection import census, displaced, placed_vertices, places
from mathutils import Matrix, Vector

import likewise
from tools.fixtures.scenes import L_SHAPE, add_bedroom, add_box, add_floor, parent

FIRST, COUNT = int(os.environ.get("LIKEWISE_FIRST_SEQUENCE", 0)), int(os.environ.get("LIKEWISE_SEQUENCES", 4))
ACTIONS_EACH = 25
EDITS = {
    "colour": (lambda obj: setattr(obj, "color", (1, 0, 0, 1)), lambda obj: obj.color[1] == 0),
    "shadow": (lambda obj: setattr(obj, "visible_shadow", False), lambda obj: not obj.visible_shadow),
    "modifier": (lambda obj: obj.modifiers.new("Mine", "WELD"), lambda obj: "Mine" in obj.modifiers),
    "property": (lambda obj: obj.__setitem__("price", 40), lambda obj: obj.get("price") == 40),
}


def named(name):
    return bpy.context.scene.objects[name]


def middle(obj):
    return placed_vertices(obj).mean(0)


class Artist:
    """Works on a hotel, and remembers by name what Likewise has to respect."""

    def __init__(self, seed, folder):
        self.random, self.folder = random.Random(seed), folder
        _, items = add_bedroom()
        parent(add_box("Lamp", (1.95, 3.8, 0.5), (0.2, 0.2, 0.4)), items["Nightstand"])
        add_box("Book", (0.35, 1, 0.75), (0.2, 0.3, 0.04))
        add_box("Door", (3.5, 0), (0.9, 0.05, 2), into="Doors")
        add_box("Spare", (-10, 0), (1.1, 0.5, 0.7))
        floors = add_floor("Ell", L_SHAPE, (20, 0)), add_floor("Square", [(0, 0), (6, 0), (6, 6), (0, 6)], (40, 0), 0.5)
        self.poses = {floor.name: floor.matrix_basis.copy() for floor in floors}  # whatever becomes of their origins
        self.stale = dict(self.poses)  # as of the last run
        self.own = set(places())
        self.items = {"Bed", "Nightstand", "Wardrobe", "Desk", "Book"}
        self.copies = {}  # the floor and the item of each
        self.pinned = {}  # the vertices of a copy that was placed by hand, on its floor
        self.deleted = set()  # pairs of floor and item
        self.edits = set()  # pairs of copy and edit
        self.props = {}  # the copy that each stands on
        self.number = 0
        self.run()

    def some(self, names):
        """One of those objects that can be selected, or None."""
        bpy.context.view_layer.update()
        return self.random.choice([named(name) for name in sorted(names) if named(name).visible_get()] or [None])

    def new_name(self):
        self.number += 1
        return f"Object {self.number}"

    def spot_on(self, floor):
        return self.poses[floor] @ Vector((self.random.uniform(1, 3), self.random.uniform(1, 3), 0))

    def let_go(self, copy):
        """The artist has done something to a copy that parts it from its props, and ends its placement."""
        self.props = {prop: holder for prop, holder in self.props.items() if copy not in (prop, holder)}
        self.pinned.pop(copy, None)

    def forget(self, copies):
        for copy in list(copies):
            self.let_go(copy)
            del self.copies[copy]
        self.edits = {(copy, edit) for copy, edit in self.edits if copy in self.copies}

    def expect_kept(self, before):
        """An object of the artist's stays where it is, unless it goes along with a floor or its parent."""
        motions = [np.array(self.poses[floor] @ self.stale[floor].inverted()) for floor in self.poses]
        for name in self.own:
            now, on_copy = placed_vertices(named(name)), name.startswith("Prop")
            allowed = [np.eye(4), *motions] if on_copy or name.startswith("Twin") else [np.eye(4)]
            if not (on_copy and named(name).parent):
                assert any(np.allclose(now, before[name] @ m[:3, :3].T + m[:3, 3], atol=2e-3) for m in allowed), name
        for prop, copy in self.props.items():
            distances = [np.linalg.norm(points[prop][0] - points[copy], axis=1) for points in (before, places())]
            assert np.allclose(*distances, atol=2e-3), f"{prop} is parted from {copy}"
        for copy, edit in self.edits:
            assert EDITS[edit][1](named(copy)), f"{copy} has lost its {edit}"

    def note(self, results):
        for result in results:
            assert not result.error
            floor, items = result.target.name, [item.name for item, _ in result.placed]
            assert len(items) == len(set(items)) and not {(floor, item) for item in items} & self.deleted
            for item, copy in result.placed:
                assert copy.name not in self.own
                assert self.copies.setdefault(copy.name, (floor, item.name))[0] == floor
            self.stale[floor] = self.poses[floor]
        self.forget(self.copies.keys() - places().keys())

    def transfer(self):
        return likewise.transfer_layout(named("Example"), [named(floor) for floor in self.poses])

    def run(self):
        before = places()
        results = self.transfer()
        self.expect_kept(before)
        for copy, points in self.pinned.items():
            pose = np.array(self.poses[self.copies[copy][0]])
            assert np.allclose(placed_vertices(named(copy)), points @ pose[:3, :3].T + pose[:3, 3], atol=2e-3), copy
        self.note(results)
        pairs = [pair for pair in self.copies.values() if pair[1] in self.items]
        assert len(pairs) == len(set(pairs)), "an item is doubled"
        self.expect_no_change()

    def expect_no_change(self):
        before, counts = places(), census()
        self.transfer()
        assert not displaced(before), displaced(before)
        assert census() == counts

    def revise(self):
        self.run()
        floor, change = self.random.choice(list(self.poses)), self.random.choice(["TURN", "MIRROR", "NEXT", "RESET"])
        if change == "RESET":
            here = {copy for copy, (its_floor, _) in self.copies.items() if its_floor == floor}
            self.edits = {(copy, edit) for copy, edit in self.edits if copy not in here}
            self.pinned = {copy: points for copy, points in self.pinned.items() if copy not in here}
            self.deleted = {pair for pair in self.deleted if pair[0] != floor}
        before = places()
        results = likewise.revise_layout(named(floor), change)
        self.expect_kept(before)
        self.note(results)

    def clear(self):
        floor, before = self.random.choice(list(self.poses)), places()
        likewise.clear_layout(named(floor))
        assert not displaced(before) & self.own
        self.forget([copy for copy, (its_floor, _) in self.copies.items() if its_floor == floor])
        self.deleted = {pair for pair in self.deleted if pair[0] != floor}
        self.run()

    def swap(self):
        if copy := self.some(self.copies):
            before, name, (floor, item) = places(), copy.name, self.copies[copy.name]
            (new,) = likewise.swap_asset(copy, named("Spare")).placed
            assert self.own <= places().keys()
            assert all(each.startswith(("Prop", "Twin")) for each in displaced(before) & self.own)
            for each in displaced(before):
                self.let_go(each)
            self.forget([name])
            new.name = self.new_name()
            self.copies[new.name] = floor, item

    def hide(self):
        self.run()
        if obj := self.some(places()):
            self.random.choice(list(editing.HIDINGS.values()))(obj)
            if self.random.random() < 0.5:
                self.reopen()
            self.expect_no_change()

    def show(self):
        for entry in bpy.context.view_layer.layer_collection.children:
            entry.exclude = False
        for obj in bpy.context.scene.objects:
            obj.hide_viewport = False
            obj.hide_set(False)

    def reopen(self):
        editing.reopen(self.folder)

    def move_copy(self):
        copy = self.some(self.copies)
        if copy and not copy.parent and not any(child.name in self.copies for child in copy.children):
            floor = self.copies[copy.name][0]
            copy.location.xy += self.spot_on(floor).xy - Vector(middle(copy)[:2])
            self.let_go(copy.name)
            inverse = np.array(self.poses[floor].inverted())
            self.pinned[copy.name] = placed_vertices(copy) @ inverse[:3, :3].T + inverse[:3, 3]

    def delete_copy(self):
        copy = self.some(self.copies)
        if copy and not copy.children:
            self.deleted.add(self.copies[copy.name])
            self.forget([copy.name])
            editing.delete(copy)

    def edit_copy(self):
        if copy := self.some(self.copies):
            edit = self.random.choice(list(EDITS))
            EDITS[edit][0](copy)
            self.edits.add((copy.name, edit))

    def rename_copy(self):
        if copy := self.some(self.copies):
            old, new = copy.name, self.new_name()
            copy.name, copy.data.name = new, new
            self.copies[new] = self.copies.pop(old)
            self.pinned |= {new: self.pinned.pop(old)} if old in self.pinned else {}
            self.props = {prop: new if holder == old else holder for prop, holder in self.props.items()}
            self.edits = {(new if name == old else name, edit) for name, edit in self.edits}

    def duplicate_copy(self):
        copy = self.some(self.copies)
        if copy and not copy.parent:
            twin = editing.duplicate(copy, by=np.subtract(self.spot_on(self.copies[copy.name][0]), middle(copy))[:2])
            twin.name = f"Twin {self.new_name()}"
            self.own.add(twin.name)

    def parent_copies(self):
        child, to = self.some(self.copies), self.some(self.copies)
        if (
            child
            and child != to
            and not (child.parent or to.parent)
            and self.copies[child.name][0] == self.copies[to.name][0]
        ):
            parent(child, to)

    def add_prop(self):
        if copy := self.some(self.copies):
            top = placed_vertices(copy)[:, 2].max()
            prop = add_box(f"Prop {self.new_name()}", (*middle(copy)[:2], top), (0.1, 0.1, 0.12))
            self.own.add(prop.name)
            self.props[prop.name] = copy.name
            if self.random.random() < 0.3:
                parent(prop, copy)

    def change_item(self):
        if item := self.some(self.items):
            bevel = item.modifiers.get("Bevel") or item.modifiers.new("Bevel", "BEVEL")
            bevel.width, item.pass_index = self.random.uniform(0.001, 0.005), self.random.randrange(99)
            swapped = {name for name in self.copies if named(name).data.name.startswith("Spare")}
            self.run()
            for copy, (_, its_item) in self.copies.items():
                if its_item == item.name and copy not in swapped and named(copy).data == item.data:
                    assert named(copy).modifiers["Bevel"].width == bevel.width

    def move_item(self):
        if item := self.some(self.items & {"Bed", "Wardrobe"}):
            item.location += item.matrix_basis.to_3x3().normalized() @ Vector((self.random.uniform(-0.1, 0.1), 0, 0))

    def add_item(self):
        if "Chest" not in self.own:
            self.own.add(add_box("Chest", (1.8, 0.25), (1, 0.5, 0.6), np.pi).name)
            self.items.add("Chest")

    def delete_item(self):
        item = self.some(self.items - {"Bed", "Nightstand"})
        if item:
            self.items.remove(item.name)
            self.own.remove(item.name)
            worked_on = {copy for copy, _ in self.edits} | self.pinned.keys() | set(self.props.values())
            copies = [copy for copy, (_, its_item) in self.copies.items() if its_item == item.name]
            self.deleted = {pair for pair in self.deleted if pair[1] != item.name}
            self.copies |= {copy: (self.copies[copy][0], "") for copy in copies}
            editing.delete(item)
            self.run()
            assert worked_on <= places().keys()

    def move_floor(self):
        if self.poses != self.stale:
            self.run()
        if floor := self.some(self.poses):
            at = Vector(middle(floor))
            turn = Matrix.Rotation(self.random.choice([0, 0.7]), 4, "Z")
            motion = Matrix.Translation(at + Vector((0, 15, 0))) @ turn @ Matrix.Translation(-at)
            floor.matrix_basis, self.poses[floor.name] = motion @ floor.matrix_basis, motion @ self.poses[floor.name]

    def change_origin(self):
        obj = self.some([*self.poses, "Example", *self.copies])
        if obj and (self.random.random() < 0.5 or obj.name in self.copies):
            editing.apply_transforms(obj)
        elif obj:
            editing.set_origin(obj, at=np.add(middle(obj), (1, 2, 0)))


ACTIONS = (
    *(Artist.run, Artist.revise, Artist.clear, Artist.swap, Artist.hide, Artist.show, Artist.reopen),
    *(Artist.move_copy, Artist.delete_copy, Artist.edit_copy, Artist.rename_copy, Artist.duplicate_copy),
    *(Artist.parent_copies, Artist.add_prop, Artist.move_floor, Artist.change_origin),
    *(Artist.change_item, Artist.move_item, Artist.add_item, Artist.delete_item),
)


@pytest.mark.parametrize("seed", range(FIRST, FIRST + COUNT))
def test_nothing_of_the_artists_is_lost_or_moved(seed, tmp_path):
    artist = Artist(seed, tmp_path)
    for action in artist.random.choices(ACTIONS, k=ACTIONS_EACH):
        print(action.__name__)  # shown if the sequence fails
        action(artist)
    artist.run()
