"""Fits an example's paint to its targets. One fit serves both the maps and the zones that a layout keeps to."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ...core.errors import LikewiseError
from ...core.geometry.surface import Surface
from ...core.layout.target.target import Zones
from ...core.mapping.alignment import Alignment
from ...core.mapping.pads import Pads
from ...core.scene.floor import Floor
from ...core.scene.rooms.room import Room
from ..blender.maps import listed_images, offered_by_all, unticked
from .objects import painted_objects

# The others import them late, so that an unpainted room does not wait for SciPy's optimiser.
if TYPE_CHECKING:
    from ...core.maps.steered_paint import CarriedMaps, SteeredPaint
    from ...core.maps.transfer import PaintedExample


class Steering(NamedTuple):
    """What a layout decides of how paint is carried to one target."""

    alignment: Alignment
    pads: Pads | None = None
    edited_pads: Pads | None = None  # if the artist has moved or deleted any of their things


def without_relief(example: Room, room: Room) -> Floor:
    """A target's floor as it was before it took any relief, which is how the large things find it."""
    if room.floor.surface.is_level:
        return room.floor
    from .relief import relief_fade

    fade = relief_fade(example, room)
    return replace(room.floor, surface=Surface(fade.level)) if fade else room.floor


class Transfers:
    """Of one example. `numbers` are those of the maps whose regions count as zones."""

    def __init__(self, painted: "PaintedExample", numbers: Collection[int]) -> None:
        from ...core.maps.transfer import region_channels

        self._painted, self._numbers = painted, numbers
        self.has_zones = bool(region_channels(painted.paint, numbers))
        self._fits: dict[Room, tuple[Steering, SteeredPaint]] = {}

    @classmethod
    def for_zones(cls, example: Room) -> "Transfers | None":
        """Exactly as Transfer Maps carries them by default; None if no ticked map of the example has regions."""
        images, skipped = listed_images(painted_objects(example)[0]), unticked(painted_objects(example)[0])
        meshes = [obj for obj in painted_objects(example) if obj.type == "MESH"]
        if all(paint_map.name in skipped for paint_map in offered_by_all(meshes, images)):
            return None
        from ...core.maps.transfer import PaintedExample
        from .reading import ExamplePaint

        try:
            read = ExamplePaint(example, images)
        except LikewiseError:  # Transfer Maps refuses this paint and says why, so there is nothing to agree with
            return None
        numbers = {number for number, paint_map in enumerate(read.maps) if paint_map.name not in skipped}
        transfers = cls(PaintedExample(read.paint), numbers)
        return transfers if transfers.has_zones else None

    def to(self, room: Room, steering: Steering, *, is_soft: bool = False) -> "CarriedMaps":
        from ...core.maps.steered_paint import CarriedMaps

        return CarriedMaps(self._fit(room, steering), steering.edited_pads, is_soft)

    def zones(self, room: Room, steering: Steering) -> Zones:
        from ...core.maps.steered_paint import CarriedZones

        return CarriedZones(self._fit(room, steering), frozenset(self._numbers))

    def forget(self, room: Room) -> None:
        """Once a target is planned, so that memory does not grow with their number."""
        self._fits.pop(room, None)

    def _fit(self, room: Room, steering: Steering) -> "SteeredPaint":
        from ...core.maps.steered_paint import SteeredPaint

        if room not in self._fits or self._fits[room][0] != steering:
            self._fits[room] = steering, SteeredPaint.on(self._painted, room.floor, steering.alignment, steering.pads)
        return self._fits[room][1]
