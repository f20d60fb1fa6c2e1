"""The options of Transfer Maps."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import bpy

from ...core.errors import LikewiseError

RESOLUTION, LEAST_RESOLUTION, MOST_RESOLUTION = 512, 16, 4096  # pixels


@dataclass(frozen=True)
class MapsOptions:
    mode: Literal["CRISP", "SOFT"] = "CRISP"
    output: Literal["MESH", "IMAGE"] = "MESH"
    resolution: int = RESOLUTION
    subdivide: bool = True
    maps: Sequence[str] | None = None
    images: Sequence[bpy.types.Image] = ()
    look: bool = True

    @classmethod
    def from_text(cls, text: str) -> "MapsOptions":
        """Without the images that are gone."""
        stored = json.loads(text)
        images = [bpy.data.images[name] for name in stored.pop("images") if name in bpy.data.images]
        return cls(**stored, images=images)

    def as_text(self) -> str:
        return json.dumps(vars(self) | {"images": [image.name for image in self.images]})

    def __post_init__(self) -> None:
        for name, choices in (("mode", ("CRISP", "SOFT")), ("output", ("MESH", "IMAGE"))):
            if getattr(self, name) not in choices:
                raise LikewiseError(f"{getattr(self, name)!r} is no {name}. Use '{choices[0]}' or '{choices[1]}'.")
        if self.resolution not in range(LEAST_RESOLUTION, MOST_RESOLUTION + 1):
            raise LikewiseError(f"Use a resolution from {LEAST_RESOLUTION} to {MOST_RESOLUTION} pixels.")
        for image in self.images:
            if not isinstance(image, bpy.types.Image):
                raise LikewiseError(f"{image!r} is not an image. Pass one such as bpy.data.images['Mask'].")
