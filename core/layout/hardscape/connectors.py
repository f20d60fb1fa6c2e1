"""Lays a connector on a target, from and to where its ends belong, and round what is in its way."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely

from ...arrays import Floats, Ints
from ...geometry.boxes import Boxes
from ...geometry.indexing import mask_of
from ...geometry.plane import Motions, Points, as_xy, turns_along
from ...geometry.polygons import grown
from ...geometry.warp import Warp
from ..outline.outline_track import OutlineTrack
from .bending import Bending
from .connector_ends import AT_OUTLINE, NODE_STEP
from .hardscape import Connector, ConnectorEnd
from .setting import Setting

SQUARELY = np.cos(np.radians(50))  # a connector that would meet the outline at more of a slant veers to a better place
CORNER_ROOM = 0.3  # metres between a connector's end and a corner of the outline
APPROACH = 1.4  # metres round its end at a structure, within which it is meant to be near that
DETOURS = 8
DETOUR_STEP, WIDEST_DETOUR = 0.25, 12.0  # metres
# Shares of its area.
CREASED = 0.02  # may fold over at the inside of a bend
CRUMPLED = 0.2  # if more folds over, it has no room
OUT_OF_BOUNDS = 0.08  # nor if more than in the example is off the floor or under a structure


class ConnectorLaying:
    """`motions` are those of the structures, by their numbers, and `placed` the warps of all that has its place."""

    def __init__(
        self, connector: Connector, setting: Setting, motions: Mapping[int, Motions], placed: Sequence[Warp]
    ) -> None:
        self._connector, self._setting, self._placed = connector, setting, placed
        self._leading = next((motions[end.structure] for end in connector.ends if end.structure is not None), None)
        self._goals = [
            self._at_outline(end) if end.structure is None else motions[end.structure].points(self._nodes_of(end))
            for end in connector.ends
        ]

    def laid(self, bending: Bending, built: Sequence[Warp]) -> tuple[Motions, Warp]:
        """A rigid motion that carries it about to its place, and the warp that takes it exactly there."""
        connector, goals, nodes = self._connector, self._goals, self._connector.warp.nodes
        held, places = np.concatenate([end.nodes for end in connector.ends]), np.concatenate(goals)
        motion = self._leading if self._leading and len(connector.structures) == 1 else _best_fit(nodes[held], places)
        # What must get shorter shrinks as a whole, or its windings would crumple.
        before, after = (
            np.std([each.mean() for each in ends]) for ends in (map(self._nodes_of, connector.ends), goals)
        )
        free, is_end = self._free(built), mask_of(len(nodes), held)
        for _ in range(DETOURS):
            images = motion.points(bending.images(held, motion.inverse().points(places), min(after / before, 1)))
            warp = replace(connector.warp, images=images)
            stray = np.flatnonzero(~shapely.contains_xy(free, images.real, images.imag) & ~is_end)
            detour = _detour(warp, connector.along, stray, free) if len(stray) else None
            if detour is None:
                break
            kept = held != detour[0]
            held, places = np.append(held[kept], detour[0]), np.append(places[kept], detour[1])
        if warp.folded_share > CREASED and len(goals) == 2:
            warp = min(warp, _squeezed(connector, motion, goals), key=lambda each: each.folded_share)
        return motion, warp

    def _nodes_of(self, end: ConnectorEnd) -> Points:
        return self._connector.warp.nodes[end.nodes]

    def _free(self, built: Sequence[Warp]) -> shapely.Geometry:
        """Where its nodes may lie, with room for what lies between them."""
        ends = [goal for goal, end in zip(self._goals, self._connector.ends, strict=True) if end.structure is not None]
        approaches = shapely.multipoints(as_xy(np.concatenate([[], *ends]))).buffer(APPROACH, quad_segs=2)
        blocked = (shapely.union_all([warp.inverse.shape for warp in built]) - approaches) | self._setting.obstacles
        free = self._setting.floor.polygon.buffer(CORNER_ROOM / 3) - grown(blocked, NODE_STEP / 2)
        shapely.prepare(free)
        return free

    def _at_outline(self, end: ConnectorEnd) -> Points:
        """Where the nodes of an end go, each as far from the outline as it was."""
        before, after, points = self._setting.before, self._setting.after, self._nodes_of(end)
        middle = points.mean(keepdims=True)
        room = np.abs(points - middle).max() + CORNER_ROOM
        station = _clear_of_corners(after, after.edges.stations(self._arrival(end, middle, room)), room)
        old_station = before.edges.stations(middle)
        turn: Points = after.edges.tangents(station) / before.edges.tangents(old_station)
        if self._leading and (turn / self._leading.turn).real[0] > SQUARELY:
            turn = self._leading.turn  # it keeps its direction, and is cut off at a slant
        moved, outward = after.edges.at(station) + (points - before.edges.at(old_station)) * turn, end.outward * turn
        return _ray_to_outline(after, moved, outward) - before.signed_distances(points) * outward

    def _arrival(self, end: ConnectorEnd, middle: Points, room: float) -> Points:
        """An end on the street stays on it. That, or the only other end, lies straight on from the structure."""
        setting, streets = self._setting, self._setting.streets
        street = streets[1] if streets and abs(streets[0].local(middle)[0].imag) < AT_OUTLINE else None
        goal = None
        if self._leading:
            outward, edges = self._leading.directions(end.outward), setting.after.edges
            hit = _ray_to_outline(setting.after, self._leading.points(middle), outward)
            is_square = (-1j * edges.tangents(edges.stations(hit)) / outward).real[0] > SQUARELY
            goal = hit if street or (is_square and len(self._connector.ends) == 2) else None
        goal = setting.mapped(middle, self._placed) if goal is None else goal
        if street is None:
            return goal
        reach = max(street.width / 2 - room, 0)
        return street.world(np.clip(street.local(goal).real, -reach, reach).astype(complex))


def has_room(warp: Warp, setting: Setting, built: Sequence[Warp]) -> bool:
    """Whether a connector is no more crumpled, off the floor or under the `built` structures than it may be."""
    before = setting.before.floor.polygon - shapely.union_all([each.shape for each in built])
    after = setting.floor.polygon - shapely.union_all([each.inverse.shape for each in built])
    old, new = (warp.shape - before).area / warp.shape.area, (warp.inverse.shape - after).area
    return bool(warp.folded_share <= CRUMPLED and new <= (old + OUT_OF_BOUNDS) * warp.inverse.shape.area)


def riding(boxes: Boxes, warp: Warp) -> Motions:
    """For things on a connector: each moves and turns as that does under it."""
    corners = boxes.corners()
    places = warp.points(corners.ravel()).reshape(corners.shape)
    return Motions.taking(boxes.centre, warp.points(boxes.centre), _best_turns(corners, places))


def _squeezed(connector: Connector, motion: Motions, goals: Sequence[Points]) -> Warp:
    """Shortened evenly from end to end, for a winding path that has no room to keep its width."""
    moved = connector.warp.then(motion)
    first, last = (moved.images[end.nodes].mean() for end in connector.ends)
    shares = np.clip(((moved.images - first) / (last - first)).real, 0, 1)
    return replace(
        moved, images=moved.images + (1 - shares) * (goals[0].mean() - first) + shares * (goals[1].mean() - last)
    )


def _clear_of_corners(outline: OutlineTrack, station: Floats, room: float) -> Floats:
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
    return Motions.taking(points.mean(), places.mean(), _best_turns(points[None], places[None]))


def _best_turns(points: Points, places: Points) -> Points:
    """For each row of (n, k) points, the turn that takes them nearest to their places."""
    return turns_along(((places - places.mean(1)[:, None]) * (points - points.mean(1)[:, None]).conj()).sum(1))


def _detour(warp: Warp, along: Points, stray: Ints, free: shapely.Geometry) -> tuple[int, complex] | None:
    """The node that is deepest in something's way, and where it goes if all `stray` ones pass on the nearer side."""
    triangles = np.isin(warp.triangles, stray).any(1)
    along = along[triangles] * _best_turns(*(each[warp.triangles[triangles]] for each in (warp.nodes, warp.images)))
    across = 1j * np.sqrt(turns_along((along**2).sum(keepdims=True)))
    steps = np.arange(DETOUR_STEP, WIDEST_DETOUR, DETOUR_STEP)
    trials = warp.images[stray, None, None] + across * np.outer([1, -1], steps)
    is_free = shapely.contains_xy(free, trials.real, trials.imag)
    needs = np.where(is_free.any(2), is_free.argmax(2), len(steps))  # by node and side
    side = int(needs.max(0).argmin())
    worst = int(needs[:, side].argmax())
    return (int(stray[worst]), complex(trials[worst, side, needs[worst, side]])) if is_free[worst, side].any() else None
