"""Chooses a replacement for each item, for Suggest Matching Pieces and Restyle This Room."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from ...core.library import search
from ...core.library.assets import Asset, Pool
from ...core.library.search import Match
from ...core.steps import Steps, part_of
from ..blender.units import RealSize
from ..library.folders import user_data

NOTHING_ALIKE, FITS_ALREADY = "nothing of the same kind and size was found", "nothing fits better"
UNSURE_KIND = "of no sure kind; a word such as chair in its name tells it"


@dataclass(frozen=True)
class Suggestion:
    piece: Asset  # the item that the match would replace
    match: Match | None
    reason: str = ""  # why there is no match
    others: tuple[Match, ...] = ()  # that also fit better than the item, the best first
    real_size: RealSize | None = None  # of the scene, by which the sizes were compared

    @property
    def row(self) -> str:
        """Equal for like items with the same match, which the panel shows as one."""
        return repr((self.piece.digest, round(max(self.piece.size), 1), self.match and self.match.asset.place))

    def with_next(self) -> "Suggestion":
        """With the first of the others for its match. In the end, the best comes round again."""
        if not (self.match and self.others):
            return self
        return replace(self, match=self.others[0], others=(*self.others[1:], self.match))


def suggestions_for(
    items: Pool, queries: Pool, pool: Pool, candidates: Callable[[Pool], list[int] | None], colour: float
) -> Steps[list[Suggestion]]:
    """One for each item. `candidates` gives the rows of the pool that could replace a pool's one item.

    It gives None where it cannot tell what the item is.
    """
    model, rows = user_data().model(), {_likeness(item): row for row, item in enumerate(items.assets)}
    found: dict[Hashable, Suggestion] = {}
    for done, (likeness, row) in enumerate(rows.items()):
        item, one = items.assets[row], items.take([row])
        if (fitting := candidates(one)) is None:
            found[likeness] = Suggestion(item, None, UNSURE_KIND)
            continue
        alike = pool.take(fitting)
        job = search.better_than(one, queries, alike, model, colour)
        if matches := (yield from part_of(job, done / len(rows), (done + 1) / len(rows))):
            found[likeness] = Suggestion(item, matches[0], others=tuple(matches[1:]))
        else:
            found[likeness] = Suggestion(item, None, FITS_ALREADY if alike.assets else NOTHING_ALIKE)
    return [replace(found[_likeness(item)], piece=item) for item in items.assets]


def _likeness(item: Asset) -> Hashable:
    """Equal for linked duplicates, unless they are scaled apart or named as different kinds."""
    return item.content, item.kind, round(max(item.size), 2)
