"""Places the hardscape on a target: the house first, then each connector as soon as its ends have their places."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
import shapely

from ...arrays import Bools, Ints
from ...geometry.plane import Motions, Points, as_points, as_xy, turns_along
from ...geometry.warp import Warp
from ...mapping.alignment import as_ranked, rank_alignments
from ...mapping.mapper import Mapper
from ...mapping.pads import Pads
from ...scene.items.fence_finding import WIDEST_GATEWAY
from ..example.colliders import obstacle_colliders, paved_colliders
from ..example.ground_limits import GroundLimits
from ..example.situation import Situation
from ..outline.clearances import door_clearances
from ..outline.outline_track import OutlineTrack
from ..target.copies import Copies
from ..target.layout_map import PAD_REACH, rigid_motion
from ..target.target import Target
from .bending import Bending
from .connector_ends import JOINS
from .connectors import ConnectorSetting, laid_connector
from .frontage import FACES, facing_street, marked_frontage, misses_street
from .hardscape import Connector, Hardscape, Structure, avoided_on
from .placed import PlacedHardscape
from .structures import StructureSearch, Tether, Wish, facing, moved_shapes

UNMOVED = 0.005  # metres
CRUMPLED = 0.2  # of a connector; if more of it folds over, it is left out
BRUSHED = 0.05  # square metres; a connector that overlaps an obstacle by less does not cross it


class HardscapePlacer:
    """Prepared once for an example."""

    def __init__(self, hardscape: Hardscape, found: Situation) -> None:
        self.hardscape, self.found, self.limits = hardscape, found, GroundLimits(found)
        self.bending, self.pad = cache(Bending), cache(Warp.of)

    def place(self, target: Target, pinned: Copies, deleted: Ints) -> PlacedHardscape:
        """`pinned` are the copies that the artist has moved, and `deleted` the stacks that stay away."""
        placing = _Placing(self, target)
        planned = placing.all()
        own = self.hardscape.stacks
        pinned, deleted = pinned[np.isin(pinned.stack, own) & (pinned.ordinal == 0)], np.intersect1d(deleted, own)
        if not len(pinned) and not len(deleted):
            return planned
        return replace(planned, edited=placing.again(pinned, deleted).all())

    def name(self, stack: int) -> str:
        return self.found.stacks.items[self.found.stacks.main_item[stack]].name


class _Placing:
    """One pass over a target."""

    def __init__(self, placer: HardscapePlacer, target: Target) -> None:
        self._placer, self._hardscape, self._found, self._target = placer, placer.hardscape, placer.found, target
        self._outline, floors = OutlineTrack(target.floor), (self._found.floor, target.floor)
        street = marked_frontage(self._outline)
        streets = (self._hardscape.frontage, street) if self._hardscape.frontage and street else None
        ranked = rank_alignments(*(floor.outline for floor in floors))
        choices = [as_ranked(target.alignment, ranked)] if target.alignment else facing_street(ranked, streets)
        self._alignment, self._is_alternative = choices[target.alternative % len(choices)], len(choices) > 1
        self._streets = streets if misses_street(self._alignment, streets) <= FACES else None
        self._rigid = rigid_motion(*floors, self._alignment)
        self._is_same = self._alignment.exact and not self._alignment.mirrored
        self._obstacles = shapely.union_all(obstacle_colliders(target.obstacles, target.floor.surface).polygons())
        shapely.prepare(self._obstacles)
        self._start({}, Copies.none(), np.empty(0, int))

    def again(self, pinned: Copies, deleted: Ints) -> "_Placing":
        """Ready for a pass with the artist's edits, in which structures keep their places if those are still free."""
        self._start(self._motions, pinned, deleted)
        return self

    def _start(self, earlier: Mapping[int, Motions], pinned: Copies, deleted: Ints) -> None:
        self._earlier, self._deleted = earlier, set(deleted.tolist())
        self._pinned = {stack: pinned.motion[[row]] for row, stack in enumerate(pinned.stack.tolist())}
        self._motions: dict[int, Motions] = {}
        self._warps: dict[Structure | Connector, Warp] = {}
        self._bends: dict[int, Warp] = {}
        self._copies: list[Copies] = [Copies.none()]
        self._loose: list[Copies] = [Copies.none()]
        self._reasons: dict[int, str] = {}
        self._notes: list[str] = []

    def all(self) -> PlacedHardscape:
        structures, waiting = self._hardscape.structures, list(self._hardscape.connectors)
        order = sorted(range(len(structures)), key=lambda number: structures[number].leader not in self._pinned)
        for count in range(min(len(order), 1), len(order) + 1):
            if count:
                self._place_structure(order[count - 1])
            for connector in [connector for connector in waiting if connector.structures <= set(order[:count])]:
                self._lay_connector(connector)
                waiting.remove(connector)
        return self._result()

    def _place_structure(self, number: int) -> None:
        structure = self._hardscape.structures[number]
        shape, motion = structure.shape, self._pinned.get(structure.leader)
        if motion is None:
            motion = self._kept(number) or self._searched(number, shape)
        if motion is None and len(structure.stacks) > 1:
            shape = structure.core
            motion = self._searched(number, shape)
        if motion is None:
            self._leave_out(structure.stacks, "it fits nowhere on this floor", "it goes with", structure.leader)
            return
        copies = Copies.first(structure.stacks, motion[np.zeros_like(structure.stacks)])
        whole = len(copies) if shape is structure.shape else 1
        self._motions[number], self._warps[structure] = motion, self._placer.pad(shape).then(motion)
        self._copies.append(copies[:whole])
        self._loose.append(copies[whole:])

    def _kept(self, number: int) -> Motions | None:
        """Its place on the example's very own floor, or before the artist's edits, if that is free."""
        structure = self._hardscape.structures[number]
        motion = self._earlier.get(number) or (self._rigid if self._is_same else None)
        if motion is None or not self._suits_ground(structure, motion)[0]:
            return None
        (shape,) = moved_shapes(structure.shape, motion)
        others = [warp.inverse.shape for each, warp in self._warps.items() if isinstance(each, Structure)]
        return (
            None if (shapely.area(shapely.intersection(shape, [self._obstacles, *others])) > BRUSHED).any() else motion
        )

    def _searched(self, number: int, shape: shapely.Geometry) -> Motions | None:
        """Best where its connectors find their way clear, too."""
        structure = self._hardscape.structures[number]
        search = StructureSearch(shape, structure, self._found.outline, self._outline)
        neighbours = [(warp.inverse.shape, warp.shape.distance(shape)) for warp in self._warps.values()]
        connectors = shapely.union_all(
            [each.warp.shape for each in self._hardscape.connectors if each.structures == {number}]
        )
        wish, doors = self._wish(number), door_clearances(self._target.floor)
        blocked = shapely.union_all([self._obstacles, *doors[2 * doors.half.real < WIDEST_GATEWAY].polygons()])

        def has_clear_connectors(motions: Motions) -> Bools:
            is_clear = ~shapely.intersects(self._obstacles, moved_shapes(connectors, motions))
            return is_clear & self._suits_ground(structure, motions)

        found = None
        if not connectors.is_empty and not self._obstacles.is_empty:
            found = search.best(wish, blocked, neighbours, has_clear_connectors, may_turn=False)
        return found or search.best(wish, blocked, neighbours, lambda each: self._suits_ground(structure, each))

    def _wish(self, number: int) -> Wish:
        structure = self._hardscape.structures[number]
        if self._streets and not number and not structure.is_low:
            floors = self._found.floor, self._target.floor
            return facing(structure.shape, floors, self._streets, self._alignment.mirrored)
        centre = as_points(structure.shape.centroid.coords)
        turn = self._motions[0].turn if 0 in self._motions else self._unmirrored_turn(structure)
        return Wish(Motions.taking(centre, self._mapped(centre), turn), tethers=self._tethers(number))

    def _tethers(self, number: int) -> list[Tether]:
        tethers = []
        for connector in self._hardscape.connectors:
            at = {end.structure: connector.warp.nodes[end.nodes].mean() for end in connector.ends}
            for other, motion in self._motions.items():
                if number in at and other in at:
                    course = motion.directions(at[number] - at[other])[0]
                    tethers.append(Tether(at[number], motion.points(at[other])[0], course))
        return tethers

    def _unmirrored_turn(self, structure: Structure) -> Points:
        """Under a mirrored alignment, it turns its front where the mirror image would have that."""
        front = 1j * self._found.boxes.axis[structure.leader]
        return self._rigid.with_mirroring(
            False, 0j, self._hardscape.frontage.inward if self._hardscape.frontage else front
        ).turn

    def _mapped(self, points: Points) -> Points:
        """By the forest, bent by what has its place already."""
        places = as_points(self._mapper.map(as_xy(points))[0])
        return Pads(list(self._warps.values())).bend(points, places, PAD_REACH * self._width)[0]

    def _suits_ground(self, structure: Structure, motions: Motions) -> Bools:
        corners = as_points(shapely.get_coordinates(shapely.oriented_envelope(structure.core)))[:4]
        points = motions[:, None].points(np.append(corners.mean(), (corners + corners.mean()) / 2))
        leaders = np.full(points.size, structure.leader)
        return self._placer.limits.allow(self._target.floor, leaders, points.ravel()).reshape(points.shape).all(1)

    def _lay_connector(self, connector: Connector) -> None:
        structures = self._hardscape.structures
        for number in connector.structures.difference(self._motions):
            self._leave_out(np.append(connector.stacks, connector.riders), "", "it leads to", structures[number].leader)
            return
        is_as_before = self._is_same and all(self._is_rigid(self._motions[number]) for number in connector.structures)
        others = [warp.inverse.shape for each, warp in self._warps.items() if isinstance(each, Structure)]
        if is_as_before and not self._obstacles.intersects(connector.warp.then(self._rigid).inverse.shape):
            motion, warp = self._rigid, connector.warp.then(self._rigid)
        else:
            setting = ConnectorSetting(self._found.outline, self._outline, self._streets, self._mapped)
            cleared = shapely.union_all(others) - self._approaches(connector)
            motion, warp = laid_connector(
                connector, self._placer.bending(connector), setting, self._motions, cleared | self._obstacles
            )
        if warp.folded_share > CRUMPLED:
            stacks = np.append(connector.stacks, connector.riders)
            self._leave_out(stacks, "there is no room for its course", "it goes with", connector.stacks[0])
            return
        if (self._obstacles & warp.inverse.shape).area > BRUSHED:
            self._notes.append(f"'{self._placer.name(connector.stacks[0])}' finds no way round what stands here")
        self._bends |= dict.fromkeys(connector.stacks.tolist(), warp)
        if moved := self._pinned.get(connector.stacks[0]):
            warp = warp.then(motion.inverse()).then(moved)
        self._warps[connector] = warp
        self._copies += [
            Copies.first(connector.stacks, motion[np.zeros_like(connector.stacks)]),
            self._riders(connector, warp),
        ]

    def _approaches(self, connector: Connector) -> shapely.Geometry:
        """The ground round the ends that a connector has at structures, where it is meant to be near them."""
        ends = [
            self._motions[end.structure].points(connector.warp.nodes[end.nodes])
            for end in connector.ends
            if end.structure is not None
        ]
        return shapely.multipoints(as_xy(np.concatenate([[], *ends]))).buffer(4 * JOINS, quad_segs=2)

    def _riders(self, connector: Connector, warp: Warp) -> Copies:
        """Each turns as the connector does under it."""
        boxes = self._found.boxes[connector.riders]
        corners = boxes.corners()
        places = warp.points(corners.ravel()).reshape(corners.shape)
        turns = ((places - places.mean(1)[:, None]) * (corners - boxes.centre[:, None]).conj()).sum(1)
        return Copies.first(
            connector.riders, Motions.taking(boxes.centre, warp.points(boxes.centre), turns_along(turns))
        )

    def _leave_out(self, stacks: Ints, own_reason: str, relation: str, cause: int) -> None:
        reason = f"{relation} '{self._placer.name(cause)}', which is left out"
        self._reasons |= {stack: own_reason if stack == cause else reason for stack in stacks.tolist()}

    def _is_rigid(self, motion: Motions) -> bool:
        ring = self._found.outline.rings[0]
        return bool(np.abs(motion.points(ring) - self._rigid.points(ring)).max() < UNMOVED)

    def _result(self) -> PlacedHardscape:
        shown = {each: warp for each, warp in self._warps.items() if each.stacks[0] not in self._deleted}
        absent = [each.shape for each in self._hardscape.parts if each not in shown]
        moves = [np.abs(warp.images - self._rigid.points(warp.nodes)).max() for warp in self._warps.values()]
        low = [warp.inverse for each, warp in shown.items() if each.is_low]
        return PlacedHardscape(
            self._alignment,
            Copies.joined(self._copies),
            Copies.joined(self._loose),
            self._bends,
            self._reasons,
            tuple(self._notes),
            paved=paved_colliders(np.vstack([np.empty((0, 3)), *(warp.nodes[warp.triangles] for warp in low)])),
            pavers=(*self._bends, *(each.stacks[0] for each in shown if each.is_low)),
            avoided=avoided_on(self._target.floor, {each: warp.inverse.shape for each, warp in shown.items()}),
            pads=Pads(list(shown.values()), absent),
            is_unchanged=self._is_same
            and not self._reasons
            and not any(map(len, self._loose))
            and max(moves, default=0) < UNMOVED,
            is_alternative=self._is_alternative,
        )

    @cached_property
    def _mapper(self) -> Mapper:
        return Mapper(self._found.floor.outline, self._target.floor.outline, self._alignment)

    @cached_property
    def _width(self) -> float:
        return float(np.sqrt(self._target.floor.polygon.area))
