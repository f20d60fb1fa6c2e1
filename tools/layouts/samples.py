"""Furnished floors and empty ones, as the solver's own types."""

from collections.abc import Callable
from typing import Any

import numpy as np
import shapely

from likewise.core.arrays import Floats
from likewise.core.geometry.mesh import Mesh
from likewise.core.geometry.surface import Surface, surface_of
from likewise.core.geometry.transforms import pose
from likewise.core.scene.floor import Floor, Opening
from likewise.core.scene.item import ItemShape

TRUNK = shapely.box(-0.15, -0.15, 0.15, 0.15)
Scene = tuple[Floor, list[ItemShape]]


def box_item(name: str, centre: Any, size: Any, top: float = 0.8, degrees: float = 0.0, **more: Any) -> ItemShape:
    """An item whose shape key is the first word of its name. At 0 degrees its back is towards +Y."""
    more.setdefault("key", name.split()[0])
    more.setdefault("bottom", 0.0)
    return ItemShape(
        name, centre=np.array(centre, float), angle=np.radians(degrees), size=np.array(size, float), top=top, **more
    )


def tree(name: str, centre: Any, crown: float = 4.0, top: float = 6.0, **more: Any) -> ItemShape:
    return box_item(name, centre, (crown, crown), top, base=TRUNK, **more)


def door(start: Any, end: Any) -> Opening:
    return Opening(np.array([start, end], float))


def window(start: Any, end: Any) -> Opening:
    return Opening(np.array([start, end], float), 0.9, 2.1)


def room(width: float, depth: float, **more: Any) -> Floor:
    """A rectangle with a door at the left of its near wall."""
    return Floor("Room", shapely.box(0, 0, width, depth), doors=(door((0.2, 0), (1.1, 0)),), **more)


def rigid(angle: float, x: float, y: float) -> Floats:
    """The (4, 4) motion that turns about the origin, then shifts."""
    return pose(np.array([x, y, 0]), angle)


def ell(width: float, depth: float) -> shapely.Polygon:
    return shapely.box(0, 0, width, depth).difference(shapely.box(width / 2, depth / 2, width, depth))


def bedroom() -> Scene:
    """Twelve items that stand, lie, hang and rest on each other."""
    return room(5, 4, windows=(window((5, 1.2), (5, 2.6)),)), [
        box_item("bed", (2.6, 2.99), (1.6, 2.0), 0.9),
        box_item("nightstand left", (1.53, 3.79), (0.45, 0.4), 0.5),
        box_item("nightstand right", (3.67, 3.79), (0.45, 0.4), 0.5),
        box_item("lamp", (1.53, 3.8), (0.25, 0.25), 0.9, bottom=0.5),
        box_item("picture", (2.6, 3.985), (1.0, 0.03), 1.9, bottom=1.3),
        box_item("rug", (2.6, 2.2), (2.2, 1.4), 0.02),
        box_item("wardrobe", (0.31, 2.2), (1.4, 0.6), 2.1, 90),
        box_item("desk", (4.69, 1.2), (1.3, 0.6), 0.75, -90),
        box_item("chair", (4.3, 1.2), (0.45, 0.45), 0.9, 90),
        box_item("book", (4.7, 1.5), (0.2, 0.25), 0.78, bottom=0.75),
        box_item("dresser", (2.6, 0.235), (1.2, 0.45), 0.8, 180),
        box_item("pendant", (2.5, 1.5), (0.5, 0.5), 2.6, bottom=2.1),
    ]


def dining_set(x: float, y: float, name: str = "") -> list[ItemShape]:
    seats = [(dx, dy) for dx in (-0.4, 0.4) for dy in (-0.55, 0.55)]
    chairs = [
        box_item(f"chair {name}{i}", (x + dx, y + dy), (0.45, 0.45), 0.9, 180 * (dy < 0))
        for i, (dx, dy) in enumerate(seats)
    ]
    return [box_item(f"table {name}".strip(), (x, y), (1.6, 0.9), 0.75), *chairs]


