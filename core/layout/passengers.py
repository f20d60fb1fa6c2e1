"""Small things on furniture, whose place on it has no bearing on a layout: a mug on a desk."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Ints
from ..geometry.indexing import mask_of
from ..geometry.plane import as_xy
from ..scene.floor import Floor
from ..scene.item import ItemShape
from .example.stacks import Stacks
from .own_frame import DECIMALS
from .plan import Plan
from .target.target import Target


@dataclass(frozen=True, eq=False)
class CentredItems:
    """An example's items with each passenger in the middle of its support, and last. Moving one changes none of this.

    A passenger has the motion of its support, so a plan for these is one for the items as they stand.
    """

    items: list[ItemShape]
    rows: Ints  # of each, among the example's own

    @classmethod
    def of(cls, floor: Floor, items: Sequence[ItemShape], spans: Collection[int]) -> "CentredItems | None":
        """None if there are no passengers. On any of the `spans`, an item's place does matter."""
        stacks = Stacks(items, floor)
        chosen = _are_passengers(stacks, spans)
        while chosen.any():
            centred = [
                _centred(item, items[stacks.support[row]]) if chosen[row] else item for row, item in enumerate(items)
            ]
            support = Stacks(centred, floor).support
            changed = np.flatnonzero(support != stacks.support)
            if not len(changed):
                last = sorted(np.flatnonzero(chosen).tolist(), key=lambda row: items[row].name)
                rows = np.append(np.flatnonzero(~chosen), last)
                return cls([centred[row] for row in rows], rows)
            # In the middle it would lose its support, or become one.
            refused = chosen & mask_of(len(items), [*changed, *(row for row in support[changed] if row >= 0)])
            chosen &= ~refused if refused.any() else False
        return None

    def target(self, target: Target) -> Target:
        own = np.argsort(self.rows).tolist()
        return replace(
            target,
            pinned={(own[item], ordinal): motion for (item, ordinal), motion in target.pinned.items()},
            deleted=frozenset((own[item], ordinal) for item, ordinal in target.deleted),
        )

    def as_they_stand(self, plan: Plan) -> Plan:
        rows, order = self.rows.tolist(), np.lexsort([self.rows[plan.items], plan.ordinals])
        return replace(
            plan,
            items=self.rows[plan.items][order],
            ordinals=plan.ordinals[order],
            motions=plan.motions[order],
            left_out=tuple(sorted((rows[item], reason) for item, reason in plan.left_out)),
            stretches={(rows[item], ordinal): each for (item, ordinal), each in plan.stretches.items()},
            routes={(rows[item], ordinal): each for (item, ordinal), each in plan.routes.items()},
        )


def _are_passengers(stacks: Stacks, spans: Collection[int]) -> Bools:
    """Those that carry nothing and lie within the main item of their stack, as they would in its middle."""
    support, boxes = stacks.support, stacks.item_boxes
    below = boxes[support]
    found = (support == stacks.main_item[stacks.of_item]) & (support[support] < 0) & ~np.isin(support, list(spans))
    found &= ~mask_of(len(support), [*support[support >= 0], *spans])
    found &= (np.sort(as_xy(boxes.half)) <= np.sort(as_xy(below.half))).all(1)
    beyond = np.array([below.offsets(corner) for corner in boxes.corners().T])
    return found & (np.maximum(beyond.real, beyond.imag).max(0) <= 0)


def _centred(item: ItemShape, support: ItemShape) -> ItemShape:
    """As a plain box along its support, without the rounding errors of a turn."""
    size = np.maximum(np.sort(item.size).round(DECIMALS), 10.0**-DECIMALS)[np.argsort(support.size)]
    bottom, top = np.round([item.bottom, item.top], 6)
    return replace(
        item, centre=support.centre, angle=support.angle, size=size, bottom=bottom, top=top, footprint=None, base=None
    )
