"""What stays behind on an example, and why."""

from collections import defaultdict

import bpy
import numpy as np
import shapely

from ...core.errors import LikewiseError
from ...core.scene.dimensions import REACH
from ...core.scene.rooms.plausibility import doubts_about, staying_over
from ...core.scene.rooms.room import Room
from ...core.scene.verdict import CERTAIN, Verdict
from ...core.wording import listed
from ..scene.reader import SceneReader
from .chosen import BACK_TO_GUESS, ExampleReading

CAMERA = Verdict("UNSEEN", "it is a camera", CERTAIN)
MOST_REASONS = 3  # in one message


def staying(reader: SceneReader, example: Room) -> dict[bpy.types.Object, Verdict]:
    """All that is on, over, in or beside the example and does not travel, the most doubtful first."""
    travelling = {original for item in example.layout for original in item.originals}  # with an item's unseen helpers
    # Its own copies may stand next door, and a run may remove them.
    copies = {copy for record in reader.earlier.records if example.is_at(record.example) for copy in record.made()}
    unlisted = travelling | copies
    found = {obj.original: why for obj, why in example.contents.stayed.items() if obj.original not in unlisted}
    return found | dict.fromkeys(_cameras_over(reader, example), CAMERA)


def nothing_travels(reading: ExampleReading) -> LikewiseError:
    """The refusal of an example that has no items."""
    example, start = reading.example, f"Nothing stands on '{reading.example.name}'"
    if reading.chosen:
        names = listed([obj.name for obj in reading.chosen])
        return LikewiseError(
            f"{start}: what is chosen to travel is hidden or empty ({names}). Show it, choose other objects, "
            f"{BACK_TO_GUESS}."
        )
    doubts = [doubt.text for doubt in doubts_about(example)]
    names_by_reason = defaultdict(list)
    nearby = [obj for obj in example.contents.stayed if obj not in example.floor_objects]
    for obj in staying_over(example) or nearby:
        names_by_reason[example.contents.stayed[obj].reason].append(obj.name)
    if not names_by_reason:
        return LikewiseError(f"{start}. Furnish it, or select the furnished floor last.")
    found = "; ".join(f"{listed(names)} ({reason})" for reason, names in list(names_by_reason.items())[:MOST_REASONS])
    remedy = "If that is furniture, select it and press Only These Travel. Otherwise select the furnished floor last."
    if all(example.contents.stayed[obj].kind == "UNSEEN" for obj in nearby):
        remedy = "Show what is hidden, and convert hair to a mesh. Otherwise select the furnished floor last."
    return LikewiseError(" ".join([f"{start} that would travel. Staying behind: {found}.", *(doubts[:1] or [remedy])]))


def _cameras_over(reader: SceneReader, example: Room) -> list[bpy.types.Object]:
    cameras = [obj for obj in reader.scene.objects if obj.type == "CAMERA"]
    places = np.reshape([camera.matrix_world.translation[:2] for camera in cameras], (-1, 2)) * reader.metres
    is_over = shapely.dwithin(example.floor.polygon, shapely.points(places), REACH)
    return [cameras[row] for row in np.flatnonzero(is_over)]
