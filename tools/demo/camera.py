"""Pictures of single floors and items, on a clear background. The file is left as it was."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
from mathutils import Euler, Vector
from PIL import Image

from likewise.addon.example.modelling import Coating, new_material

from .render_log import quiet_render

FLOOR_VIEW = Euler((math.radians(37), 0, 0))
ITEM_VIEW = Euler((math.radians(72), 0, math.radians(195)))
LENS = 42.0  # short enough to see the inside of both side walls
CUT_HEIGHT = 0.12  # of walls that would hide the room
REACH = 0.3  # how far outside a floor its walls and doors stand
BARE_GREYS = 0xC4C4C4, 0xA4A4A4, 0xD2D2D2, 0xB2B2B2  # so that bare floors stand out from the paper and each other
BLOCK_CORNERS = 8  # the example's walls are blocks, each starting with an inner and an outer corner


def corners(objects: list[bpy.types.Object]) -> np.ndarray:
    return np.array([obj.matrix_world @ Vector(corner) for obj in objects for corner in obj.bound_box])


def standing_on(floor: bpy.types.Object) -> list[bpy.types.Object]:
    outline = corners([floor])[:, :2]
    low, high = outline.min(axis=0) - REACH, outline.max(axis=0) + REACH
    middles = {obj: corners([obj])[:, :2].mean(axis=0) for obj in bpy.context.scene.objects if obj.type == "MESH"}
    return [obj for obj, middle in middles.items() if (low < middle).all() and (middle < high).all()]


def cut_away(walls: bpy.types.Object, eye: Vector) -> None:
    """Lower the walls whose outside the camera would see."""
    walls.data = walls.data.copy()
    vertices = walls.data.vertices
    for first in range(0, len(vertices), BLOCK_CORNERS):
        inner, outer, _, end = (walls.matrix_world @ vertices[first + index].co for index in range(4))
        if (end - inner).xy.orthogonal().dot((eye - outer).xy) < 0:
            for vertex in vertices[first : first + BLOCK_CORNERS]:
                vertex.co.z = min(vertex.co.z, CUT_HEIGHT)


def shade(floor: bpy.types.Object, grey: int) -> None:
    floor.data = floor.data.copy()
    floor.data.materials.append(new_material(Coating("Bare", grey))[0])


@contextmanager
def studio(samples: int) -> Iterator[bpy.types.Scene]:
    """An empty scene with daylight and a camera. It goes, with all that was made for it."""
    kept = set(bpy.data.user_map())
    scene = bpy.data.scenes.new("Studio")
    scene.render.engine, scene.cycles.samples, scene.cycles.max_bounces = "CYCLES", samples, 4
    scene.cycles.denoising_prefilter = "FAST"
    scene.render.film_transparent = True
    scene.view_settings.view_transform = "Standard"
    scene.world = bpy.data.worlds.new("Sky")
    if scene.world.node_tree is None:  # before Blender 5
        scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.8, 0.83, 0.88, 1)
    sun = bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.data.angle, sun.data.color = 1.7, math.radians(14), (1.0, 0.94, 0.84)
    sun.rotation_euler = (math.radians(35), math.radians(-14), 0)
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.camera.data.lens = LENS
    for obj in (sun, scene.camera):
        scene.collection.objects.link(obj)
    yield scene
    bpy.data.batch_remove(set(bpy.data.user_map()) - kept)


def aim(camera: bpy.types.Object, view: Euler, points: np.ndarray, aspect: float) -> None:
    """Turn the camera, and move it to where the (n, 3) points just fill its picture."""
    rotation = np.array(view.to_matrix())
    local = points @ rotation
    slopes = camera.data.sensor_width / 2 / LENS * np.array([1, 1 / aspect]) * 0.96
    high = (local[:, :2] + slopes * local[:, 2:]).max(axis=0)
    low = (local[:, :2] - slopes * local[:, 2:]).min(axis=0)
    camera.data.sensor_fit = "HORIZONTAL"
    camera.rotation_euler = view
    camera.location = rotation @ [*(low + high) / 2, ((high - low) / 2 / slopes).max()]


def photograph(objects: list[bpy.types.Object], view: Euler, size: tuple[int, int], samples: int) -> Image.Image:
    points = np.array(
        [obj.matrix_world @ vertex.co for obj in objects if obj.type == "MESH" for vertex in obj.data.vertices]
    )
    with studio(samples) as scene, TemporaryDirectory() as folder:
        aim(scene.camera, view, points, size[0] / size[1])
        greys = cycle(BARE_GREYS)
        for obj in objects:
            double = obj.copy()
            scene.collection.objects.link(double)
            if obj.name.endswith("Walls"):
                cut_away(double, scene.camera.location)
            elif obj.type == "MESH" and not obj.material_slots:
                shade(double, next(greys))
        scene.render.resolution_x, scene.render.resolution_y = size
        scene.render.filepath = str(Path(folder, "render.png"))
        with quiet_render():
            bpy.ops.render.render(write_still=True, scene=scene.name)
        with Image.open(scene.render.filepath) as image:
            return image.copy()
