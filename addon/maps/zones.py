"""The example's painted regions, for Transfer Layout, exactly as Transfer Maps carries them by default."""

from collections.abc import Callable

from ...core.errors import LikewiseError
from ...core.layout.target.target import Zones
from ...core.mapping.alignment import Alignment
from ...core.scene.rooms.room import Room
from ..blender.maps import listed_images, offered_by_all, unticked
from ..scene.reader import SceneReader
from .objects import painted_objects


def painted_zones(reader: SceneReader, example: Room) -> Callable[[Room, Alignment], Zones] | None:
    """What gives the zones on any target; None if no ticked map of the example has regions."""
    images, skipped = listed_images(painted_objects(example)[0]), unticked(painted_objects(example)[0])
    meshes = [obj for obj in painted_objects(example) if obj.type == "MESH"]
    if all(paint_map.name in skipped for paint_map in offered_by_all(meshes, images)):
        return None
    # Imported late, so that an unpainted room does not wait for SciPy's optimiser.
    from ...core.maps.transfer import PaintedExample, PaintedZones, Transfer, region_channels
    from .reading import ExamplePaint

    try:
        example_paint = ExamplePaint(example, images)
    except LikewiseError:  # Transfer Maps refuses this paint and says why, so there is nothing to agree with
        return None
    numbers = {number for number, paint_map in enumerate(example_paint.maps) if paint_map.name not in skipped}
    if not region_channels(example_paint.paint, numbers):
        return None
    prepared = PaintedExample(example_paint.paint)
    return lambda target, alignment: PaintedZones(Transfer(prepared, target.floor, alignment), numbers)
