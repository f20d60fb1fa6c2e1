"""Cuts a target on a grid and along contours, away from the file, so that a cancelled run leaves it as it was."""

from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Vector

from ...core.arrays import Floats
from ...core.maps.contours import Chord, Spot
from ...core.maps.resolution import CutGrid
from ...core.maps.sheet import Sheet
from ...core.steps import Progress, Steps
from ..blender.arrays import read, read_positions, write
from .mesh_paint import read_sheet

SHIFT = "likewise_shift"  # while cutting: how far shape keys and modifiers move each vertex
CONTOUR_VERTICES, CONTOUR_EDGES = ".likewise contour vertices", ".likewise contour edges"  # mark what was cut
CREASE = np.radians(30)  # faces or edges that meet at a sharper angle were modelled so
SNAP = 0.02  # a cut goes through a vertex that is this near, as a share of the grid's step
MOST_MULTIPLIED = 16  # modifiers that make more faces of each would make millions of a grid


def resists_cutting(obj: bpy.types.Object, rounded: bool) -> bool:
    """Whether cutting would lose sculpting, square a `rounded` outline, or multiply into too many faces."""
    dividers = [modifier for modifier in obj.modifiers if modifier.type in ("SUBSURF", "MULTIRES")]
    levels = sum(max(modifier.levels, modifier.render_levels) for modifier in dividers)
    if any(modifier.type == "MULTIRES" for modifier in dividers) or 4**levels > MOST_MULTIPLIED:
        return True
    return bool(dividers and rounded)


class Cutter:
    """A copy of an object's mesh with its UVs, materials, paint and shape keys. `sheet` is how that lies."""

    def __init__(self, obj: bpy.types.Object, sheet: Sheet, matrix: Floats) -> None:
        self._obj, self._matrix, self.sheet = obj, matrix, sheet
        self._mesh = mesh = bmesh.new()
        mesh.from_mesh(obj.data)
        shifts = (sheet.positions - matrix[:3, 3]) @ np.linalg.pinv(matrix[:3, :3]).T - read_positions(obj.data)
        layer = mesh.verts.layers.float_vector.new(SHIFT)
        mesh.verts.ensure_lookup_table()
        for index in np.flatnonzero(np.abs(shifts).max(1) > 1e-6 * np.ptp(read_positions(obj.data))).tolist():
            mesh.verts[index][layer] = shifts[index]

    def cut_grid(self, grid: CutGrid) -> Steps[None]:
        mesh, matrix = self._mesh, self._matrix
        mesh.faces.ensure_lookup_table()
        faces = [mesh.faces[index] for index in grid.faces.tolist()]
        for index, (axis, lines) in enumerate(zip(grid.axes, grid.lines, strict=True)):
            normal = axis @ matrix[:2, :3]
            length = float(np.linalg.norm(normal))
            offsets = ((lines - axis @ matrix[:2, 3]) / length).tolist()
            direction = Vector(normal / length)
            # A face waits until the cuts reach it, since each cut takes time for every face that it is given.
            waiting = [(min(vertex.co.dot(direction) for vertex in face.verts), face) for face in faces]
            waiting.sort(key=lambda pair: -pair[0])
            faces = []
            reached: list[Any] = []
            for number, offset in enumerate(offsets):
                while waiting and waiting[-1][0] < offset:
                    reached.append(waiting.pop()[1])
                if reached:
                    yield Progress(f"Subdividing {self._obj.name}", (index + number / len(offsets)) / 2)
                    behind, reached = _split(mesh, reached, direction, offset, SNAP * grid.step / length)
                    faces += behind if number else []  # what lies before the first line is no part of a floor
        self._read_sheet()

    def cut_contours(self, chords: list[Chord]) -> None:
        """The new vertices and edges are marked, so that a rerun can take them out again."""
        mesh = self._mesh
        vertex_layer, edge_layer = self._contour_layers()
        vertices: dict[Spot, Any] = {}
        old, previous = mesh.verts[:], Spot(-1, -1, 0)
        for spot in sorted({spot for chord in chords for spot in chord}):
            start, done = (vertices[previous], previous.share) if previous[:2] == spot[:2] else (old[spot.start], 0)
            if spot.start != spot.end:
                edge = mesh.edges.get((start, old[spot.end]))
                _, start = bmesh.utils.edge_split(edge, start, (spot.share - done) / (1 - done))
                start[vertex_layer] = 1
            vertices[spot], previous = start, spot
        for chord in chords:
            a, b = (vertices[spot] for spot in chord)
            face = next((face for face in a.link_faces if b in face.verts), None)
            if face and a != b and not mesh.edges.get((a, b)):
                bmesh.utils.face_split(face, a, b)[1].edge[edge_layer] = 1
        self._read_sheet()

    def remove_contours(self, *, is_relief: bool) -> None:
        """Those of an earlier run, but for the ones that the artist has made into a kerb or a step.

        Where all of the shape `is_relief`, no crease is the artist's.
        """
        crease = np.pi if is_relief else CREASE
        if CONTOUR_EDGES not in self._mesh.edges.layers.int:
            return
        vertex_layer, edge_layer = self._contour_layers()
        for edge in [edge for edge in self._mesh.edges if edge[edge_layer]]:
            if edge.is_valid and edge.calc_face_angle(np.pi) < crease:
                bmesh.utils.face_join(edge.link_faces)
        for vertex in [vertex for vertex in self._mesh.verts if vertex[vertex_layer]]:
            if vertex.calc_edge_angle(np.pi) < crease:
                bmesh.utils.vert_collapse_edge(vertex, vertex.link_edges[0])
        self._read_sheet()

    def _contour_layers(self) -> list[Any]:
        pairs = (self._mesh.verts.layers.int, CONTOUR_VERTICES), (self._mesh.edges.layers.int, CONTOUR_EDGES)
        return [layers.get(name) or layers.new(name) for layers, name in pairs]

    def commit(self) -> None:
        layers = self._mesh.verts.layers.float_vector
        layers.remove(layers[SHIFT])
        self._mesh.to_mesh(self._obj.data)
        self._mesh.free()

    def _read_sheet(self) -> None:
        scratch = bpy.data.meshes.new(SHIFT)
        try:
            self._mesh.to_mesh(scratch)
            shifted = read_positions(scratch) + read(scratch.attributes[SHIFT].data, "vector", 3)
            write(scratch.attributes["position"].data, "vector", shifted)
            scratch.update()
            self.sheet = read_sheet(scratch, self._matrix)
        finally:
            bpy.data.meshes.remove(scratch)


def _split(mesh: bmesh.types.BMesh, faces: list[Any], normal: Vector, offset: float, snap: float) -> tuple[Any, Any]:
    """Cut faces by a plane; those behind it, and those in front."""
    edges = list(dict.fromkeys(edge for face in faces for edge in face.edges))
    result = bmesh.ops.bisect_plane(mesh, geom=faces + edges, dist=snap, plane_co=normal * offset, plane_no=normal)
    behind: list[Any] = []
    ahead: list[Any] = []
    for face in result["geom"]:
        if type(face) is bmesh.types.BMFace:
            (behind if face.calc_center_median().dot(normal) < offset else ahead).append(face)
    return behind, ahead
