"""One click reads the scene once, and works out each room once."""

import cProfile
import pstats

import bpy
import pytest

from likewise.addon.blender.geometry import Geometry
from likewise.addon.scene.objects import BlenderObjects
from likewise.core.scene.rooms.contents import RoomContents
from tools.fixtures.scenes import select


def made_during(click):
    """How many of each class the click makes."""
    with cProfile.Profile() as profile:
        assert click() == {"FINISHED"}
    calls = {(file, line): row[1] for (file, line, _), row in pstats.Stats(profile).stats.items()}
    codes = {cls: cls.__init__.__code__ for cls in (BlenderObjects, Geometry, RoomContents)}
    return {cls: calls.get((code.co_filename, code.co_firstlineno), 0) for cls, code in codes.items()}


@pytest.fixture(autouse=True)
def bedrooms():
    bpy.ops.likewise.add_example_scene(kind="BEDROOMS")


def test_a_layout_reads_the_scene_once():
    assert made_during(bpy.ops.likewise.transfer_layout) == {BlenderObjects: 1, Geometry: 1, RoomContents: 4}


def test_a_ranking_and_a_swap_each_read_the_scene_once():
    select(bpy.data.objects["Classic Floor Lamp"])
    for click in (bpy.ops.likewise.rank_by_style, bpy.ops.likewise.swap_asset):
        made = made_during(click)
        assert made[BlenderObjects] == made[Geometry] == 1
        assert made[RoomContents] <= 5  # four rooms and the showroom's floor
