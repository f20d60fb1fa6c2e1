"""Lays out the demo's pictures as one captioned sheet."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

PAPER, INK, FAINT = "#f7f4ee", "#23262d", "#6b707b"
COLUMNS = 4
INSET = 0.24  # of a tile's width


class Tile(NamedTuple):
    picture: Image.Image
    caption: str
    before: Image.Image | None = None


class SheetRow(NamedTuple):
    title: str
    tiles: Sequence[Tile]


def font(size: float, weight: str = "normal") -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_manager.findfont(font_manager.FontProperties("DejaVu Sans", weight=weight)), size)


def compose(rows: Sequence[SheetRow], tile_width: int) -> Image.Image:
    line = tile_width // 15
    heights = [max(tile.picture.height for tile in row.tiles) for row in rows]
    width = COLUMNS * tile_width + 2 * line
    sheet = Image.new("RGBA", (width, sum(heights) + 3 * line * len(rows) + line // 2), PAPER)
    pen, top, small = ImageDraw.Draw(sheet), line // 2, font(0.55 * line)
    for row, height in zip(rows, heights, strict=True):
        pen.text((line, top + 0.6 * line), row.title, INK, font(0.7 * line, "bold"), anchor="lm")
        left, top = line, top + line * 5 // 4
        for picture, caption, before in row.tiles:
            sheet.alpha_composite(picture, (left, top))
            baseline = top + height + line // 2
            pen.text((left + picture.width / 2, baseline), caption, FAINT, small, anchor="mm")
            if before:
                x, y = left + line // 2, baseline + line // 2 - before.height
                pen.rounded_rectangle((x, y, x + before.width, y + before.height), line / 5, "white", FAINT)
                sheet.alpha_composite(before, (x, y))
                pen.text((x + before.width / 2, y + before.height * 0.58), "Before", INK, small, anchor="mm")
            left += picture.width
        top += height + line * 7 // 4
    return sheet.convert("RGB")