def garden(shrubs: int = 40) -> Scene:
    """A lot with a gate, a row of poplars, a hedge, a stand of oaks, shrubs, a shed and a dining set."""
    random = np.random.default_rng(0)
    spots = [
        spot for spot in jittered(shapely.box(3, 4, 38, 25), 2 * shrubs, random) if np.hypot(*(spot - (12, 10))) > 3
    ]
    oaks = sorted(spots, key=lambda spot: np.hypot(*(spot - (31, 18))))[:20]
    rest = [spot for spot in spots if not any(spot is oak for oak in oaks)][:shrubs]
    return Floor("Garden", shapely.box(0, 0, 40, 30), doors=(door((18, 0), (22, 0)),)), [
        *(tree(f"poplar {x}", (x, 28), 3, 10) for x in range(2, 39, 4)),
        *(box_item(f"hedge {y}", (0.6, y), (1, 0.8), 1.2, 90) for y in range(3, 24)),
        *(tree(f"oak {i}", spot) for i, spot in enumerate(oaks)),
        *(box_item(f"shrub {i}", spot, (0.8, 0.8), 1.0, 37 * i) for i, spot in enumerate(rest)),
        box_item("shed", (36, 1.55), (4, 3), 2.5, 180),
        *dining_set(12, 10),
    ]


def wood(count: int) -> Scene:
    """Trees about 4 m apart on a rectangle."""
    polygon = shapely.box(0, 0, 4.5 * count**0.5, 3.6 * count**0.5)
    spots = jittered(polygon.buffer(-1), count, np.random.default_rng(count))
    return Floor("Wood", polygon), [tree(f"pine {i}", spot) for i, spot in enumerate(spots)]


def jittered(polygon: shapely.Polygon, count: int, random: np.random.Generator) -> Floats:
    """(count, 2) random points of a rectangle, no two of them close."""
    step = (polygon.area / count / 2) ** 0.5
    x0, y0, x1, y1 = polygon.bounds
    cells = np.mgrid[x0 + step / 2 : x1 : step, y0 + step / 2 : y1 : step].reshape(2, -1).T
    return random.permutation(cells)[:count] + random.uniform(-step / 4, step / 4, (count, 2))


def random_floor(random: np.random.Generator, area: float) -> Floor:
    """A rectangle, an L or a skewed quadrilateral, turned any way, with a door in one of its longer sides."""
    width = random.uniform(1, 1.6)
    skewed = shapely.Polygon(np.array([(0, 0), (width, 0), (width, 1), (0, 1)]) + random.uniform(-0.15, 0.15, (4, 2)))
    notch = shapely.box(width * random.uniform(0.55, 0.8), random.uniform(0.55, 0.8), width, 1)
    shape = [shapely.box(0, 0, width, 1), shapely.box(0, 0, width, 1).difference(notch), skewed][random.integers(3)]
    ring = (shapely.get_coordinates(shape) @ [1, 1j]) * (area / shape.area) ** 0.5 * np.exp(7j * random.random())
    steps = np.diff(ring)
    side = random.choice(np.argsort(-np.abs(steps))[:3])
    along = random.uniform(0.1, abs(steps[side]) - 1) + np.array([0, 0.9])
    ends = ring[side] + along * steps[side] / abs(steps[side])
    polygon = shapely.Polygon(np.column_stack([ring.real, ring.imag]))
    return Floor("Floor", polygon, doors=(Opening(np.column_stack([ends.real, ends.imag])),))


def terrain(polygon: shapely.Polygon, height: Callable[[Floats, Floats], Floats], cells: int = 60) -> Surface:
    """The ground under a polygon, as a grid of triangles."""
    x0, y0, x1, y1 = polygon.buffer(3).bounds
    x, y = (axis.ravel() for axis in np.meshgrid(np.linspace(x0, x1, cells), np.linspace(y0, y1, cells)))
    corners = np.arange(cells * cells).reshape(cells, cells)[:-1, :-1].reshape(-1, 1)
    triangles = np.vstack([corners + np.array([0, 1, cells + 1]), corners + np.array([0, cells + 1, cells])])
    return surface_of(Mesh(np.column_stack([x, y, height(x, y)]), triangles))
