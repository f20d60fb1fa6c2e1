"""Fill: covers a target with patches of the example's scatter at their true size, so density and pattern are kept."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from .boxes import Boxes, near_pairs
from .guide import Guide
from .plane import Copies, Motions, Points, as_points, as_xy, marked, nearest

PATCH_PLANTS = 9  # in a patch of average density: enough to show a pattern, few enough to follow the map
LEAST_PATCHES = 16  # over the example, so that even a few plants keep to their part of it
ON_GRID = 0.12  # the share of its step by which a plant may stray from a grid
SAMPLES = (1500, 20_000)  # the fewest and most points of the example through which the map is inverted
SHUFFLE = 0.35  # patch widths by which a patch may be taken from aside, so that neighbours do not repeat
DRAFTS, FEW = 6, 500  # chance upsets a count below FEW, so the draft that comes nearest to it is taken
GRID_MARGIN, MOST_MARGIN = 0.7, 0.1  # shares of the example's margin, and of the floor's width
HAIR = 1e-6 * (1 + 1j)  # a plant on the border of two patches goes to one


def filled(guide: Guide, pieces: Ints) -> Copies:
    """Copies of scattered pieces all over the target, each from where the map says that its place belongs."""
    example, count = guide.site.example, len(pieces)
    centres, families = example.centres[pieces], example.families[pieces]
    samples = example.walls.lattice(np.sqrt(example.floor.polygon.area / np.clip(8 * count, *SAMPLES)))
    mapped = _Samples(samples, guide.flow(samples)[0].points(samples))
    if (steps := grid_steps(centres)) is not None:
        chosen, places = _grid(guide, centres, steps, mapped)
    else:
        wanted = count * guide.site.scale**2
        drafts = [_patchwork(guide, centres, mapped, draft) for draft in range(DRAFTS if wanted < FEW else 1)]
        chosen, places = min(drafts, key=lambda draft: abs(len(draft[0]) - round(wanted)))
    chosen = _shared_out(chosen, centres, families)
    if guide.site.scale >= 1 and steps is None:  # a larger floor has room for one that the patches missed
        missed = np.setdiff1d(np.arange(count), chosen)
        chosen, places = np.append(chosen, missed), np.append(places, mapped.forward(centres[missed]))
    motions = Motions.taking(centres[chosen], places, guide.rigid.turn, guide.rigid.mirrored)
    return Copies(pieces[chosen], _occurrences(chosen), motions)


@dataclass(frozen=True, eq=False)
class _Samples:
    """Points of the example and their places on the target, through which the map is read either way."""

    samples: Points
    images: Points

    def forward(self, points: Points) -> Points:
        return self.images[nearest(self.samples, points, 1)[1][:, 0]]

    def back(self, places: Points) -> Points:
        return self.samples[nearest(self.images, places, 1)[1][:, 0]]


def _patchwork(guide: Guide, centres: Points, mapped: _Samples, draft: int) -> tuple[Ints, Points]:
    """Which plants go where when squares of the example, shuffled a little and turned, tile the target."""
    site, example = guide.site, guide.site.example
    side = float(np.sqrt(example.floor.polygon.area / max(len(centres) / PATCH_PLANTS, LEAST_PATCHES)))
    patches = site.walls.lattice(side, reach=side / np.sqrt(2))
    random = np.random.default_rng(draft)
    back = guide.rigid.inverse().directions(site.heading)
    sources = mapped.back(patches) + SHUFFLE * side * back * as_points(random.uniform(-1, 1, (len(patches), 2)))
    for _ in range(2):  # a second time for corners
        sources = example.walls.inset(sources, np.full(len(sources), side / 2))
    turns = site.heading / back * 1j ** random.integers(4, size=len(patches))

    patch, chosen = near_pairs(Boxes.along(sources, sources), Boxes.along(centres, centres), side / np.sqrt(2))
    order = np.lexsort([chosen, patch])
    patch, chosen = patch[order], chosen[order]
    offsets = turns[patch] * (centres[chosen] - sources[patch])
    places = patches[patch] + offsets
    kept = np.flatnonzero(np.abs(as_xy(offsets / site.heading / side + HAIR)).max(1) < 0.5)
    kept = kept[_within_margin(guide, centres, places[kept])]
    return chosen[kept], places[kept]


def _grid(guide: Guide, centres: Points, steps: Points, mapped: _Samples) -> tuple[Ints, Points]:
    """Which plants go where when their grid is carried on for as far as the map takes its ground."""
    site, rigid = guide.site, guide.rigid
    middle = np.array([centres.mean()])
    origin = guide.flow(middle)[0].points(middle) + rigid.directions(centres[0] - middle)
    moved = rigid.directions(steps)
    extent = _in_steps(site.walls.rings[0] - origin, moved)
    across, along = (np.arange(np.floor(low), high + 1) for low, high in zip(extent.min(0), extent.max(0), strict=True))
    places = (origin + across[:, None] * moved[0] + along * moved[1]).ravel()
    places = places[_within_margin(guide, centres, places, GRID_MARGIN)]
    sources = mapped.back(places)
    chosen = nearest(centres, sources, 1)[1][:, 0]
    kept = np.abs(_in_steps(sources - centres[chosen], steps)).max(1, initial=0) <= 0.5 + ON_GRID / 2
    return chosen[kept], places[kept]


def _within_margin(guide: Guide, centres: Points, places: Points, share: float = 1.0) -> Bools:
    """Which places are on the target, and no nearer to its edge than a share of the example's nearest plant."""
    walls = guide.site.walls
    margin = share * guide.site.example.walls.edges.nearest(centres)[0].min() * min(guide.site.scale, 1)
    return walls.contains(places) & (walls.edges.nearest(places)[0] >= min(margin, MOST_MARGIN * guide.site.width))


