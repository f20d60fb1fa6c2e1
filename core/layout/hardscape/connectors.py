"""Lays a connector on a target, from and to where its ends belong, and round what is in its way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import shapely

from ...arrays import Bools, Ints
from ...geometry.indexing import mask_of
from ...geometry.plane import Motions, Points, as_points, as_xy, turns_along
from ...geometry.polygons import grown
from ...geometry.warp import Warp
from ..outline.outline_track import OutlineTrack
from .bending import Bending
from .connector_ends import AT_OUTLINE, NODE_STEP
from .hardscape import Connector, ConnectorEnd, Frontage

SQUARELY = np.cos(np.radians(50))  # a connector that would meet the outline at more of a slant veers to a better place
CORNER_ROOM = 0.3  # metres between a connector's end and a corner of the outline
DETOURS = 4
DETOUR_STEP, WIDEST_DETOUR = 0.25, 12.0  # metres


@dataclass(frozen=True, eq=False)
class ConnectorSetting:
    """What a connector meets on one target."""

    before: OutlineTrack
    after: OutlineTrack
    streets: tuple[Frontage, Frontage] | None  # the example's and the target's
    mapped: Callable[[Points], Points]  # where points of the example belong, about


def laid_connector(
    connector: Connector,
    bending: Bending,
    setting: ConnectorSetting,
    motions: Mapping[int, Motions],
    blocked: shapely.Geometry,
) -> tuple[Motions, Warp]:
    """A rigid motion that carries the connector about to its place, and the warp that takes it exactly there.

    `motions` are those of the structures, by their numbers.
    """
    nodes = connector.warp.nodes
    leading = next((motions[end.structure] for end in connector.ends if end.structure is not None), None)
    goals = [
        _at_outline(nodes[end.nodes], end, setting, leading, is_direct=len(connector.ends) == 2)
        if end.structure is None
        else motions[end.structure].points(nodes[end.nodes])
        for end in connector.ends
    ]
    held, places = np.concatenate([end.nodes for end in connector.ends]), np.concatenate(goals)
    motion = leading if leading is not None and len(connector.structures) == 1 else _best_fit(nodes[held], places)
    free = setting.after.floor.polygon.buffer(CORNER_ROOM / 3) - grown(blocked, NODE_STEP / 2)
    shapely.prepare(free)
    # What must get shorter shrinks as a whole, or its windings would crumple.
    scale = min(
        np.std([goal.mean() for goal in goals]) / np.std([nodes[end.nodes].mean() for end in connector.ends]), 1
    )
    is_end = mask_of(len(nodes), held)
    for _ in range(DETOURS):
        images = motion.points(bending.images(held, motion.inverse().points(places), scale))
        stray = np.flatnonzero(~shapely.contains_xy(free, images.real, images.imag) & ~is_end)
        pushed, detour = _detour(connector, images, stray, free)
        if not len(pushed):
            break
        kept = ~np.isin(held, pushed)
        held, places = np.append(held[kept], pushed), np.append(places[kept], detour)
    return motion, replace(connector.warp, images=images)


def _at_outline(
    points: Points, end: ConnectorEnd, setting: ConnectorSetting, leading: Motions | None, *, is_direct: bool
) -> Points:
    """Where the nodes of an end go: straight on from its structure, if that leads to the right side of the lot.

    A connector that `is_direct` has no other ends. Of one that branches, only an end on the street goes straight on.
    """
    before, after, middle = setting.before, setting.after, points.mean(keepdims=True)
    is_on_street = setting.streets is not None and abs(setting.streets[0].local(middle)[0].imag) < AT_OUTLINE
    goal = setting.mapped(middle)
    if leading is not None:
        outward = leading.directions(end.outward)
        hit = _ray_to_outline(after, leading.points(middle), outward)
        is_square = (-1j * after.edges.tangents(after.edges.stations(hit)) * outward.conj()).real[0] > SQUARELY
        goal = hit if (is_square and is_direct) or is_on_street else goal
    half = np.abs(points - middle).max()
    if is_on_street and setting.streets:
        street = setting.streets[1]
        room = max(street.width / 2 - half - CORNER_ROOM, 0)
        goal = street.world(np.clip(street.local(goal).real, -room, room).astype(complex))
    station = _clear_of_corners(after, after.edges.stations(goal), half + CORNER_ROOM)
    old_station = before.edges.stations(middle)
    turn = after.edges.tangents(station) / before.edges.tangents(old_station)
    if leading is not None and (turn / leading.turn).real[0] > SQUARELY:
        turn = leading.turn  # it keeps its direction, and is cut off at a slant
    moved = after.edges.at(station) + (points - before.edges.at(old_station)) * turn
    gaps = before.signed_distances(points)
    return _ray_to_outline(after, moved, end.outward * turn) - gaps * end.outward * turn


def _clear_of_corners(outline: OutlineTrack, station: np.ndarray, room: float) -> np.ndarray:
    edges = outline.edges
    first, last = edges.first[edges.run_of(station)], edges.last[edges.run_of(station)]
    room = min(room, float(last[0] - first[0]) / 2)
    return np.clip(station, first + room, last - room)


def _ray_to_outline(outline: OutlineTrack, points: Points, outward: Points) -> Points:
    """The nearest place before or behind each point at which a line along `outward` leaves the floor."""
    edges = outline.edges
    starts, ends = (edges.starts - points[:, None]) / outward, (edges.ends - points[:, None]) / outward
    leaves = (starts.imag <= 0) & (ends.imag > 0)
    shares = starts.imag / np.where(leaves, starts.imag - ends.imag, 1)
    distances = np.where(leaves, (starts + shares * (ends - starts)).real, np.inf)
    nearest = np.take_along_axis(distances, np.abs(distances).argmin(1)[:, None], 1)[:, 0]
    is_hit = np.isfinite(nearest)
    return np.where(is_hit, points + np.where(is_hit, nearest, 0) * outward, edges.at(edges.stations(points)))


def _best_fit(points: Points, places: Points) -> Motions:
    turn = turns_along(np.array([np.vdot(points - points.mean(), places - places.mean())]))
    return Motions.taking(points.mean(), places.mean(), turn)


def _detour(connector: Connector, images: Points, stray: Ints, free: shapely.Geometry) -> tuple[Ints, Points]:
    """The node that is deepest in something's way, and where it goes if all `stray` ones pass on the nearer side."""
    if not len(stray):
        return stray, images[stray]
    corners = images[connector.warp.triangles]
    own = connector.warp.nodes[connector.warp.triangles]
    along = connector.along * turns_along(
        ((corners - corners.mean(1)[:, None]) * (own - own.mean(1)[:, None]).conj()).sum(1)
    )
    touched = np.isin(connector.warp.triangles, stray).any(1)
    across = 1j * np.sqrt(turns_along((along[touched] ** 2).sum(keepdims=True)))
    steps = np.arange(DETOUR_STEP, WIDEST_DETOUR, DETOUR_STEP)
    trials = images[stray, None, None] + across * np.outer([1, -1], steps)
    is_free: Bools = shapely.contains_xy(free, trials.real, trials.imag)
    needs = np.where(is_free.any(2), is_free.argmax(2), len(steps))  # (stray, side)
    side = int(needs.max(0).argmin())
    worst = int(needs[:, side].argmax())
    if needs[worst, side] == len(steps):
        return stray[:0], images[:0]
    return stray[[worst]], as_points(as_xy(trials[worst, side, needs[worst, side]]))
