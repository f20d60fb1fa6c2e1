"""Plans the layout of one example on any number of targets."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from ..floors.floor import Floor
from ..mapping.alignment import rank_alignments
from ..mapping.mapper import Mapper
from ..steps import Progress, Steps, finish
from .items import Item, Role, Target
from .plan import Plan


class Planner:
    """Studies the example once, then plans each target by itself."""

    def __init__(
        self, floor: Floor, items: Sequence[Item], *, fill: bool = False, guide: Literal["forest", "box"] = "forest"
    ) -> None:
        self.floor, self.items, self.fill, self.guide = floor, items, fill, guide
        self.groups: list[list[int]] = []
        self.roles: list[Role] = [item.role or "FEATURE" for item in items]

    def plan(self, target: Target, *, quick: bool = False) -> Plan:
        return finish(self.steps(target, quick=quick))

    def steps(self, target: Target, *, quick: bool = False) -> Steps[Plan]:
        yield Progress(f"Planning {target.floor.name}", 0.0)
        alignment = target.alignment or rank_alignments(self.floor.outline, target.floor.outline)[0]
        decided = {*target.pinned, *target.deleted}
        chosen = np.array([i for i in range(len(self.items)) if (i, 0) not in decided], dtype=int)
        centres = np.reshape([self.items[i].centre for i in chosen], (-1, 2))
        angles = np.array([self.items[i].angle for i in chosen])
        places, _ = Mapper(self.floor.outline, target.floor.outline, alignment).map(centres)
        turns = alignment.angle - 2 * angles * alignment.mirrored
        motions = np.tile(np.eye(4), (len(chosen), 1, 1))
        motions[:, :2, :2] = np.moveaxis([[np.cos(turns), -np.sin(turns)], [np.sin(turns), np.cos(turns)]], 2, 0)
        motions[:, :2, 3] = places - np.einsum("nij,nj->ni", motions[:, :2, :2], centres)
        motions[:, 2, 3] = target.floor.surface.heights(places) - self.floor.surface.heights(centres)
        return Plan(chosen, np.zeros_like(chosen), chosen, motions, (), (), alignment, alignment.cost)