def grid_steps(points: Points) -> Points | None:
    """The two steps of the grid on which points stand, like an orchard's; None if there is none."""
    if len(points) < 6:
        return None
    middle = np.abs(points - points.mean()).argmin()
    around = points[nearest(points, points[middle : middle + 1], 16)[1][0, 1:]] - points[middle]
    across = around[np.abs((around * around[0].conj()).imag) > 0.5 * np.abs(around * around[0])]
    if not len(across):
        return None
    steps, offsets = np.array([around[0], across[0]]), points - points[middle]
    counts = np.column_stack([np.round(_in_steps(offsets, steps)), np.ones(len(points))])
    fit = np.linalg.lstsq(counts, offsets, rcond=None)[0]
    return fit[:2] if np.quantile(np.abs(counts @ fit - offsets), 0.9) < ON_GRID * abs(steps[0]) else None


def _in_steps(offsets: Points, steps: Points) -> Floats:
    return as_xy(offsets) @ np.linalg.inv(as_xy(steps))


def _occurrences(values: Ints) -> Ints:
    """How many times each value has occurred before."""
    order = np.argsort(values, kind="stable")
    counts = np.empty(len(values), dtype=int)
    counts[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return counts


def _shared_out(chosen: Ints, centres: Points, families: Ints) -> Ints:
    """The same choice, but where a plant is repeated while a like one is passed over, that one takes a turn."""
    chosen = chosen.copy()
    for family in np.unique(families[~marked(len(centres), chosen)]):
        while True:
            unused = np.flatnonzero(~marked(len(centres), chosen) & (families == family))
            spare = np.flatnonzero((_occurrences(chosen) > 0) & (families[chosen] == family))
            if not len(unused) or not len(spare):
                break
            near = nearest(centres[chosen[spare]], centres[unused], 8)[1]
            chosen[spare[near[np.arange(len(unused)), np.arange(len(unused)) % near.shape[1]]]] = unused
    return chosen
