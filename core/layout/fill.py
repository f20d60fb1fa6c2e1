"""Fill: covers a target with patches of the example's scatter at their true size, so density and pattern are kept."""

import numpy as np

from ..arrays import Ints
from .boxes import Boxes, near_pairs
from .guide import Guide
from .plane import Copies, Motions, Points, as_xy, marked, nearest

PATCH_PLANTS = 9  # in a patch of average density: enough to show a pattern, few enough to follow the map
LEAST_PATCHES = 16  # over the example, so that even a few plants keep to their part of it
ON_GRID = 0.12  # the share of its step by which a plant may stray from a grid
SAMPLES_A_PATCH, MOST_SAMPLES = 60, 20_000  # of the example, through which the map is inverted
HAIR = 1e-6 * (1 + 1j)  # a plant on the border of two patches goes to one


def filled(guide: Guide, pieces: Ints) -> Copies:
    """Copies of scattered pieces all over the target. Each patch comes from where the map says it belongs."""
    site, example, rigid = guide.site, guide.site.example, guide.rigid
    centres, area = example.centres[pieces], example.floor.polygon.area
    count = max(len(pieces) / PATCH_PLANTS, LEAST_PATCHES)
    side = float(np.sqrt(area / count))
    patches = site.walls.lattice(side, reach=side / np.sqrt(2))
    samples = example.walls.lattice(np.sqrt(area / min(count * SAMPLES_A_PATCH, MOST_SAMPLES)))
    sources = samples[nearest(guide.flow(samples)[0].points(samples), patches, 1)[1][:, 0]]
    for _ in range(2):  # a second time for corners
        sources = example.walls.inset(sources, np.full(len(sources), side / 2))
    if (steps := grid_steps(centres)) is not None:
        sources = _whole_steps_from(rigid.inverse().points(patches), sources, steps)

    plants = Boxes.along(centres, centres)
    patch, chosen = near_pairs(Boxes.along(sources, sources), plants, side / np.sqrt(2))
    offsets = rigid.directions(centres[chosen] - sources[patch])
    places = patches[patch] + offsets
    kept = (np.abs(as_xy(offsets / site.heading / side + HAIR)).max(1) < 0.5) & site.walls.contains(places)
    order = np.lexsort([chosen[kept], patch[kept]])
    chosen = _shared_out(chosen[kept][order], centres, example.families[pieces])
    motions = Motions.taking(centres[chosen], places[kept][order], rigid.turn, rigid.mirrored)
    return Copies(pieces[chosen], _occurrences(chosen), motions)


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


def _in_steps(offsets: Points, steps: Points) -> np.ndarray:
    return as_xy(offsets) @ np.linalg.inv(as_xy(steps))


def _whole_steps_from(origins: Points, points: Points, steps: Points) -> Points:
    """The nearest points that lie a whole number of steps from their origins, so that patches of a grid meet."""
    return origins + np.round(_in_steps(points - origins, steps)) @ steps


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
