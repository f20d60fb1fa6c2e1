"""Places the hardscape on a target: the house first, then each connector as soon as its ends have their places."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial

import numpy as np
import shapely

from ...arrays import Bools, Ints
from ...geometry.plane import Motions, Points, as_points
from ...geometry.warp import Warp
from ...mapping.pads import Pads
from ..example.colliders import paved_colliders
from ..example.ground_limits import GroundLimits
from ..example.situation import Situation
from ..target.copies import Copies
from ..target.target import Target
from .bending import Bending
from .connectors import ConnectorLaying, has_room, riding
from .hardscape import Connector, Hardscape, Structure, avoided_on
from .placed import PlacedHardscape
from .setting import Setting
from .structures import StructureSearch, Tether, Wish, facing, moved_shapes

BRUSHED = 0.05  # square metres; things that overlap by less are not in each other's way


class HardscapePlacer:
    """Prepared once for an example."""

    def __init__(self, hardscape: Hardscape, found: Situation) -> None:
        self.hardscape, self.found, self.limits = hardscape, found, GroundLimits(found)
        self.bending, self.pad = cache(Bending), cache(Warp.of)

    def place(self, target: Target, pinned: Copies, deleted: Ints) -> PlacedHardscape:
        """`pinned` are the copies that the artist has moved, and `deleted` the stacks that stay away."""
        setting, own = Setting(self.found.outline, self.hardscape.frontage, target), self.hardscape.stacks
        planned = _Placing(self, setting, {}, {})
        rows = np.flatnonzero(np.isin(pinned.stack, own) & (pinned.ordinal == 0))
        moved, deleted = {int(pinned.stack[row]): pinned.motion[[row]] for row in rows}, np.intersect1d(deleted, own)
        if not moved and not len(deleted):
            return planned.result(deleted)
        edited = _Placing(self, setting, moved, planned.motions)
        return replace(planned.result(deleted[:0]), edited=edited.result(deleted))

    def name(self, stack: int) -> str:
        return self.found.stacks.items[self.found.stacks.main_item[stack]].name


class _Placing:
    """One pass over a target. `pinned` motions are by stack, and the `earlier` ones of structures by their numbers."""

    def __init__(
        self, placer: HardscapePlacer, setting: Setting, pinned: Mapping[int, Motions], earlier: Mapping[int, Motions]
    ) -> None:
        self._placer, self._hardscape, self._setting = placer, placer.hardscape, setting
        self._pinned, self._earlier = pinned, earlier
        self.motions: dict[int, Motions] = {}  # of the structures that have a place
        self._warps: dict[Structure | Connector, Warp] = {}
        self._bends: dict[int, Warp] = {}
        self._copies, self._loose = [Copies.none()], [Copies.none()]
        self._reasons: dict[int, str] = {}
        self._notes: list[str] = []
        structures, waiting = self._hardscape.structures, list(self._hardscape.connectors)
        order = sorted(range(len(structures)), key=lambda number: structures[number].leader not in pinned)
        for count in range(min(len(order), 1), len(order) + 1):
            if count:
                self._place_structure(order[count - 1])
            for connector in [connector for connector in waiting if connector.structures <= set(order[:count])]:
                self._lay_connector(connector)
                waiting.remove(connector)

    def result(self, deleted: Ints) -> PlacedHardscape:
        setting, loose = self._setting, Copies.joined(self._loose)
        shown = {each: warp for each, warp in self._warps.items() if each.stacks[0] not in deleted}
        is_whole = not self._reasons and not len(loose)
        return PlacedHardscape(
            setting.alignment,
            Copies.joined(self._copies),
            loose,
            self._bends,
            self._reasons,
            tuple(self._notes),
            paved=paved_colliders(np.vstack([np.empty((0, 3)), *(w.images[w.triangles] for w in shown.values())])),
            pavers=(*self._bends, *(each.stacks[0] for each in shown if each.is_low)),
            avoided=avoided_on(
                setting.floor, {each: warp.inverse.shape for each, warp in shown.items()}, setting.obstacles
            ),
            pads=Pads(list(shown.values()), [each.shape for each in self._hardscape.parts if each not in shown]),
            is_unchanged=is_whole and all(map(setting.is_as_in_example, self._warps.values())),
            is_alternative=setting.has_alternatives,
        )

    def _place_structure(self, number: int) -> None:
        structure = self._hardscape.structures[number]
        shape = structure.shape
        motion = self._pinned.get(structure.leader) or self._kept(number) or self._searched(number, shape)
        if motion is None and len(structure.stacks) > 1:
            shape = structure.core
            motion = self._searched(number, shape)
        if motion is None:
            self._leave_out(structure.stacks, "it fits nowhere on this floor")
            return
        copies = Copies.first(structure.stacks, motion[np.zeros_like(structure.stacks)])
        whole = len(copies) if shape is structure.shape else 1
        self.motions[number], self._warps[structure] = motion, self._placer.pad(shape).then(motion)
        self._copies.append(copies[:whole])
        self._loose.append(copies[whole:])

    def _kept(self, number: int) -> Motions | None:
        """Its place on the example's very own floor, or before the artist's edits, if that is free."""
        structure, setting = self._hardscape.structures[number], self._setting
        motion = self._earlier.get(number) or (setting.rigid if setting.is_same else None)
        if motion is None or not self._suits_ground(structure, motion)[0]:
            return None
        taken = shapely.union_all([setting.obstacles, *(warp.inverse.shape for warp in self._built)])
        return motion if (moved_shapes(structure.shape, motion)[0] & taken).area < BRUSHED else None

    def _searched(self, number: int, shape: shapely.Geometry) -> Motions | None:
        """Best where its connectors find their way clear, too."""
        structure, setting = self._hardscape.structures[number], self._setting
        neighbours = [(warp.inverse.shape, warp.shape.distance(shape)) for warp in self._warps.values()]
        search = StructureSearch(shape, structure, setting, self._wish(number), neighbours)
        own = shapely.union_all([each.shape for each in self._hardscape.connectors if each.structures == {number}])

        def has_clear_connectors(motions: Motions) -> Bools:
            is_clear = ~shapely.intersects(setting.obstacles, moved_shapes(own, motions))
            return is_clear & self._suits_ground(structure, motions)

        found = (
            None if own.is_empty or setting.obstacles.is_empty else search.best(has_clear_connectors, may_turn=False)
        )
        return found or search.best(partial(self._suits_ground, structure), may_turn=True)

    def _wish(self, number: int) -> Wish:
        structure, setting = self._hardscape.structures[number], self._setting
        if setting.streets and not number and not structure.is_low:
            return facing(structure.shape, setting, *setting.streets)
        centre = as_points(structure.shape.centroid.coords)
        turn = self.motions[0].turn if 0 in self.motions else self._unmirrored_turn(structure)
        place = setting.mapped(centre, list(self._warps.values()))
        return Wish(Motions.taking(centre, place, turn), tethers=self._tethers(number))

    def _tethers(self, number: int) -> list[Tether]:
        tethers = []
        for connector in self._hardscape.connectors:
            at = {end.structure: connector.warp.nodes[end.nodes].mean() for end in connector.ends}
            for other, motion in self.motions.items():
                if number in at and other in at:
                    offset = motion.directions(at[number] - at[other])[0]
                    tethers.append(Tether(at[number], motion.points(at[other])[0], offset))
        return tethers

    def _unmirrored_turn(self, structure: Structure) -> Points:
        """Under a mirrored alignment, it turns its front where the mirror image would have that."""
        frontage = self._hardscape.frontage
        back = frontage.inward if frontage else 1j * self._placer.found.boxes.axis[structure.leader]
        return self._setting.rigid.with_mirroring(False, 0j, back).turn

    def _suits_ground(self, structure: Structure, motions: Motions) -> Bools:
        """At its middle, and half way from there to each corner."""
        corners = as_points(shapely.get_coordinates(shapely.oriented_envelope(structure.core)))[:4]
        points = motions[:, None].points(np.append(corners.mean(), (corners + corners.mean()) / 2))
        leaders = np.full(points.size, structure.leader)
        allowed = self._placer.limits.allow(self._setting.floor, leaders, points.ravel())
        return np.asarray(allowed.reshape(points.shape).all(1))

    def _lay_connector(self, connector: Connector) -> None:
        stacks, setting = np.append(connector.stacks, connector.riders), self._setting
        if missing := connector.structures.difference(self.motions):
            name = self._placer.name(self._hardscape.structures[min(missing)].leader)
            self._reasons |= dict.fromkeys(stacks.tolist(), f"it leads to '{name}', which is left out")
            return
        motion, warp = self._lay(connector)
        if not has_room(warp, setting, self._built):
            self._leave_out(stacks, "there is no room for it between its ends")
            return
        if (setting.obstacles & warp.inverse.shape).area > BRUSHED:
            self._notes.append(f"'{self._placer.name(stacks[0])}' finds no way round what stands here")
        self._bends |= dict.fromkeys(connector.stacks.tolist(), warp)
        if moved := self._pinned.get(stacks[0]):
            warp = warp.then(motion.inverse()).then(moved)
        self._warps[connector] = warp
        self._copies.append(Copies.first(connector.stacks, motion[np.zeros_like(connector.stacks)]))
        self._copies.append(Copies.first(connector.riders, riding(self._placer.found.boxes[connector.riders], warp)))

    def _lay(self, connector: Connector) -> tuple[Motions, Warp]:
        """On the example's very own floor it stays as it is, if its ends do and nothing is in its way."""
        setting, own = self._setting, connector.warp.then(self._setting.rigid)
        ends = [self._warps[self._hardscape.structures[number]] for number in connector.structures]
        is_unchanged = setting.is_same and all(map(setting.is_as_in_example, ends))
        if is_unchanged and (setting.obstacles & own.inverse.shape).area < BRUSHED:
            return setting.rigid, own
        laying = ConnectorLaying(connector, setting, self.motions, list(self._warps.values()))
        return laying.laid(self._placer.bending(connector), self._built)

    def _leave_out(self, stacks: Ints, reason: str) -> None:
        """The first for a reason, and the others with it."""
        first, *others = stacks.tolist()
        self._reasons[first] = reason
        self._reasons |= dict.fromkeys(others, f"it goes with '{self._placer.name(first)}', which is left out")

    @property
    def _built(self) -> list[Warp]:
        """Those of the structures that have their places."""
        return [warp for each, warp in self._warps.items() if isinstance(each, Structure)]
