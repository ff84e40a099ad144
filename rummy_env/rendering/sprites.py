"""Cards, boxes and lettering. The suits are drawn, since Pillow's own font has none."""

import functools
import math
from typing import Any, TypeAlias

from PIL import Image, ImageDraw, ImageFont

Point: TypeAlias = tuple[float, float]

CARD_WIDTH, CARD_HEIGHT = 68, 96
CARD_RADIUS = 7

_DETAIL = 4  # Pillow does not smooth shapes, so they are drawn this much larger and shrunk
_PAPER, _EDGE, _BACK, _LATTICE = "#fffefa", "#8d948f", "#27477a", "#6f8fc2"
_INKS = {"C": "#1b1d21", "D": "#c8252c", "H": "#c8252c", "S": "#1b1d21"}


@functools.cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size)


@functools.cache
def face(card: str) -> Image.Image:
    rank, suit = card[0], card[1]
    image, draw = _blank()
    draw.text(
        (15 * _DETAIL, 23 * _DETAIL),
        "10" if rank == "T" else rank,
        _INKS[suit],
        _font((18 if rank == "T" else 21) * _DETAIL),
        anchor="ms",
        stroke_width=2,
    )
    _draw_suit(draw, suit, (15, 37), 8.5)
    _draw_suit(draw, suit, (46, 70), 16)
    return image.reduce(_DETAIL)


@functools.cache
def back() -> Image.Image:
    image, draw = _blank()
    inset = 5 * _DETAIL
    draw.rounded_rectangle(
        (inset, inset, image.width - inset, image.height - inset), 4 * _DETAIL, _BACK
    )
    for column in range(5):
        for row in range(6):
            draw.polygon(_placed(_DIAMOND, (14 + 10 * column, 15.5 + 13 * row), 5.5), _LATTICE)
    return image.reduce(_DETAIL)


@functools.cache
def rounded(width: int, height: int, radius: int, fill: str | None, edge: str) -> Image.Image:
    """A box with smooth corners."""
    image = Image.new("RGBA", (width * _DETAIL, height * _DETAIL))
    corners = 0, 0, image.width - 1, image.height - 1
    ImageDraw.Draw(image).rounded_rectangle(corners, radius * _DETAIL, fill, edge, 2 * _DETAIL)
    return image.reduce(_DETAIL)


@functools.lru_cache(maxsize=256)
def lettering(text: str, size: int) -> Image.Image:
    """A mask of one line. Drawn large, its letters are not crowded by rounding to pixels."""
    font = _font(size * _DETAIL)
    image = Image.new("L", (math.ceil(font.getlength(text)) + _DETAIL, 2 * size * _DETAIL))
    ImageDraw.Draw(image).text((0, size * _DETAIL), text, 255, font, "lm", stroke_width=1)
    return image.reduce(_DETAIL)


def _blank() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (CARD_WIDTH * _DETAIL, CARD_HEIGHT * _DETAIL))
    draw = ImageDraw.Draw(image)
    corners = 0, 0, image.width - 1, image.height - 1
    draw.rounded_rectangle(corners, CARD_RADIUS * _DETAIL, _PAPER, _EDGE, _DETAIL)
    return image, draw


def _draw_suit(draw: ImageDraw.ImageDraw, suit: str, centre: Point, size: float) -> None:
    for outline in _SUITS[suit]:
        draw.polygon(_placed(outline, centre, size), _INKS[suit])


def _placed(outline: list[Point], centre: Point, size: float) -> list[Point]:
    return [
        ((centre[0] + size * x) * _DETAIL, (centre[1] + size * y) * _DETAIL) for x, y in outline
    ]


def _arc(x: float, y: float, radius: float, first: int = 0, last: int = 360) -> list[Point]:
    angles = map(math.radians, range(first, last + 1, 5))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


# Outlines within the square from -1 to 1, y downwards.
_HEART = [*_arc(-0.47, -0.42, 0.49, 145, 345), *_arc(0.47, -0.42, 0.49, 195, 395), (0, 1.0)]
_DIAMOND: list[Point] = [(0, -1.05), (0.8, 0), (0, 1.05), (-0.8, 0)]
_STEM: list[Point] = [(0, -0.2), (0.1, 0.65), (0.36, 1), (-0.36, 1), (-0.1, 0.65)]
_SUITS = {
    "C": [
        _arc(0, -0.56, 0.44),
        _arc(-0.52, 0.2, 0.44),
        _arc(0.52, 0.2, 0.44),
        _arc(0, 0, 0.25),
        _STEM,
    ],
    "D": [_DIAMOND],
    "H": [_HEART],
    "S": [[(0.94 * x, -0.88 * y - 0.17) for x, y in _HEART], _STEM],
}
