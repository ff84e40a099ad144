"""The icon of an installed site: the page's own, as the bitmaps that phones ask for."""

import io

from PIL import Image, ImageDraw

FELT = "#14644a"

_GRID = 32  # that of images/icon.svg
_MARGIN = 4  # a launcher may cut the icon down to a circle
_FINENESS = 52  # Pillow draws hard edges, so it draws large and then shrinks


def icon(size: int) -> bytes:
    """A square PNG of that many pixels a side."""
    behind, in_front = _layer(), _layer()
    ImageDraw.Draw(behind).rounded_rectangle(_placed(5, 7, 19, 26), 2.5 * _FINENESS, "#e9c46a")
    face = ImageDraw.Draw(in_front)
    face.rounded_rectangle(_placed(11, 6, 26, 26), 2.5 * _FINENESS, "#fffdf7")
    face.polygon(_placed(18.5, 10, 23, 16, 18.5, 22, 14, 16), "#c8202f")
    picture = _layer(FELT)
    for card, degrees, (x, y) in ((behind, 14, _placed(12, 17)), (in_front, -9, _placed(18, 16))):
        picture.alpha_composite(card.rotate(degrees, center=(x, y)))
    png = io.BytesIO()
    picture.resize((size, size)).convert("RGB").quantize(32).save(png, "png")
    return png.getvalue()


def _layer(colour: str = "#0000") -> Image.Image:
    return Image.new("RGBA", [(_GRID + 2 * _MARGIN) * _FINENESS] * 2, colour)


def _placed(*coordinates: float) -> list[float]:
    return [(coordinate + _MARGIN) * _FINENESS for coordinate in coordinates]
