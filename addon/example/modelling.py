"""Meshes put together from boxes, turned parts and blobs. Lengths are in metres; a part stands on its point `at`."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import bmesh
import bpy
from mathutils import Color, Matrix, Vector, noise

Point = Sequence[float]
Profile = Sequence[tuple[float, float]]  # radius and height, from the bottom up

SHARP_ANGLE = math.radians(40)  # above the step of a bevel or a lathe, below the corner of a box


class Coating(NamedTuple):
    name: str
    srgb: int  # 0xRRGGBB
    roughness: float = 0.6
    metallic: float = 0.0
    glow: float = 0.0

    @property
    def linear(self) -> tuple[float, ...]:
        return (*Color([channel / 255 for channel in self.srgb.to_bytes(3)]).from_srgb_to_scene_linear(), 1.0)


def new_material(paint: Coating) -> tuple[bpy.types.Material, bpy.types.Node]:
    """A material that looks alike in solid and rendered views, and its Principled node."""
    material = bpy.data.materials.new(f"Example {paint.name}")
    material.diffuse_color = paint.linear
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = shader.inputs["Emission Color"].default_value = paint.linear
    shader.inputs["Roughness"].default_value = paint.roughness
    shader.inputs["Metallic"].default_value = paint.metallic
    shader.inputs["Emission Strength"].default_value = paint.glow
    return material, shader


def plain_material(paint: Coating) -> bpy.types.Material:
    return bpy.data.materials.get((f"Example {paint.name}", None)) or new_material(paint)[0]


class Modeller:
    """One mesh in the making."""

    def __init__(self) -> None:
        self._vertices: list[Vector] = []
        self._faces: list[list[int]] = []
        self._paints: list[Coating] = []

    def box(self, size: Point, at: Point, paint: Coating, bevel: float = 0.0, tilt: float = 0.0) -> None:
        """`tilt` leans the top backwards, towards +Y, in radians."""
        part = bmesh.new()
        bmesh.ops.create_cube(part, size=1, matrix=Matrix.Diagonal((*size, 1)) @ Matrix.Translation((0, 0, 0.5)))
        if bevel:
            offset = min(bevel, 0.48 * min(size))
            bmesh.ops.bevel(part, geom=part.edges[:], offset=offset, segments=3, profile=0.5, affect="EDGES")
        self._add_bmesh(part, Matrix.Translation(at) @ Matrix.Rotation(-tilt, 4, "X"), paint)

    def lathe(self, profile: Profile, at: Point, paint: Coating, sides: int = 16, lean: Point = (0, 0)) -> None:
        """A closed turned part, square with four `sides`. `lean` is how far it shifts for each metre of height."""
        angles = [math.tau * (side + 0.5) / sides for side in range(sides)]
        rings = [
            [Vector(at) + Vector((r * math.cos(a) + lean[0] * z, r * math.sin(a) + lean[1] * z, z)) for a in angles]
            for r, z in profile
        ]
        self._add_rings(rings, paint)

    def prism(self, outline: Sequence[Point], bottom: float, top: float, paint: Coating, lid: Coating) -> None:
        """An upright solid over a counter-clockwise outline. `lid` paints its top."""
        self._add_rings([[Vector((x, y, z)) for x, y in outline] for z in (bottom, top)], paint)
        self._paints[-1] = lid

    def hipped_roof(self, size: Point, at: Point, paint: Coating) -> None:
        """With its ridge along X."""
        (width, depth, height), signs = size, ((-1, -1), (1, -1), (1, 1), (-1, 1))
        tiers = ((width, depth, 0.0), (width - 0.8 * depth, 0.1, height))
        self._add_rings(
            [[Vector(at) + Vector((i * x / 2, j * y / 2, z)) for i, j in signs] for x, y, z in tiers], paint
        )

    def blob(self, radii: Point, centre: Point, paint: Coating, lumps: float = 0.2) -> None:
        """An uneven ball, for foliage and stones. Its centre decides the lumps."""
        part = bmesh.new()
        bmesh.ops.create_icosphere(part, subdivisions=2, radius=1)
        for vertex in part.verts:
            vertex.co *= 1 + lumps * noise.noise(vertex.co * 1.7 + Vector(centre) * 5)
        self._add_bmesh(part, Matrix.LocRotScale(centre, None, radii), paint)

    def mesh(self, name: str, *, smooth: bool = True) -> bpy.types.Mesh:
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata(self._vertices, [], self._faces, shade_flat=not smooth)
        slots = {paint: slot for slot, paint in enumerate(dict.fromkeys(self._paints))}
        for paint in slots:
            mesh.materials.append(plain_material(paint))
        mesh.polygons.foreach_set("material_index", [slots[paint] for paint in self._paints])
        if smooth:
            mesh.set_sharp_from_angle(angle=SHARP_ANGLE)
        return mesh

    def _add(self, vertices: Iterable[Vector], faces: list[list[int]], paint: Coating) -> None:
        first = len(self._vertices)
        self._vertices += vertices
        self._faces += [[first + index for index in face] for face in faces]
        self._paints += [paint] * len(faces)

    def _add_bmesh(self, part: bmesh.types.BMesh, matrix: Matrix, paint: Coating) -> None:
        part.verts.index_update()
        faces = [[vertex.index for vertex in face.verts] for face in part.faces]
        self._add([matrix @ vertex.co for vertex in part.verts], faces, paint)
        part.free()

    def _add_rings(self, rings: list[list[Vector]], paint: Coating) -> None:
        count = len(rings[0])
        rows = [list(range(ring * count, (ring + 1) * count)) for ring in range(len(rings))]
        sides = [[low[i - 1], low[i], high[i], high[i - 1]] for low, high in pairwise(rows) for i in range(count)]
        self._add([vertex for ring in rings for vertex in ring], [rows[0][::-1], *sides, rows[-1]], paint)


def new_collection(name: str, parent: bpy.types.Collection) -> bpy.types.Collection:
    collection = bpy.data.collections.new(name)
    parent.children.link(collection)
    return collection


def place(mesh: bpy.types.Mesh, collection: bpy.types.Collection, at: Point, degrees: float = 0) -> bpy.types.Object:
    """A new object, named after its mesh and turned about Z."""
    obj = bpy.data.objects.new(mesh.name, mesh)
    obj.matrix_world = Matrix.Translation(Vector(at).to_3d()) @ Matrix.Rotation(math.radians(degrees), 4, "Z")
    collection.objects.link(obj)
    return obj
