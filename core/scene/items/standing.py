"""How items meet the ground: which lie flat on it, and which stand on a stem."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from ...arrays import Bools
from ...geometry.boxes import SLACK, Boxes
from ...geometry.plane import as_points, as_xy
from ...geometry.surface import Surface
from ..dimensions import CLEAR_OF_GROUND, PIT, TREE_HEIGHT
from ..item import ItemShape

STEM_SHARE = 0.35  # a base that covers less than this share of the footprint is a stem or a foot


def item_boxes(shapes: Sequence[ItemShape], surface: Surface) -> Boxes:
    """The box around each item, with heights above the ground under it."""
    centres = as_points([shape.centre for shape in shapes])
    halves = as_points([shape.size for shape in shapes]) / 2
    angles, bottoms, tops = np.reshape([(shape.angle, shape.bottom, shape.top) for shape in shapes], (-1, 3)).T
    halves = np.maximum(halves.real, SLACK) + 1j * np.maximum(halves.imag, SLACK)
    boxes = Boxes(centres, np.exp(1j * angles), halves, bottoms, tops)
    ground = surface.heights(as_xy(centres))
    low, high = bottoms - ground, np.maximum(tops - ground, bottoms - ground + 3 * SLACK)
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
    return has_stem(boxes, bases) & (boxes.high > TREE_HEIGHT)
