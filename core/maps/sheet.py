"""A mesh seen from above: its faces, edges and vertices, and where they lie. World metres."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import shapely

from ..arrays import Floats, Ints
from ..geometry.indexing import expand

Domain = Literal["POINT", "EDGE", "FACE", "CORNER"]

INTO_FACE = 0.05  # a corner with paint of its own is read this far towards the middle of its face


@dataclass(frozen=True, eq=False)
class Sheet:
    positions: Floats  # (vertices, 3)
    edges: Ints  # (edges, 2)
    corners: Ints  # (corners,) their vertices
    starts: Ints  # (faces,) the first corner of each
    shadows: Floats  # (faces,) their areas seen from above; 0 for a wall

    @classmethod
    def joined(cls, sheets: Sequence["Sheet"]) -> "Sheet":
        """Several as one, their elements in order."""
        if len(sheets) == 1:
            return sheets[0]
        vertices = np.cumsum([0, *(len(sheet.positions) for sheet in sheets)])
        corners = np.cumsum([0, *(len(sheet.corners) for sheet in sheets)])
        return cls(
            np.concatenate([sheet.positions for sheet in sheets]),
            np.concatenate([sheet.edges + vertices[index] for index, sheet in enumerate(sheets)]),
            np.concatenate([sheet.corners + vertices[index] for index, sheet in enumerate(sheets)]),
            np.concatenate([sheet.starts + corners[index] for index, sheet in enumerate(sheets)]),
            np.concatenate([sheet.shadows for sheet in sheets]),
        )

    def count(self, domain: Domain) -> int:
        return len({"POINT": self.positions, "EDGE": self.edges, "FACE": self.starts, "CORNER": self.corners}[domain])

    @cached_property
    def sizes(self) -> Ints:
        """(faces,) how many corners each has."""
        return np.diff(self.starts, append=len(self.corners))

    @cached_property
    def faces(self) -> Ints:
        """(corners,) the face of each."""
        return np.repeat(np.arange(len(self.starts), dtype=np.int32), self.sizes)

    @cached_property
    def centres(self) -> Floats:
        """(faces, 3)."""
        sums = [np.add.reduceat(axis.take(self.corners), self.starts) for axis in self.positions.T]
        return np.column_stack(sums) / self.sizes[:, None]

    @cached_property
    def box_area(self) -> float:
        return float(np.ptp(self.positions[:, 0]) * np.ptp(self.positions[:, 1]))

    def corners_of(self, faces: Ints) -> Ints:
        runs, places = expand(self.sizes[faces])
        return self.starts[faces][runs] + places

    def fans(self, faces: Ints) -> Ints:
        """(m, 3) vertices of triangles that cover some faces, which are convex."""
        runs, places = expand(self.sizes[faces] - 2)
        first = self.starts[faces][runs]
        return self.corners[np.column_stack([first, first + places + 1, first + places + 2])]

    def following(self, corners: Ints) -> Ints:
        """The next corner round its face, for each of some."""
        faces = self.faces[corners]
        return self.starts[faces] + (corners + 1 - self.starts[faces]) % self.sizes[faces]

    def widths(self, faces: Ints) -> Floats:
        """About how far it is across each face: the side of a square as far round, so a sliver counts as wide."""
        corners = self.corners_of(faces)
        sides = self.positions[self.corners[self.following(corners)], :2] - self.positions[self.corners[corners], :2]
        return np.add.reduceat(np.hypot(*sides.T), np.cumsum(self.sizes[faces]) - self.sizes[faces]) / 4

    def points(self, domain: Domain, elements: Ints | slice) -> Floats:
        """The (n, 2) places of some elements."""
        if domain == "POINT":
            return self.positions[elements, :2]
        if domain == "FACE":
            return self.centres[elements, :2]
        if domain == "EDGE":
            return self.positions[self.edges[elements], :2].mean(1)
        vertices = self.positions[self.corners[elements], :2]
        return vertices + INTO_FACE * (self.centres[self.faces[elements], :2] - vertices)

    def overlapping(self, polygon: shapely.Geometry) -> Ints:
        """The faces whose boxes overlap that of a polygon."""
        low, high = np.reshape(polygon.bounds, (2, 2))
        lows, highs = self._boxes
        return np.flatnonzero((lows[0] < high[0]) & (lows[1] < high[1]) & (highs[0] > low[0]) & (highs[1] > low[1]))

    @cached_property
    def _boxes(self) -> tuple[list[Floats], list[Floats]]:
        x, y = (axis.take(self.corners) for axis in self.positions.T[:2])
        lows, highs = ([end.reduceat(axis, self.starts) for axis in (x, y)] for end in (np.minimum, np.maximum))
        return lows, highs
