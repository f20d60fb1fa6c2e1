"""Three styles of furniture. A style decides legs, edges, ornament and colours, whatever the piece is for."""

from dataclasses import dataclass

from .modelling import Coating, Modeller, Point, Profile

LINEN = Coating("Linen", 0xF4EFE6, roughness=0.9)
BRASS = Coating("Brass", 0xC9A24B, roughness=0.3, metallic=1.0)
STEEL = Coating("Black Steel", 0x2A2C30, roughness=0.45)


@dataclass(frozen=True)
class ExampleStyle:
    name: str
    wood: Coating
    frame: Coating  # of legs and stems
    metal: Coating
    fabric: Coating
    sides: int  # of every turned part
    leg: Profile  # of a leg that is one unit high and one in radius
    shade: Profile  # of a lampshade, likewise
    edge: float  # bevel of wooden parts
    padding: float  # bevel of upholstery
    splay: float = 0.0  # how far legs lean
    mouldings: bool = False

    def turned(self, model: Modeller, radius: float, height: float, at: Point, lean: Point = (0, 0)) -> None:
        """A leg, post or stem."""
        model.lathe([(r * radius, z * height) for r, z in self.leg], at, self.frame, self.sides, lean)

    def legs(self, model: Modeller, width: float, depth: float, height: float, radius: float = 0.026) -> None:
        """Four legs under a top of that size."""
        for x in (-1, 1):
            for y in (-1, 1):
                foot = (x * (width / 2 - radius), y * (depth / 2 - radius), 0)
                self.turned(model, radius, height, foot, (-x * self.splay, -y * self.splay))

    def board(self, model: Modeller, size: Point, at: Point) -> None:
        """A table top or cornice."""
        model.box(size, at, self.wood, self.edge)
        if self.mouldings:
            for step in (1, 2):
                under = (at[0], at[1], at[2] - 0.018 * step)
                model.box((size[0] - 0.025 * step, size[1] - 0.025 * step, 0.018), under, self.wood, self.edge)

    def front(self, model: Modeller, width: float, height: float, at: Point, handle: float = 0.0) -> None:
        """A door or drawer that faces -Y, with its handle that far right of the middle."""
        x, y, z = at
        model.box((width, 0.02, height), at, self.wood, self.edge)
        if self.mouldings:
            model.box((width - 0.08, 0.04, height - 0.08), (x, y, z + 0.04), self.wood, 0.015)
        if self.sides == 4:
            model.box((0.09, 0.04, 0.015), (x + handle, y - 0.015, z + height / 2), self.metal)
        else:
            model.blob((0.018, 0.018, 0.018), (x + handle, y - 0.028, z + height / 2), self.metal, lumps=0)


OAK = Coating("Oak", 0xC8955C, roughness=0.5)
WALNUT = Coating("Walnut", 0x5E3623, roughness=0.35)
NORDIC = ExampleStyle(
    "Nordic",
    wood=OAK,
    frame=OAK,
    metal=BRASS,
    fabric=Coating("Teal Wool", 0x2F7F86, roughness=0.95),
    sides=20,
    leg=((0.5, 0), (1, 1)),
    shade=((1, 0), (0.62, 1)),
    edge=0.014,
    padding=0.07,
    splay=0.1,
)
# fmt: off
CLASSIC = ExampleStyle(
    "Classic", wood=WALNUT, frame=WALNUT, metal=BRASS, fabric=Coating("Red Velvet", 0x962F3A, roughness=0.8), sides=12,
    leg=(
        (0.5, 0), (1, 0.03), (1, 0.06), (0.5, 0.1), (0.9, 0.13), (0.5, 0.16), (0.7, 0.35), (1.3, 0.55), (1.45, 0.63),
        (1.2, 0.7), (0.6, 0.74), (1.2, 0.78), (0.6, 0.82), (1.2, 0.87), (1.2, 1),
    ),
    shade=((1, 0), (1.04, 0.04), (1, 0.08), (0.76, 0.3), (0.58, 0.58), (0.48, 0.92), (0.53, 0.96), (0.48, 1)),
    edge=0.006, padding=0.04, mouldings=True,
)
# fmt: on
BLOCK = ExampleStyle(
    "Block",
    wood=Coating("Grey Lacquer", 0xB9BCBE, roughness=0.4),
    frame=STEEL,
    metal=STEEL,
    fabric=Coating("Slate Felt", 0x4A5563, roughness=0.95),
    sides=4,
    leg=((1, 0), (1, 1)),
    shade=((1.1, 0), (1.1, 1)),
    edge=0.0,
    padding=0.0,
)
STYLES = (NORDIC, CLASSIC, BLOCK)
