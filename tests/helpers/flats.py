"""Buildings of flats, and what stands where in them."""

from collections import Counter

import bpy
import numpy as np
import shapely

import likewise
from tools.fixtures.flats import add_building, flat_plan, furnish

from .inspection import copies_of, footprint

FURNISHED = {("Toilet", "bath"), ("Sofa", "living"), ("Bed", "bedroom")}


def add_flats(count, modelling="PLANE", seed=0):
    """The first is furnished. Returns the plans, the floor objects of each flat, and the furniture by its names."""
    rng = None if seed is None else np.random.default_rng(seed)
    plans = [flat_plan(number, rng) for number in range(count)]
    return plans, add_building(plans, modelling), furnish(plans[0])


def copies_in(area, item):
    bpy.context.view_layer.update()
    return [copy for copy in copies_of(item) if area.contains(footprint(copy).centroid)]


def furnishing(plan, furniture):
    """In which rooms of a flat the toilet, the sofa and the bed have copies."""
    found = Counter(
        (name, use)
        for name, _ in FURNISHED
        for use, area in plan.rooms.items()
        for _ in copies_in(area, furniture[name])
    )
    assert set(found.values()) <= {1}
    return set(found)


def room_of(plan, use):
    point = shapely.point_on_surface(plan.rooms[use])
    return next(room for room in likewise.find_rooms() if room.contains(point.x, point.y))
