"""Which places of the empty floor a group fits, and what each costs, whatever the alignment and the other groups."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...geometry.boxes import Boxes, gaps, near_pairs
from ...geometry.indexing import totals
from ...geometry.plane import Motions, twist_angles
from ..example.groups import Group
from ..outline.clearances import DOOR_SWING, door_clearances
from ..target.copies import Copies
from ..target.space import TargetSpace
from .candidates import CandidateFinder, Candidates
from .relations import CRAMPED_WEIGHT, Relations

# Costs, on the scale of the links' strengths.
DOORWAY_WEIGHT = 1.0  # for each metre by which a stack reaches into the swing of a door
WINDOW_WEIGHT = 3.0  # for a curtain a metre or more from any window
ASKEW_COST = 0.8  # for a stack that stood square to the nearest wall and is now well askew

WELL_ASKEW = np.pi / 8
STACKS_AT_ONCE = 4  # of a group, tested for room; most places fail for the first few, which spares the others


class EmptyFloor:
    """Serves every search of one target, so that the walls are gone through once for each group and step."""

    def __init__(self, space: TargetSpace, relations: Relations) -> None:
        self.space, self.relations, self.example = space, relations, space.example
        self._swings = door_clearances(space.floor, DOOR_SWING)
        self._solid = Boxes.joined([space.outline.edges.boxes, space.obstacles])
        self._finders: dict[Group, CandidateFinder] = {}
        self._along_walls: dict[tuple[Group, float], Candidates] = {}

    def finder(self, group: Group) -> CandidateFinder:
        if group not in self._finders:
            self._finders[group] = CandidateFinder(self.space, group.stacks)
        return self._finders[group]

    def along_walls(self, group: Group, preferred: Motions, step: float) -> Candidates:
        """They include the very places of the motions that the first search to ask has `preferred`."""
        if (group, step) not in self._along_walls:
            self._along_walls[group, step] = self.fitting(group, self.finder(group).along_walls(preferred, step))
        return self._along_walls[group, step]

    def beside(self, group: Group, partners: Copies) -> Candidates:
        return self.fitting(group, self.finder(group).beside(partners))

    def fitting(self, group: Group, found: Candidates) -> Candidates:
        """Those candidates that fit, with their costs."""
        for first in range(0, len(group.stacks), STACKS_AT_ONCE):
            if not len(found):
                return found
            stacks = group.stacks[first : first + STACKS_AT_ONCE]
            copies, sags = Copies.each(stacks, found.motion), np.repeat(found.sag, len(stacks))
            costs = found.cost + self.space.costs(copies.stack, copies.motion, sags).reshape(-1, len(stacks)).sum(1)
            found = replace(found, cost=costs)[np.isfinite(costs)]
        if not len(found):
            return found
        comfort = self._comfort_costs(Copies.each(group.stacks, found.motion))
        return replace(found, cost=found.cost + comfort.reshape(len(found), -1).sum(1))

    def _comfort_costs(self, copies: Copies) -> Floats:
        """For each copy: its buffer lost, a door's swing taken, a window or a middle left, a turn askew."""
        space = self.space
        buffers, which = self.relations.buffers_at(copies)
        costs = CRAMPED_WEIGHT * _intrusions(buffers, self._solid)
        colliders = self.example.colliders.at(copies.stack, copies.motion)[0]
        costs += DOORWAY_WEIGHT * _intrusions(colliders, self._swings)
        curtains = self.example.curtains[copies.stack[which]]
        if len(space.windows) and curtains.any():
            distances = np.abs(colliders.centre[curtains, None] - space.windows.centre).min(1)
            costs[curtains] += WINDOW_WEIGHT * np.minimum(distances, 1)
        costs = totals(which, costs, len(copies)) + self.relations.middles.costs(space, copies)
        if len(rows := np.flatnonzero(self.relations.square[self.relations.slot[copies.stack]])):
            boxes, edges = self.example.layout_boxes[copies.stack[rows]].moved(copies.motion[rows]), space.outline.edges
            askew = twist_angles(boxes.axis, edges.boxes.axis[edges.nearest(boxes.centre)[1]])
            costs[rows] += ASKEW_COST * np.minimum(askew / WELL_ASKEW, 1)
        return costs


def _intrusions(boxes: Boxes, others: Boxes) -> Floats:
    """How deep any of the others reaches into each box."""
    i, j = near_pairs(boxes, others)
    depths = np.zeros(len(boxes))
    if len(i):
        np.maximum.at(depths, i, -gaps(boxes[i], others[j]))
    return depths
