"""Sets of furniture made by code, in which leg profile, bevel, ornament and proportion vary apart from function."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from likewise.core.arrays import Floats, Ints

MeshArrays = tuple[Floats, Ints]  # vertices and triangles
FUNCTIONS = ("chair", "table", "stool", "bed", "cabinet", "shelf", "lamp", "sofa")
PROFILES = ("straight", "tapered", "turned", "cabriole", "footed")
ORNAMENTS = ("none", "knobs", "slats", "moulding", "studs")


@dataclass(frozen=True)
class FurnitureStyle:
    """Lengths are in metres."""

    profile: str
    ornament: str
    sides: int  # of a leg's cross-section
    leg: float  # half its thickness
    board: float
    bevel: float  # as a share of a board's thickness
    bevel_steps: int
    splay: float  # how far a foot stands out, for each metre of leg
    rhythm: int  # swellings on a turned leg; slats or studs in a row

    @staticmethod
    def random(rng: np.random.Generator) -> "FurnitureStyle":
        return FurnitureStyle(
            profile=str(rng.choice(PROFILES)),
            ornament=str(rng.choice(ORNAMENTS)),
            sides=int(rng.choice([4, 4, 4, 6, 8, 12, 16, 24])),
            leg=0.012 * 4 ** rng.random(),
            board=0.015 * 5 ** rng.random(),
            bevel=rng.uniform(0.08, 0.42),
            bevel_steps=int(rng.choice([0, 0, 1, 1, 2, 3, 5])),
            splay=float(rng.choice([0, 0, rng.uniform(0.05, 0.25)])),
            rhythm=int(rng.integers(2, 7)),
        )


def make_furniture(style: FurnitureStyle, function: str, rng: np.random.Generator) -> MeshArrays:
    """The mesh of one chair, table or the like, of a size drawn at random."""
    components = list(_components(style, function, rng.uniform(0.8, 1.25, 3)))
    starts = np.cumsum([0, *(len(vertices) for vertices, _ in components[:-1])])
    faces = [triangles + start for (_, triangles), start in zip(components, starts, strict=True)]
    return np.concatenate([vertices for vertices, _ in components]), np.concatenate(faces)


def _components(style: FurnitureStyle, function: str, stretch: Floats) -> Iterator[MeshArrays]:
    if function == "lamp":
        yield from _lamp(style, stretch)
        return
    usual = {
        "chair": (0.45, 0.45, 0.45),
        "table": (1.5, 0.85, 0.72),
        "stool": (0.36, 0.36, 0.6),
        "bed": (1.4, 2.0, 0.28),
        "cabinet": (0.9, 0.45, 0.2),
        "shelf": (0.8, 0.32, 0.15),
        "sofa": (1.8, 0.8, 0.22),
    }
    width, depth, height = usual[function] * stretch
    corners = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)]) * [
        width / 2 - style.leg * 1.5,
        depth / 2 - style.leg * 1.5,
    ]
    for x, y in corners:
        yield _post(style, (x, y, 0), height, style.splay * np.sign([x, y]))
    yield from _top(style, width, depth, height)
    level = height + style.board
    if function in ("chair", "bed"):
        yield from _back(style, corners[2:], level, 0.5 * stretch[2])
    if function == "bed":
        yield _board(style, (0, -0.05, level + 0.08), (width * 0.95, depth * 0.9, 0.18))
    if function == "sofa":
        yield _board(style, (0, depth * 0.4, level + 0.26), (width * 0.98, 0.16, 0.55))
        for side in (-1, 1):
            yield _board(style, (side * width * 0.46, -0.02, level + 0.15), (0.12, depth * 0.9, 0.33))
            yield _board(style, (side * width * 0.21, -0.05, level + 0.06), (width * 0.41, depth * 0.8, 0.14))
    if function == "cabinet":
        yield _board(style, (0, 0, level + 0.34), (width * 0.95, depth * 0.92, 0.7))
        yield from _top(style, width, depth, level + 0.68)
        for z in level + np.array([0.13, 0.34, 0.55]):
            yield _board(style, (0, -depth * 0.46, z), (width * 0.85, style.board, 0.18))
            yield _knob(style, (0, -depth * 0.46 - style.board, z), 0.018)
    if function == "shelf":
        for z in level + 0.4 * np.arange(3):
            yield from (_post(style, (x, y, z - 0.002), 0.405 - style.board, np.zeros(2)) for x, y in corners)
            yield from _top(style, width, depth, z + 0.4 - style.board)


def _lamp(style: FurnitureStyle, stretch: Floats) -> Iterator[MeshArrays]:
    height, radius = 0.8 * stretch[2] ** 2, 0.2 * stretch[0]
    yield from _top(style, radius * 1.3, radius * 1.3, 0)
    yield _post(style, (0, 0, style.board * 0.9), height, np.zeros(2))
    yield _lathe(style.sides, (0, 0, height), radius * np.array([1, 0.9 - 2 * style.splay]), np.array([0, 0.25]))


def _top(style: FurnitureStyle, width: float, depth: float, height: float) -> Iterator[MeshArrays]:
    yield _board(style, (0, 0, height + style.board / 2), (width, depth, style.board))
    if style.ornament == "moulding":
        for step in (1, 2):
            yield _board(
                style, (0, 0, height - 0.012 * step + 0.008), (width - 0.025 * step, depth - 0.025 * step, 0.014)
            )
    if style.ornament == "studs":
        for x in np.linspace(-0.45, 0.45, max(2, round(4 * style.rhythm * width))) * width:
            yield _knob(style, (x, -depth / 2, height + style.board / 2), 0.01)
    if style.ornament == "slats":
        for x in np.linspace(-0.35, 0.35, max(2, round(2 * style.rhythm * width))) * width:
            yield _board(style, (x, 0, height - 0.008), (0.03, depth * 0.96, 0.02))


def _back(style: FurnitureStyle, corners: Floats, level: float, height: float) -> Iterator[MeshArrays]:
    (left, y), (right, _) = corners
    for x in (left, right):
        yield _post(style, (x, y, level - 0.002), height, np.zeros(2))
        if style.ornament == "knobs":
            yield _knob(style, (x, y, level + height + style.leg), style.leg * 1.4)
    yield _board(style, (0, y, level + height * 0.82), (right - left, style.board, height * 0.25))
    if style.ornament == "slats":
        for x in np.linspace(left, right, style.rhythm + 2)[1:-1]:
            yield _board(style, (x, y, level + height * 0.36), (0.03, 0.02, height * 0.74))


def _post(style: FurnitureStyle, foot: tuple[float, float, float], height: float, splay: Floats) -> MeshArrays:
    rings = {"turned": 6 * style.rhythm + 1, "cabriole": 4 + 2 * style.rhythm}.get(style.profile, 2)
    along = np.array([0, 0.1, 0.13, 0.85, 0.88, 1]) if style.profile == "footed" else np.linspace(0, 1, rings)
    radii = {
        "straight": np.ones_like(along),
        "tapered": 0.55 + 0.6 * along,
        "turned": 1 + 0.35 * np.cos(2 * np.pi * style.rhythm * along),
        "cabriole": 0.6 + 0.8 * along**2,
        "footed": np.where(np.abs(along - 0.49) > 0.38, 1.35, 0.9),
    }[style.profile]
    vertices, triangles = _lathe(style.sides, foot, style.leg * radii, height * along)
    share = (vertices[:, 2:] - foot[2]) / height
    vertices[:, :2] += splay * height * (1 - share)
    if style.profile == "cabriole":
        vertices[:, :2] -= np.sign(foot[:2]) * 0.05 * height * np.sin(2 * np.pi * share)
    return vertices, triangles


def _knob(style: FurnitureStyle, centre: tuple[float, float, float], radius: float) -> MeshArrays:
    angles = np.linspace(0.3, np.pi - 0.3, style.sides // 2 + 1)
    return _lathe(style.sides, centre, radius * np.sin(angles), -radius * np.cos(angles))


def _lathe(sides: int, origin: tuple[float, float, float], radii: Floats, heights: Floats) -> MeshArrays:
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    x, y = np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles))
    return _loft(np.stack([x, y, np.broadcast_to(heights[:, None], x.shape)], axis=2) + origin)


def _board(style: FurnitureStyle, centre: tuple[float, float, float], size: tuple[float, float, float]) -> MeshArrays:
    """A box with the style's bevel on all twelve edges."""
    radius = style.bevel * min(*size, 2 * style.board) * bool(style.bevel_steps)
    arc = np.linspace(0, np.pi / 2, style.bevel_steps + 1)
    around = np.concatenate([arc + quarter * np.pi / 2 for quarter in range(4)])
    signs = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], len(arc), axis=0)
    inner = np.array(size) / 2 - radius
    rings = []
    for side, tilts in ((-1, arc - np.pi / 2), (1, arc)):
        for tilt in tilts:
            plan = signs * inner[:2] + radius * np.cos(tilt) * np.c_[np.cos(around), np.sin(around)]
            rings.append(np.c_[plan, np.full(len(plan), side * inner[2] + radius * np.sin(tilt))])
    return _loft(np.array(rings) + centre)


def _loft(rings: Floats) -> MeshArrays:
    """A closed skin over rings (r, n, 3)."""
    grid = np.arange(rings.size // 3).reshape(rings.shape[:2])
    onward = np.roll(grid, -1, axis=1)
    low, high = np.full_like(grid[0], grid.size), np.full_like(grid[0], grid.size + 1)
    strips = [
        (grid[:-1], onward[:-1], onward[1:]),
        (grid[:-1], onward[1:], grid[1:]),
        (low, onward[0], grid[0]),
        (high, grid[-1], onward[-1]),
    ]
    triangles = np.concatenate([np.stack(strip, axis=-1).reshape(-1, 3) for strip in strips])
    return np.vstack([rings.reshape(-1, 3), rings[0].mean(axis=0), rings[-1].mean(axis=0)]), triangles
