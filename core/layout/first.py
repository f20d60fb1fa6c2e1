"""Lays what has its place before any feature does."""

from ..arrays import Floats
from ..geometry.plane import as_points, as_xy
from ..steps import finish
from .designs.laid import Laid
from .designs.laying import DesignLayer
from .example.families import MANY, family_sizes
from .planting.settle import ROUNDS, GroupedCopies, settle
from .target.copies import Copies
from .target.layout_map import LayoutMap
from .target.space import TargetSpace

GATE_REACH = 8.0  # metres from a path within which the boundary is drawn along with it


def lay_first(space: TargetSpace, layer: DesignLayer, layout_map: LayoutMap) -> Laid:
    """The hardscape, then the fences, which open where its drives and paths arrive, then what belongs to the walls."""

    def boundary_map(coordinates: Floats) -> Floats:
        points = as_points(coordinates)
        places = layout_map.smooth_places(points)
        return as_xy(layer.hardscape.pads.bend(points, places, GATE_REACH)[0] if layer.hardscape else places)

    laid = Laid.of_hardscape(layer.hardscape)
    if layer.hardscape and len(layer.hardscape.loose):
        laid = _with_loose(space, laid, layer.hardscape.loose)
    laid = Laid.joined([laid, layer.along_boundary(laid.taken_from(space), boundary_map)])
    return Laid.joined([laid, layer.at_walls(laid.taken_from(space), layout_map)])


def _with_loose(space: TargetSpace, laid: Laid, loose: Copies) -> Laid:
    """The parts of a structure that found no room as a whole. One of many, as in a ring, keeps its place or goes."""
    is_of_many = family_sizes(space.example.roles.families)[loose.stack] >= MANY
    for copies, rounds in ((loose[is_of_many], 1), (loose[~is_of_many], ROUNDS)):
        placed, unplaced = finish(settle(laid.taken_from(space), GroupedCopies.singly(copies), rounds))
        laid = Laid.joined([laid, Laid(placed, unplaced.stack)])
    return laid
