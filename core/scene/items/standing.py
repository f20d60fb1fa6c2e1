"""How items meet the ground: which stand on it, which lie flat, and which have a stem."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from ...arrays import Bools, Floats
from ...geometry.boxes import SLACK, Boxes
from ...geometry.graphs import connected
from ...geometry.plane import as_points, as_xy
from ...geometry.surface import Surface
from ..dimensions import CLEAR_OF_GROUND, CROWN, PART_GAP, PART_GAP_ON_SLOPE, PART_TOUCH, PIT, TREE_HEIGHT
from ..item import Item, ItemShape, boxes_of
from ..objects import object_bounds

LONGEST_CROWN = 4.0  # times its width; what is longer, and touches the ground at one end, is a stream or a ramp
STEM_SHARE = 0.35  # a base that covers less than this share of the footprint is a stem or a foot


def stand_on(items: Sequence[Item], surface: Surface | None) -> Bools:
    """Which items reach the ground. With no floor, that is the lowest point of all that they touch."""
    if surface is None:
        lows, highs = object_bounds([item.root for item in items])
        return lows[:, 2] - _heap_bottoms(lows, highs) - PART_GAP <= 0
    ground = surface.heights(np.reshape([item.shape.centre for item in items], (-1, 2)))
    gap = PART_GAP if surface.is_level else PART_GAP_ON_SLOPE
    return np.array([item.shape.bottom for item in items]) - ground - gap <= 0


def _heap_bottoms(lows: Floats, highs: Floats) -> Floats:
    """For boxes with these (n, 3) corners, the lowest point of each one's heap of touching boxes."""
    outlines = shapely.box(*(lows[:, :2] - PART_TOUCH).T, *(highs[:, :2] + PART_TOUCH).T)
    a, b = shapely.STRtree(outlines).query(outlines)
    touch = (lows[a, 2] < highs[b, 2] + PART_TOUCH) & (lows[b, 2] < highs[a, 2] + PART_TOUCH)
    heaps = connected(len(lows), a[touch], b[touch])
    bottoms = np.full(len(lows), np.inf)
    np.minimum.at(bottoms, heaps, lows[:, 2])
    return bottoms[heaps]


def item_boxes(shapes: Sequence[ItemShape], surface: Surface) -> Boxes:
    """The box around each item, with heights above the ground under it."""
    boxes = boxes_of(shapes)
    boxes = replace(boxes, half=np.maximum(boxes.half.real, SLACK) + 1j * np.maximum(boxes.half.imag, SLACK))
    ground = surface.heights(as_xy(boxes.centre))
    low = boxes.low - ground
    high = np.maximum(boxes.high - ground, low + 3 * SLACK)
    if not surface.is_level and len(shapes):
        rises = surface.heights(as_xy(boxes.corners().ravel())).reshape(-1, 4) - ground[:, None]
        tilted = np.array([shape.up is not None for shape in shapes])
        lying = tilted & (high <= rises.max(1) + CLEAR_OF_GROUND) & (low >= rises.min(1) + PIT)
        low, high = np.where(lying | (low <= rises.max(1)), 0.0, low), np.where(lying, CLEAR_OF_GROUND / 2, high)
    return replace(boxes, low=low, high=high)


def is_flat(boxes: Boxes) -> Bools:
    return (boxes.high <= CLEAR_OF_GROUND) & (boxes.low > PIT)


def base_boxes(shapes: Sequence[ItemShape], boxes: Boxes) -> Boxes:
    """The box around the lowest part of each item."""
    based = np.flatnonzero([shape.base is not None and not shape.base.is_empty for shape in shapes])
    bounds = shapely.bounds([shapes[i].base for i in based]).reshape(-1, 4)
    least, most = as_points(bounds[:, :2]), as_points(bounds[:, 2:])
    centres, halves = boxes.centre.copy(), boxes.half.copy()
    centres[based] += boxes.axis[based] * (least + most) / 2
    halves[based] = (most - least) / 2 + SLACK * (1 + 1j)
    return replace(boxes, centre=centres, half=halves)


def has_stem(boxes: Boxes, bases: Boxes) -> Bools:
    return (bases.area < STEM_SHARE * boxes.area) & (boxes.low <= CLEAR_OF_GROUND)


def is_tree(boxes: Boxes, bases: Boxes) -> Bools:
    sides = np.sort(as_xy(boxes.half), axis=-1)
    return (
        has_stem(boxes, bases)
        & (boxes.high > TREE_HEIGHT)
        & (sides[..., 1] < LONGEST_CROWN * np.maximum(sides[..., 0], CROWN))
    )
