"""The example's painted regions, for Transfer Layout, exactly as Transfer Maps carries them by default."""

from collections.abc import Callable

from ...core.errors import LikewiseError
from ...core.layout.target import Zones
from ...core.mapping.alignment import Alignment
from ..scene.site import SceneFloor, Site
from .listing import listed_images, offered_by_all, unticked


def painted_zones(site: Site, example: SceneFloor) -> Callable[[SceneFloor, Alignment], Zones] | None:
    """What gives the zones on any target; None if no ticked map of the example has regions."""
    images, skipped = listed_images(example.ground[0]), unticked(example.ground[0])
    meshes = [ground for ground in example.ground if ground.type == "MESH"]
    if all(held.name in skipped for held in offered_by_all(meshes, images)):
        return None
    # Imported late, so that an unpainted room does not wait for SciPy's optimiser.
    from ...core.maps.transfer import Example, PaintedZones, Transfer, region_channels
    from .reading import ExamplePaint

    try:
        paint = ExamplePaint(site, example, images)
    except LikewiseError:  # Transfer Maps refuses this paint and says why, so there is nothing to agree with
        return None
    layers = {layer for layer, held in enumerate(paint.maps) if held.name not in skipped}
    if not region_channels(paint.painting, layers):
        return None
    prepared = Example(paint.painting)
    return lambda target, alignment: PaintedZones(Transfer(prepared, target.floor, alignment), layers)
