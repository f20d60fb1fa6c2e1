"""Where one item stands in for another of a different size: facing the same way, and as near to the walls."""

from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.plane import as_points, as_xy
from ...scene.dimensions import WALL_TOUCH
from ...scene.items.measure import MeshProfile
from ..example.wall_contact import AGAINST, SIDES

BACK, RIGHT, FRONT, LEFT = range(4)  # as in `SIDES`
SLANT = 0.05  # by which the gap behind a side may change along it, for each metre
OBLONG = 1.2  # a box whose sides differ less than this shows no direction
END = 0.5  # a side shorter than this share of the next is no back, although it touches a wall
SIGHT = 20.0  # m; no item grows as far as a wall beyond this


class Footing(NamedTuple):
    """A box from above."""

    centre: complex
    back: complex  # its unit direction
    width: float
    depth: float

    @classmethod
    def of(cls, profile: MeshProfile, back: complex) -> "Footing":
        """The box around a mesh, with its back in a given direction."""
        across = back / 1j
        points = as_xy(as_points(profile.hull_points) / across)
        width, depth = np.ptp(points, axis=0).tolist()
        return cls(complex(*(points.min(0) + points.max(0)) / 2) * across, back, width, depth)

    def moved(self, origin: complex, turn: complex) -> "Footing":
        return self._replace(centre=origin + turn * self.centre, back=turn * self.back)

    def with_back(self, side: int) -> "Footing":
        """The same box, with another of its sides for its back."""
        width, depth = (self.depth, self.width) if side in (LEFT, RIGHT) else (self.width, self.depth)
        return Footing(self.centre, complex(self.back * SIDES[side] / 1j), width, depth)


class Place(NamedTuple):
    """Where the old item's mesh is, seen from above."""

    origin: complex
    turn: complex  # the unit direction of its own X axis
    outline: shapely.Polygon | None  # of its floor
    is_raised: bool  # it hangs, or stands on another item


def stand_in(old: MeshProfile, new: MeshProfile, place: Place) -> tuple[complex, complex]:
    """The origin and the turn for the new mesh. Both meshes are in metres, with their own fronts towards -Y."""
    wanted = Footing.of(new, new.backrest or 1j)
    footing = _old_footing(old, wanted, place)
    centre = footing.centre + _shift(footing, wanted, place)
    turn = footing.back / wanted.back
    return centre - turn * wanted.centre, turn


def _old_footing(old: MeshProfile, wanted: Footing, place: Place) -> Footing:
    """Its back is told by a backrest, or else by a wall. Its axes are a hint, which Apply Transforms takes away."""
    own = Footing.of(old, old.backrest or 1j).moved(place.origin, place.turn)
    if old.backrest:
        return own
    tight = Footing.of(old, 1j * np.exp(1j * old.skew)).moved(place.origin, place.turn)
    if place.outline is None:
        return _lengthwise(tight, wanted) or own
    gaps = _gaps(tight, place.outline)
    spans = np.array([tight.width, tight.depth] * 2) / 2  # between the two points of each side
    against = (gaps.max(1) <= _reach(place)) & (np.ptp(gaps, axis=1) <= SLANT * spans)
    if against[BACK] and tight.width >= END * tight.depth:
        return tight
    for side in (LEFT, RIGHT, FRONT):
        turned = tight.with_back(side)
        is_hint_void = side == FRONT or np.isclose(place.turn, 1)
        if against[side] and (_lie_alike(turned, wanted) if _is_oblong(turned) else is_hint_void):
            return turned
    return _lengthwise(tight, wanted) or (tight if against.any() else own)


def _lengthwise(old: Footing, wanted: Footing) -> Footing | None:
    """Where both are oblong, the long sides lie alike, along whichever axis each was modelled."""
    if not (_is_oblong(old) and _is_oblong(wanted)):
        return None
    return old if _lie_alike(old, wanted) else old.with_back(LEFT)


def _is_oblong(footing: Footing) -> bool:
    return max(footing.width, footing.depth) > OBLONG * min(footing.width, footing.depth)


def _lie_alike(a: Footing, b: Footing) -> bool:
    return (a.width > a.depth) == (b.width > b.depth)


def _reach(place: Place) -> float:
    """A lamp belongs to its table, and not to the wall a hand's breadth behind it."""
    return WALL_TOUCH if place.is_raised else AGAINST


def _shift(old: Footing, new: Footing, place: Place) -> complex:
    """From the middle of the old box to that of the new."""
    if place.outline is None:
        return 0j
    gaps, reach = _gaps(old, place.outline).min(1), _reach(place)
    deeper, wider = (new.depth - old.depth) / 2, (new.width - old.width) / 2
    backwards = -deeper if gaps[BACK] <= reach else _towards(gaps[BACK], gaps[FRONT], deeper, reach)
    return complex(_towards(gaps[RIGHT], gaps[LEFT], wider, reach), backwards) * old.back / 1j


def _towards(gap: float, opposite: float, growth: float, reach: float) -> float:
    """How far to move towards one side, if that and the opposite one each grow by `growth`."""
    if (gap <= reach) != (opposite <= reach):
        return -growth if gap <= reach else growth
    if gap + opposite < 2 * growth:  # it cannot clear both
        return (gap - opposite) / 2
    return float(np.clip(0, growth - opposite, gap - growth))


def _gaps(footing: Footing, outline: shapely.Polygon) -> Floats:
    """(4, 2): from two points of each of `SIDES` straight out to the outline."""
    normals = (footing.back * SIDES / 1j)[:, None]
    halves = np.array([footing.depth, footing.width] * 2)[:, None] / 2
    sideways = 1j * normals * np.roll(halves, 1) * [-0.5, 0.5]
    # The opposite side is in the room even if most of the item is sunk into the wall.
    starts = footing.centre + sideways - normals * halves / 2
    rays = shapely.linestrings(as_xy(np.stack([starts, starts + SIGHT * normals], -1).reshape(-1, 2)))
    ends = shapely.intersection(rays, outline.boundary)
    distances = np.nan_to_num(shapely.distance(shapely.points(as_xy(starts.ravel())), ends), nan=SIGHT).reshape(4, 2)
    is_inside = shapely.contains_xy(outline, starts.real, starts.imag)
    return np.where(is_inside, distances, SIGHT) - 1.5 * halves
