"""Finds the hardscape of an example: which stacks make structures, which make connectors, and what goes with each."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import shapely

from ...arrays import Bools, Ints
from ...geometry.boxes import near_pairs
from ...geometry.graphs import connected
from ...geometry.indexing import mask_of, members_of, stable_order
from ...geometry.plane import as_xy
from ...geometry.polygons import grown, overlap
from ...scene.dimensions import STEP, TREE_HEIGHT
from ...scene.item import footprint
from ..example.families import MANY, family_sizes, in_most_of_family
from ..example.links import marked_groups
from ..example.situation import FEATURE, Situation
from .connector_ends import AT_OUTLINE, JOINS, connector_over
from .frontage import frontage_at, marked_frontage
from .hardscape import Connector, Hardscape, Structure

LARGE_AREA, LARGE_WIDTH = 5.0, 1.8  # square metres and metres, at least: a shed is large, and a garden table is not
LARGEST_LOW = 0.25  # of the floor; a wider sheet is a lawn, on which the layout stands
MOST_STRUCTURES = 24  # the largest; a village is spread like any other crowd
SHORTEST_CONNECTOR = 1.5  # metres
WIDEST_CONNECTOR = 8.0
COMPACT = 1.5  # a disc's outline squared, over its area, times this; a longer outline is that of a strip
BELONGS = 1.0  # metres from a structure within which small things go with it
ALONG_CONNECTOR = 0.5  # and from a connector
CLOSED_GAP = 0.5  # a gap of up to twice this, as between the stones of a ring, is part of a structure


def find_hardscape(found: Situation, fenced: Ints) -> Hardscape | None:
    """Among the stacks that are not of a fence. None if there is neither a structure nor a connector."""
    finder = _HardscapeFinder(found, fenced)
    structures = finder.structures()
    connectors = finder.connectors(structures)
    structures = finder.with_leftovers(structures)
    if not structures and not connectors:
        return None
    frontage = marked_frontage(found.outline)
    entrances = [
        (connector, end)
        for connector in connectors
        for end in connector.ends
        if end.structure is None and connector.structures
    ]
    if frontage is None and entrances:
        ends = (connector.warp.nodes[end.nodes] for connector, end in entrances)
        frontage = frontage_at(found.outline, max(ends, key=lambda nodes: round(np.abs(nodes - nodes[0]).max(), 3)))
    return Hardscape(structures, connectors, frontage)


class _HardscapeFinder:
    """Hands out the stacks of one example. `left` says which are still to be had."""

    def __init__(self, found: Situation, fenced: Ints) -> None:
        self.found, self.stacks, self.floor = found, found.stacks, found.floor.polygon
        self.joined_to, self.apart = marked_groups(found.stacks)
        self.left = np.isin(found.marked, ["", FEATURE]) & ~mask_of(len(found), fenced)
        self._shape = cache(self._footprint)
        boxes = self.stacks.full_boxes
        self.is_few = family_sizes(found.families) < MANY
        self.is_low = self._are_low()
        sides = 2 * np.sort([boxes.half.real, boxes.half.imag], axis=0)
        grounded = self.left & self.is_few & ~self.stacks.trees & (self.is_low | ~self.stacks.hanging)
        self.is_large = grounded & (boxes.area >= LARGE_AREA) & (sides[0] >= LARGE_WIDTH)
        self.is_large |= grounded & mask_of(len(found), list(found.ponds))
        self.is_strip = grounded & self.is_low & (sides[1] >= SHORTEST_CONNECTOR) & self.stacks.can_stretch
        self.is_strip &= self.joined_to < 0
        buildings = self._union(np.flatnonzero(self.is_large & ~self.is_low))
        for stack in np.flatnonzero(self.is_strip | (self.is_large & self.is_low)):
            shape = self._shape(stack)
            self.is_strip[stack] &= _is_strip(shape) or (
                stack not in found.ponds and boxes.high[stack] < STEP and _leads_out(shape, buildings, self.floor)
            )
            self.is_large[stack] &= not self.is_strip[stack] and (
                stack in found.ponds or shape.area < LARGEST_LOW * self.floor.area
            )

    def structures(self) -> list[Structure]:
        """Large stacks that adjoin are one. One that stands on a strip, as a bridge or a car does, is none."""
        strips = self._union(np.flatnonzero(self.is_strip))
        large = [stack for stack in np.flatnonzero(self.is_large) if not self._straddles(stack, strips)]
        sizes = shapely.area([self._shape(stack) for stack in large]) + self.floor.area * ~self.is_low[large]
        ordered = np.array(large, dtype=int)[stable_order(-sizes)][:MOST_STRUCTURES]
        self.left[ordered] = False
        cores = [ordered[rows] for rows in self._adjoining(ordered, JOINS)]
        taken = self._take_near([self._union(core) for core in cores], BELONGS, ~self.is_strip)
        return [self._structure(np.append(core, others)) for core, others in zip(cores, taken, strict=True)]

    def connectors(self, structures: Sequence[Structure]) -> list[Connector]:
        """Strips that touch are one connector, if that has two ends or more."""
        strips = np.flatnonzero(self.is_strip & self.left)
        strips = strips[stable_order(-self.stacks.full_boxes.area[strips])]
        covered = self._union(strips)
        near = self._near(covered, 0.0, self.left & self.is_few & ~self.is_strip & ~self.stacks.trees)
        pieces = np.append(strips, [stack for stack in near if self._is_bridge(stack, covered)]).astype(int)
        connectors = []
        for rows in self._adjoining(pieces, JOINS):
            own, bridges = pieces[rows][self.is_strip[pieces[rows]]], pieces[rows][~self.is_strip[pieces[rows]]]
            shape = overlap(_closed(self._union(pieces[rows]), JOINS), self.floor)
            connector = connector_over(
                shape, self._union(bridges), [each.shape for each in structures], self.found.outline
            )
            if connector and len(own):
                self.left[pieces[rows]] = False
                (riders,) = self._take_near([shape], ALONG_CONNECTOR, ~self.is_strip)
                connectors.append(Connector(own, np.append(bridges, riders), *connector))
        return connectors

    def with_leftovers(self, structures: list[Structure]) -> list[Structure]:
        """A strip that leads nowhere, such as a terrace, goes with the structure that it adjoins."""
        taken = self._take_near([each.shape for each in structures], JOINS, self.is_strip)
        return [
            self._structure(np.append(each.stacks, strips)) if len(strips) else each
            for each, strips in zip(structures, taken, strict=True)
        ]

    def _structure(self, stacks: Ints) -> Structure:
        """With whatever the artist has joined to any of its stacks."""
        marks = self.joined_to[stacks]
        joined = np.flatnonzero(self.left & np.isin(self.joined_to, marks[marks >= 0]))
        self.left[joined] = False
        stacks = np.append(stacks, joined)
        shape = overlap(_closed(self._union(stacks), CLOSED_GAP), self.floor)
        return Structure(stacks, shape, overlap(self._shape(stacks[0]), self.floor), bool(self.is_low[stacks[0]]))

    def _take_near(self, shapes: Sequence[shapely.Geometry], reach: float, among: Bools) -> list[Ints]:
        """For each shape, the stacks that go with it: those near it, unless most of their like are elsewhere."""
        among = among & self.left & ~self.apart
        near = [self._near(shape, reach, among) for shape in shapes]
        is_near = mask_of(len(among), np.concatenate([[], *near]))
        goes = (self.is_few & ~self.stacks.trees) | in_most_of_family(self.found.families, is_near)
        taken = []
        for stacks in near:
            stacks = stacks[goes[stacks] & self.left[stacks]]
            seats = np.flatnonzero(np.isin(self.found.table_of, stacks) & self.left)
            taken.append(np.union1d(stacks, seats))
            self.left[taken[-1]] = False
        return taken

    def _near(self, shape: shapely.Geometry, reach: float, among: Bools) -> Ints:
        if shape.is_empty:
            return np.empty(0, dtype=int)
        stacks, boxes = np.flatnonzero(among), self.found.boxes
        shapely.prepare(shape)
        centres = boxes.centre[stacks]
        stacks = stacks[
            shapely.dwithin(shape, shapely.points(centres.real, centres.imag), reach + abs(boxes.half[stacks]))
        ]
        return stacks[shapely.dwithin(shape, boxes[stacks].polygons(), reach)]

    def _adjoining(self, stacks: Ints, reach: float) -> list[Ints]:
        """The rows of each set of stacks that are near each other, unless the artist has split them."""
        boxes, shapes = self.stacks.full_boxes[stacks], np.array([self._shape(stack) for stack in stacks], object)
        i, j = near_pairs(boxes, boxes, reach, any_height=True)
        meet = shapely.dwithin(shapes[i], shapes[j], reach) & ~self.apart[stacks[i]] & ~self.apart[stacks[j]]
        return members_of(connected(len(stacks), i[meet], j[meet])) if len(stacks) else []

    def _straddles(self, stack: int, strips: shapely.Geometry) -> bool:
        """Whether it stands on a strip or across one, and not at its end, as a house on its drive does."""
        shape = self._shape(stack)
        if self.is_low[stack] or not strips.intersects(shape.centroid):
            return False
        beside = shapely.get_parts(overlap(strips, grown(shape, JOINS)) - shape)
        return len(beside) > 1 or (strips & shape).area > shape.area / 2

    def _is_bridge(self, stack: int, strips: shapely.Geometry) -> bool:
        long = 2 * max(self.stacks.full_boxes.half[stack].real, self.stacks.full_boxes.half[stack].imag)
        return long >= SHORTEST_CONNECTOR and self._straddles(stack, strips)

    def _are_low(self) -> Bools:
        """Which stacks rise little over the ground at their corners, like paving or water, and carry no house."""
        stacks, boxes = self.stacks, self.stacks.full_boxes
        banks = self.found.floor.surface.heights(as_xy(boxes.corners().ravel())).reshape(-1, 4)
        tops = np.array([stacks.items[item].top for item in stacks.main_item])
        carried = np.bincount(stacks.of_item, stacks.item_boxes.area * (stacks.item_boxes.high > TREE_HEIGHT))
        return (tops < banks.max(1) + STEP) & (carried < boxes.area / 4)

    def _footprint(self, stack: int) -> shapely.Geometry:
        if stack in self.found.ponds:
            return self.found.ponds[stack].shape
        item = self.stacks.items[self.stacks.main_item[stack]]
        return shapely.make_valid(footprint(item, base=bool(self.stacks.trees[stack])), method="structure")

    def _union(self, stacks: Ints) -> shapely.Geometry:
        return shapely.union_all([self._shape(stack) for stack in stacks.tolist()])


def _is_strip(shape: shapely.Geometry) -> bool:
    return bool(shape.length**2 > COMPACT * 4 * np.pi * shape.area and shape.buffer(-WIDEST_CONNECTOR / 2).is_empty)


def _leads_out(shape: shapely.Geometry, buildings: shapely.Geometry, floor: shapely.Polygon) -> bool:
    """Whether it reaches from a building to the outline, as even a square drive does."""
    is_narrow = shape.buffer(-WIDEST_CONNECTOR / 2).is_empty
    return bool(is_narrow and shape.dwithin(buildings, JOINS) and shape.dwithin(floor.boundary, AT_OUTLINE))


def _closed(shape: shapely.Geometry, gap: float) -> shapely.Geometry:
    """Without the gaps that are narrower than twice `gap`."""
    return grown(grown(shape, gap), -gap) | shape
