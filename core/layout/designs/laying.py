"""Lays a whole design on a target: what belongs to the walls before the features, and the grids after them."""

from dataclasses import replace

import numpy as np

from ...geometry.plane import Motions, least_twist
from ..example.wall_contact import PARALLEL
from ..hardscape.placed import PlacedHardscape
from ..target.copies import Copies
from ..target.layout_map import LayoutMap
from ..target.space import TargetSpace
from .design import Design
from .fence_gaps import BoundaryMap
from .fences import lay_fences
from .grid import Grid
from .grids import lay_grid
from .ground import Ground
from .laid import Laid
from .opening_sets import lay_opening_sets
from .runs import MOST_WALLS_TRIED, lay_run
from .sites import floor_site, wall_site, with_wings
from .walls import StraightWalls
from .wings import find_wings

LEAST_FOCUS = 1.0  # metres wide, as a board, a screen or a bar is
SHORT_WALL_COST = 0.5  # for a row that moves from the longest wall of the example to one of no length


class DesignLayer:
    """Lays one design on one target, under any alignment."""

    def __init__(
        self, design: Design, space: TargetSpace, count: int | None, hardscape: PlacedHardscape | None
    ) -> None:
        """`count` is how many units the artist wants of the most important grid. The `hardscape` has its place."""
        self.design, self.example, self._count = design, space.example, count
        self.hardscape = hardscape
        self._walls = StraightWalls(space.outline)
        self._free = [grid for grid in design.grids if grid.wall is None]

    @property
    def decides_alignment(self) -> bool:
        """Whether the design has more say than the features in which way round the layout lies."""
        return bool(self.design.runs) or any(not self._hangs_free(grid) for grid in self.design.grids)

    def heading(self, layout_map: LayoutMap) -> complex:
        """The way that the leading run or grid faces under an alignment, from the target's own heading."""
        runs, grids = self.design.runs, self.design.grids
        facing = runs[0].legs[0].wall.inward if runs else grids[0].facing * grids[0].direction
        return complex(layout_map.rigid.directions(facing)[0] / layout_map.space.heading)

    def along_boundary(self, space: TargetSpace, boundary_map: BoundaryMap) -> Laid:
        """The fences. Their gateways are centred where the map takes them, and it tells which sides are fenced."""
        return lay_fences(space, self.design.fences, boundary_map)

    def at_walls(self, space: TargetSpace, layout_map: LayoutMap) -> Laid:
        """Runs, then what belongs to openings, then the rows against walls."""
        parts, fill = [], self.example.fill
        if self._count is not None and not self.design.grids:
            parts.append(Laid(notes=("The example has no grid or row of furniture, so the count changes nothing",)))
        for run in self.design.runs:
            parts.append(lay_run(space, self._walls, run, layout_map.rigid, fill))
            space = parts[-1].taken_from(space)
        parts.append(lay_opening_sets(space, self._walls, self.design.opening_sets, layout_map, fill))
        for grid in self.design.grids:
            if grid.wall is not None:
                space = parts[-1].taken_from(space)
                parts.append(self._row(space, grid, layout_map.rigid))
        return Laid.joined(parts)

    def on_floor(self, space: TargetSpace, layout_map: LayoutMap, at_walls: Laid, features: Copies) -> Laid:
        """The grids and rows that stand or hang free, around what is already placed. The space has none of that."""
        parts, space, standing = [], at_walls.taken_from(space), Copies.joined([features, at_walls.copies])
        for grid in self._free:
            focus = standing[standing.stack == self._focus_of(grid)][:1]
            rigid = self._turned_with(layout_map.rigid, focus, grid)
            faces_focus = self._faces_focus(grid)
            sites = [floor_site(space, grid, self._beside(grid), rigid, keeps_front=faces_focus)]
            if not faces_focus and not grid.is_row and space.zones is None and self.design.is_indoors:
                sites = with_wings(sites[0], find_wings(self._walls, space.floor.polygon, sites[0].direction), grid)
            furnished = space.with_copies(features[~np.isin(features.stack, grid.overlapped)])
            parts.append(self._noted(grid, lay_grid(furnished, grid, sites, self._count_of(grid))))
            space = parts[-1].taken_from(space)
        return Laid.joined(parts)

    def places_of(self, space: TargetSpace, layout_map: LayoutMap, stacks: np.ndarray) -> Copies:
        """Where features belong if a grid takes up the floor, which is beside it; else none, and the map decides."""
        grids = [grid for grid in self._free if not grid.spreads]
        if not grids or space.zones is not None or not self.design.is_indoors:
            return Copies.none()
        centres, rigid = self.example.centres[stacks], layout_map.rigid
        places = space.outline.clamp(
            Ground(space, rigid, grids[0], grids[1:], self._faces_focus(grids[0])).points(centres)
        )
        return Copies.first(stacks, Motions.taking(centres, places, rigid.turn, rigid.mirrored))

    def _row(self, space: TargetSpace, grid: Grid, rigid: Motions) -> Laid:
        """On the walls that face about as the alignment says, longest first; on one only if other rows need some."""
        assert grid.wall is not None
        rivals = [other for other in self.design.grids if other.wall and abs(other.wall.inward - grid.wall.inward) < 1]
        others = [other for other in rivals if other.wall == grid.wall and other is not grid]
        walls = self._walls.facing(complex(rigid.directions(grid.wall.inward)[0]))[:MOST_WALLS_TRIED]
        sites = [wall_site(grid, others, wall, mirrored=bool(rigid.mirrored[0])) for wall in walls]
        choices = [sites] if len(rivals) == len(others) + 1 and sites else [[site] for site in sites]
        own_share = grid.wall.length / max(each.length for each in StraightWalls(self.example.outline).all)
        options = [Laid(left_out=grid.units.stack, cost=1 + SHORT_WALL_COST)]
        for chosen in choices:
            laid = lay_grid(space, grid, chosen, self._count_of(grid))
            share = sum(np.ptp(site.limits[0]) for site in chosen) / max(each.length for each in self._walls.all)
            shortness = max(own_share - share, 0)
            options.append(replace(laid, cost=laid.cost + SHORT_WALL_COST * shortness))
        return self._noted(grid, min(options, key=lambda laid: round(laid.cost, 6)))

    def _count_of(self, grid: Grid) -> int | None:
        if self._count is not None and grid is self.design.grids[0]:
            return self._count
        return None if self.example.fill else len(grid.units)

    def _noted(self, grid: Grid, laid: Laid) -> Laid:
        """With a word on a count that was asked for."""
        if self._count is None or grid is not self.design.grids[0]:
            return laid
        stacks, made = self.example.stacks, int(np.isin(laid.copies.stack, grid.units.anchors).sum())
        name = stacks.items[stacks.main_item[grid.units.anchors[0]]].name
        if made < self._count:
            return replace(laid, notes=(f"Only {made:,} of the {self._count:,} like '{name}' fit",))
        return replace(laid, reasons=dict.fromkeys(grid.units.stack.tolist(), f"the count is {self._count:,}"))

    def _hangs_free(self, grid: Grid) -> bool:
        return grid.wall is None and bool(self.example.stacks.hanging[grid.units.anchors[0]])

    def _beside(self, grid: Grid) -> list[Grid]:
        """The other grids on the floor, or on the ceiling."""
        return [
            other for other in self._free if other is not grid and self._hangs_free(other) == self._hangs_free(grid)
        ]

    def _faces_focus(self, grid: Grid) -> bool:
        return (grid.is_directed or grid.is_tight) and self._focus_of(grid) >= 0

    def _focus_of(self, grid: Grid) -> int:
        """The widest stack on a wall that the grid faces, or -1."""
        example, ahead = self.example, grid.facing * grid.direction
        boxes, corners = example.layout_boxes, grid.corners / ahead
        places = boxes.centre / ahead
        faced = example.contact.against & ((example.contact.normal / ahead).real > PARALLEL)
        faced &= (
            (places.real > corners.real.max()) & (places.imag > corners.imag.min()) & (places.imag < corners.imag.max())
        )
        widths = np.where(faced & (not grid.spreads), example.contact.width, 0).round(6)
        return int(widths.argmax()) if widths.max() >= LEAST_FOCUS else -1

    def _turned_with(self, rigid: Motions, focus: Copies, grid: Grid) -> Motions:
        """The alignment's motion, turned to the wall on which the focus has come to stand."""
        if not len(focus):
            return rigid
        normal = self.example.contact.normal[focus.stack]
        turn = focus.motion.directions(normal) / rigid.directions(normal)
        if not grid.is_directed and least_twist(turn).real[0] < PARALLEL:
            return rigid
        return replace(rigid, turn=rigid.turn * turn)
