"""Fill: covers a target with tiles of the example's scatter at their true size, so density and pattern are kept."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.boxes import SLACK, Boxes, near_pairs
from ...geometry.indexing import mask_of, occurrences
from ...geometry.plane import Motions, Points, as_points, as_xy, nearest
from ..example.example import Example
from ..target.copies import Copies
from ..target.layout_map import LayoutMap

TILE_PLANTS = 9  # in a tile of average density: enough to show a pattern, few enough to follow the map
LEAST_TILES = 16  # over the example, so that even a few plants keep to their part of it
SAMPLES_A_PLANT, LEAST_SAMPLES, MOST_SAMPLES = 8, 1500, 20_000  # of the example, through which the map is inverted
MOST_MARGIN = 0.1  # of the floor's width
SHUFFLE = 0.35  # tile widths by which a tile may be taken from aside, so that neighbours do not repeat
DRAFTS, FEW_COPIES = 6, 500  # chance upsets a count below this, so the draft that comes nearest is taken
TIE_BREAK = 1e-6  # a plant on the border of two tiles goes to one


@dataclass(frozen=True, eq=False)
class SampledMap:
    """Points of the example and their places on the target, through which the map is read either way."""

    samples: Points
    images: Points

    @classmethod
    def of(cls, layout_map: LayoutMap, samples: Points) -> "SampledMap":
        return cls(samples, layout_map.smooth_places(samples))

    def forward(self, points: Points) -> Points:
        return self.images[nearest(self.samples, points, 1)[1][:, 0]]

    def back(self, places: Points) -> Points:
        return self.samples[nearest(self.images, places, 1)[1][:, 0]]


def filled(layout_map: LayoutMap, stacks: Ints) -> Copies:
    """Copies of scattered stacks all over the target, each from where the map says that its place belongs."""
    example = layout_map.space.example
    centres, families = example.centres[stacks], example.roles.families[stacks]
    chosen, places = _scatter(layout_map, centres, families)
    motions = Motions.taking(centres[chosen], places, layout_map.rigid.turn, layout_map.rigid.mirrored)
    return Copies(stacks[chosen], occurrences(chosen), motions)


def _scatter(layout_map: LayoutMap, centres: Points, families: Ints) -> tuple[Ints, Points]:
    """Which plants go where, about as many to the square metre as in the example."""
    space, example = layout_map.space, layout_map.space.example
    samples = np.clip(SAMPLES_A_PLANT * len(centres), LEAST_SAMPLES, MOST_SAMPLES)
    sampled = SampledMap.of(layout_map, example.outline.lattice(np.sqrt(example.floor.polygon.area / samples)))
    wanted = round(len(centres) * space.scale**2)
    drafts = [_tiled(layout_map, centres, sampled, draft) for draft in range(DRAFTS if wanted < FEW_COPIES else 1)]
    chosen, places = min(drafts, key=lambda draft: abs(len(draft[0]) - wanted))
    chosen = _with_unused_first(chosen, centres, families)
    if space.scale < 1:
        return chosen, places
    missed = np.setdiff1d(np.arange(len(centres)), chosen)  # a larger floor has room for these too
    return np.append(chosen, missed), np.append(places, sampled.forward(centres[missed]))


def _tiled(layout_map: LayoutMap, centres: Points, sampled: SampledMap, draft: int) -> tuple[Ints, Points]:
    """Which plants go where when squares of the example, shuffled a little and flipped, tile the target."""
    space, example = layout_map.space, layout_map.space.example
    side = float(np.sqrt(example.floor.polygon.area / max(len(centres) / TILE_PLANTS, LEAST_TILES)))
    tiles = space.outline.lattice(side, reach=side / np.sqrt(2))
    random = np.random.default_rng(draft)
    back = layout_map.rigid.inverse().directions(space.heading)
    sources = sampled.back(tiles) + SHUFFLE * side * back * as_points(random.uniform(-1, 1, (len(tiles), 2)))
    for _ in range(2):  # a second time for corners
        sources = example.outline.inset(sources, np.full(len(sources), side / 2))
    flips = random.choice([-1, 1], (len(tiles), 2))  # but no quarter turns, which would lay lines across

    tile, chosen = near_pairs(Boxes.along(sources, sources), Boxes.along(centres, centres), side / np.sqrt(2))
    order = np.lexsort([chosen, tile])
    tile, chosen = tile[order], chosen[order]
    offsets = as_xy((centres[chosen] - sources[tile]) / back) * flips[tile]
    places = tiles[tile] + space.heading * as_points(offsets)
    kept = np.flatnonzero(np.abs(offsets / side + TIE_BREAK).max(1) < 0.5)
    kept = kept[_within_margin(layout_map, centres, places[kept])]
    return chosen[kept], places[kept]


def _within_margin(layout_map: LayoutMap, points: Points, places: Points) -> Bools:
    """Which places are on the target, and no nearer to its edge than the nearest of the example's points."""
    space = layout_map.space
    margin = space.example.outline.edges.nearest(points)[0].min() * min(space.scale, 1)
    return space.outline.contains(places) & (
        space.outline.edges.nearest(places)[0] >= min(margin, MOST_MARGIN * space.width)
    )


def _with_unused_first(chosen: Ints, centres: Points, families: Ints) -> Ints:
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
    """The copies of a row, with any stack that lost its place standing in for an extra copy of one of its size."""
    copies = copies[np.arange(len(copies))]
    spare = list(np.flatnonzero(np.isin(copies.stack, row) & (copies.ordinal > 0)))
    for stack in np.setdiff1d(row, copies.stack):
        same_size = np.abs(example.layout_boxes.half[copies.stack[spare]] - example.layout_boxes.half[stack]) < SLACK
        if same_size.any():
            rows = [spare.pop(same_size.argmax())]
            box = example.layout_boxes[copies.stack[rows]].moved(copies.motion[rows])
            mirrored, axis = copies.motion.mirrored[rows], example.layout_boxes.axis[stack]
            turn = box.axis * np.where(mirrored, axis, np.conj(axis))
            copies[rows] = Copies.first(
                np.array([stack]), Motions.taking(example.centres[stack], box.centre, turn, mirrored)
            )
    return copies
