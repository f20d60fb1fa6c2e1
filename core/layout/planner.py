"""Plans the layout of one example on any number of targets."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..errors import LikewiseError
from ..geometry.transforms import wrapped
from ..mapping.alignment import SAME_ANGLE, Alignment, rank_alignments
from ..scene.floor import Floor
from ..scene.item import ItemShape, Role
from ..steps import Progress, Steps, finish
from .arrange import Arrangement, Arranger
from .copies import Copies
from .example import Example
from .guide import Guide, Method
from .outcome import plan_of
from .plan import Plan
from .planting import Planting
from .revision import Layout, revised, with_edits
from .site import Site
from .target import Target
from .variation import can_vary, varied

MOST_ITEMS = 100_000
MOST_ALTERNATIVES = 4  # a room has about this many good places for its leading piece
MOST_ALIGNMENTS = 8


class Planner:
    """Studies the example once, then plans each target by itself."""

    def __init__(
        self, floor: Floor, items: Sequence[ItemShape], *, fill: bool = False, guide: Method = "forest"
    ) -> None:
        if len(items) > MOST_ITEMS:
            raise LikewiseError(
                f"'{floor.name}' holds {len(items):,} items, and the limit is {MOST_ITEMS:,}. "
                "Mark the smallest as Stay, or paint a map to scatter them and use Transfer Maps."
            )
        _check_numbers(items)
        self.example, self.method = Example(floor, items, fill), guide
        self._arranger, self._planting = Arranger(self.example), Planting(self.example)

    @cached_property
    def groups(self) -> list[list[int]]:
        """The indices of the items of each group of two or more that moves as one."""
        groups: dict[int, list[int]] = {}
        for item, key in enumerate(self.example.heads[self.example.pieces.of_item].tolist()):
            groups.setdefault(key, []).append(item)
        return [group for group in groups.values() if len(group) > 1]

    @cached_property
    def roles(self) -> list[Role]:
        """The role of each item, as set or guessed."""
        return list(self.example.roles[self.example.pieces.of_item].tolist())

    def plan(self, target: Target, *, quick: bool = False) -> Plan:
        """`quick` gives a rough preview: fewer alignments, the bounding box as guide, and no second tries."""
        return finish(self.steps(target, quick=quick))

    def steps(self, target: Target, *, quick: bool = False) -> Steps[Plan]:
        yield Progress(f"Planning {target.floor.name}", 0.0)
        _check_numbers(target.obstacles)
        site = Site(self.example, target)
        self._planting.check_size(site)
        guides = [Guide(site, alignment, "box" if quick else self.method) for alignment in self._alignments(target)]
        number = target.alternative
        if self._planting.count > len(self._arranger.relations.pieces) and len(guides) > 1:
            guides, number = [guides[number % len(guides)]], 0  # a garden lies as its shape and its gate say
        found = yield from self._alternative(site, guides, number, quick)
        if found is None:
            layout = yield from self._very_same(site, guides, target.seed, quick)
        else:
            layout = yield from self._planted(site, found, target.seed, quick)
        layout = yield from with_edits(site, self._arranger, layout, target)
        return plan_of(site, layout, target, self._arranger.access if layout.cost and not quick else None)

    def _alignments(self, target: Target) -> list[Alignment]:
        """Those to try, best first. A forced one takes what the ranking knows of it, such as that it is exact."""
        ranked = rank_alignments(self.example.floor.outline, target.floor.outline)
        if (forced := target.alignment) is None:
            return ranked[:MOST_ALIGNMENTS]
        alike = (
            a for a in ranked if a.mirrored == forced.mirrored and abs(wrapped(a.angle - forced.angle)) < SAME_ANGLE
        )
        return [next(alike, replace(forced, exact=False))]

    def _alternative(self, site: Site, guides: list[Guide], number: int, quick: bool) -> Steps[Arrangement | None]:
        """The best arrangement, or a later one with the leading piece elsewhere. None is the example's very own."""
        arranger = self._arranger
        first = None if self._is_exact(guides[0].alignment) else (yield from arranger.arrange(site, guides, quick))
        found = [first]
        while len(found) <= min(number, MOST_ALTERNATIVES - 1) and arranger.order:
            leader = arranger.order[0].pieces[:1]
            last = found[-1].copies if found[-1] else guides[0].rigidly(leader)
            site = site.shunning(last[last.piece == leader])
            other = yield from arranger.arrange(site, guides, quick)
            if len(other.left_out) > (len(first.left_out) if first else 0) or not len(other.copies):
                break
            found.append(other)
        return found[number % len(found)]

    def _is_exact(self, alignment: Alignment) -> bool:
        """Whether the layout carries over as it is. A lopsided piece in a mirror image needs a search after all."""
        sociable = ~self.example.scattered & ~self.example.lined
        return alignment.exact and (not alignment.mirrored or bool(self.example.mirrorable[sociable].all()))

    def _very_same(self, site: Site, guides: list[Guide], seed: int, quick: bool) -> Steps[Layout]:
        """The example's own layout, less what an obstacle or a seed changes; a new one if that would lose more."""
        copies = varied(site, guides[0].rigidly(np.arange(len(self.example))), seed)
        layout = Layout(guides[0], copies, copies.piece[:0])
        loosened = site.disturbs(copies) | (bool(seed) & can_vary(self.example)[copies.piece])
        if loosened.any():
            layout = yield from revised(site, self._arranger, layout, loosened, Copies.none())
        if not np.isin(layout.left_out, self._arranger.relations.pieces).any():
            return layout
        found = yield from self._arranger.arrange(site, guides, quick)
        afresh = yield from self._planted(site, found, seed, quick)
        return min(layout, afresh, key=lambda option: self.example.importance[option.left_out].sum())

    def _planted(self, site: Site, found: Arrangement, seed: int, quick: bool) -> Steps[Layout]:
        orphans = np.isin(self.example.hosts[found.copies.piece], found.left_out)  # a chair is no use without its desk
        furniture = found.copies[~orphans]
        placed, unplaced = yield from self._planting.plant(site, furniture, found.guide, seed, quick)
        left_out = np.concatenate([found.left_out, found.copies.piece[orphans], np.setdiff1d(unplaced, placed.piece)])
        return Layout(found.guide, Copies.joined([furniture, placed]), left_out, found.cost, found.homeless)


def _check_numbers(items: Sequence[ItemShape]) -> None:
    numbers = np.reshape([(*item.centre, *item.size, item.angle, item.bottom, item.top) for item in items], (-1, 7))
    for index in np.flatnonzero(~np.isfinite(numbers).all(1))[:1]:
        raise LikewiseError(
            f"'{items[index].name}' has coordinates that are not numbers. Repair it or mark it as Stay."
        )
