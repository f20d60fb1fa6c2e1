"""Fill: covers a target with patches of the example's scatter at their true size, so density and pattern are kept."""

import numpy as np

from ..arrays import Ints
from ..geometry.boxes import SLACK, Boxes, near_pairs
from ..geometry.indexing import mask_of, occurrences
from ..geometry.plane import Motions, Points, as_points, as_xy, nearest
from .copies import Copies
from .example import Example
from .grids import MOST_SAMPLES, Grid, SampledMap, within_margin
from .guide import Guide

PATCH_PLANTS = 9  # in a patch of average density: enough to show a pattern, few enough to follow the map
LEAST_PATCHES = 16  # over the example, so that even a few plants keep to their part of it
SAMPLES_A_PLANT, LEAST_SAMPLES = 8, 1500
SHUFFLE = 0.35  # patch widths by which a patch may be taken from aside, so that neighbours do not repeat
DRAFTS, FEW = 6, 500  # chance upsets a count below FEW, so the draft that comes nearest to it is taken
HAIR = 1e-6  # a plant on the border of two patches goes to one


def filled(guide: Guide, pieces: Ints) -> Copies:
    """Copies of scattered pieces all over the target, each from where the map says that its place belongs."""
    example = guide.site.example
    centres, families = example.centres[pieces], example.families[pieces]
    if grid := Grid.under(centres):
        chosen, places = grid.carried_on(guide, grid.sampled(guide))
        chosen = _shared_out(chosen, centres, families)
    else:
        chosen, places = _scatter(guide, centres, families)
    motions = Motions.taking(centres[chosen], places, guide.rigid.turn, guide.rigid.mirrored)
    return Copies(pieces[chosen], occurrences(chosen), motions)


def _scatter(guide: Guide, centres: Points, families: Ints) -> tuple[Ints, Points]:
    """Which plants go where, about as many to the square metre as in the example."""
    site, example = guide.site, guide.site.example
    samples = np.clip(SAMPLES_A_PLANT * len(centres), LEAST_SAMPLES, MOST_SAMPLES)
    mapped = SampledMap.of(guide, example.walls.lattice(np.sqrt(example.floor.polygon.area / samples)))
    wanted = round(len(centres) * site.scale**2)
    drafts = [_patchwork(guide, centres, mapped, draft) for draft in range(DRAFTS if wanted < FEW else 1)]
    chosen, places = min(drafts, key=lambda draft: abs(len(draft[0]) - wanted))
    chosen = _shared_out(chosen, centres, families)
    if site.scale < 1:
        return chosen, places
    missed = np.setdiff1d(np.arange(len(centres)), chosen)  # a larger floor has room for these too
    return np.append(chosen, missed), np.append(places, mapped.forward(centres[missed]))


def _patchwork(guide: Guide, centres: Points, mapped: SampledMap, draft: int) -> tuple[Ints, Points]:
    """Which plants go where when squares of the example, shuffled a little and flipped, tile the target."""
    site, example = guide.site, guide.site.example
    side = float(np.sqrt(example.floor.polygon.area / max(len(centres) / PATCH_PLANTS, LEAST_PATCHES)))
    patches = site.walls.lattice(side, reach=side / np.sqrt(2))
    random = np.random.default_rng(draft)
    back = guide.rigid.inverse().directions(site.heading)
    sources = mapped.back(patches) + SHUFFLE * side * back * as_points(random.uniform(-1, 1, (len(patches), 2)))
    for _ in range(2):  # a second time for corners
        sources = example.walls.inset(sources, np.full(len(sources), side / 2))
    flips = random.choice([-1, 1], (len(patches), 2))  # but no quarter turns, which would lay lines across

    patch, chosen = near_pairs(Boxes.along(sources, sources), Boxes.along(centres, centres), side / np.sqrt(2))
    order = np.lexsort([chosen, patch])
    patch, chosen = patch[order], chosen[order]
    offsets = as_xy((centres[chosen] - sources[patch]) / back) * flips[patch]
    places = patches[patch] + site.heading * as_points(offsets)
    kept = np.flatnonzero(np.abs(offsets / side + HAIR).max(1) < 0.5)
    kept = kept[within_margin(guide, centres, places[kept])]
    return chosen[kept], places[kept]


def _shared_out(chosen: Ints, centres: Points, families: Ints) -> Ints:
    """The same choice, but where a plant is repeated while a like one is passed over, that one takes a turn."""
    chosen = chosen.copy()
    for family in np.unique(families[~mask_of(len(centres), chosen)]):
        while True:
            unused = np.flatnonzero(~mask_of(len(centres), chosen) & (families == family))
            spare = np.flatnonzero((occurrences(chosen) > 0) & (families[chosen] == family))
            if not len(unused) or not len(spare):
                break
            near = nearest(centres[chosen[spare]], centres[unused], 8)[1]
            chosen[spare[near[np.arange(len(unused)), np.arange(len(unused)) % near.shape[1]]]] = unused
    return chosen


def with_originals_first(example: Example, row: Ints, copies: Copies) -> Copies:
    """The copies of a row, with any piece that lost its place standing in for an extra copy of its twin."""
    copies = copies[np.arange(len(copies))]
    spare = list(np.flatnonzero(np.isin(copies.piece, row) & (copies.ordinal > 0)))
    for piece in np.setdiff1d(row, copies.piece):
        twins = np.abs(example.boxes.half[copies.piece[spare]] - example.boxes.half[piece]) < SLACK
        if twins.any():
            rows = [spare.pop(twins.argmax())]
            box = example.boxes[copies.piece[rows]].moved(copies.motion[rows])
            mirrored, axis = copies.motion.mirrored[rows], example.boxes.axis[piece]
            turn = box.axis * np.where(mirrored, axis, np.conj(axis))
            copies[rows] = Copies.first(
                np.array([piece]), Motions.taking(example.centres[piece], box.centre, turn, mirrored)
            )
    return copies
