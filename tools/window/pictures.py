"""The manual's pictures, which are crops of the tours' screenshots."""

from pathlib import Path

from PIL import Image

from ..dev import ROOT

VIEWPORT = (0, 82, 1155, 808)  # left, top, right and bottom, in the window
QUALITY = 82
# Each picture's tour and screenshot.
PICTURES = {
    "first-room-choose": ("first_minute", "choose"),
    "first-room-check": ("first_minute", "check"),
    "first-room-result": ("first_minute", "result"),
    "guides": ("first_minute", "heat-map"),
    "corrections": ("corrections", "clicked"),
    "restaurant": ("designs", "filled"),
    "live": ("live", "dragging"),
    "rooms": ("rooms", "picking"),
    "pairing": ("flats", "pairing"),
    "maps": ("park", "painted"),
    "style": ("library", "ranked"),
    "restyle": ("restyle", "suggested"),
}


def write_pictures(screenshots: Path) -> None:
    """Those whose tours have been run."""
    for name, (tour, step) in PICTURES.items():
        for path in screenshots.glob(f"{tour}-??-{step}.png"):
            picture = Image.open(path).convert("RGB").crop(VIEWPORT)
            picture.save(ROOT / "docs" / "images" / f"{name}.jpg", quality=QUALITY, optimize=True)
