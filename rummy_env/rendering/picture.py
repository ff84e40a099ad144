"""A view as a picture, the same size whatever is on the table."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from PIL import Image

from rummy_env._support.arrays import Array
from rummy_env.events import Cards
from rummy_env.rendering import captions, sprites
from rummy_env.rendering.arguments import by_seat, check_view, open_hands
from rummy_env.view import View

WIDTH, HEIGHT = 1120, 704  # video encoders want multiples of 16

_FELT, _INLAY, _RULE = "#1f6248", "#1a553e", "#3c7d63"
_BRIGHT, _DIM, _GOLD = "#ffffff", "#b5d3c6", "#ffd35c"
_MARGIN = 24
_MIDDLE = HEIGHT // 2 + 14
_MELDS_LEFT, MELDS_WIDTH, _MELDS_HEIGHT = 312, WIDTH - _MARGIN - 312, 250
_HAND_STEP, _MELD_STEP, _PILE_STEP, _GAP = 63, 29, 29, 18
_PILE_SHOWN = 3
_NAME_WIDTH = 116
# Where each seat sits, clockwise from seat 0: its centre, and whether it is on the near side.
_LEFT, _CENTRE, _RIGHT = WIDTH // 4 + 20, WIDTH // 2, 3 * WIDTH // 4 - 20
_SEATS = {
    2: [(_CENTRE, True), (_CENTRE, False)],
    3: [(_CENTRE, True), (_LEFT, False), (_RIGHT, False)],
    4: [(_LEFT, True), (_LEFT, False), (_RIGHT, False), (_RIGHT, True)],
}


def render_picture(
    view: View, *, hands: Sequence[Cards | None] | None = None, names: Sequence[str] | None = None
) -> Array:
    """The table as the view's seat sees it, in RGB. `hands` turns every hand face up."""
    check_view(view)
    given = by_seat("names", names or captions.agent_names(view.num_players), view)
    canvas, names = _Canvas(), [_fitted(str(name), seat) for seat, name in enumerate(given)]
    canvas.write(_MARGIN, 28, captions.heading(view), _DIM, align="left")
    canvas.write(WIDTH // 2, 28, captions.status(view, names), _GOLD, size=20)
    canvas.write(WIDTH - _MARGIN, 28, captions.last_move(view, names), _DIM, align="right")
    _draw_piles(canvas, view)
    _draw_melds(canvas, view.melds)
    _write_by_the_melds(canvas, view, names)
    for seat, hand in enumerate(open_hands(view, hands)):
        _draw_seat(canvas, view, seat, names[seat], hand)
    return np.array(canvas.image)


def _fitted(name: str, seat: int) -> str:
    """The name in letters that Pillow's own font has, and short enough for its plate."""
    name = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    name = name if name.isascii() else f"player_{seat}"
    while sprites.lettering(name, 17).width > _NAME_WIDTH:
        name = name.removesuffix("...")[:-1] + "..."
    return name


class _Canvas:
    def __init__(self) -> None:
        self.image = Image.new("RGB", (WIDTH, HEIGHT), _FELT)

    def put(self, sprite: Image.Image, left: int, top: int) -> None:
        self.image.paste(sprite, (left, top), sprite)

    def fan(self, cards: Sequence[str | None], left: int, top: int, step: int) -> None:
        for index, card in enumerate(cards):
            self.put(sprites.face(card) if card else sprites.back(), left + step * index, top)

    def write(
        self, x: int, y: int, text: str, colour: str, size: int = 17, align: str = "centre"
    ) -> None:
        ink = sprites.lettering(text, size)
        shift = {"left": 0, "centre": ink.width // 2, "right": ink.width}[align]
        self.image.paste(colour, (x - shift, y - ink.height // 2), ink)


def _draw_seat(canvas: _Canvas, view: View, seat: int, name: str, hand: Cards | None) -> None:
    centre, near = _SEATS[view.num_players][seat]
    top = _MIDDLE + 156 if near else _MIDDLE - 156 - sprites.CARD_HEIGHT
    cards = [None] * view.hand_sizes[seat] if hand is None else hand
    if best := captions.arranged(view, hand):
        cards = sum(best.melds, ()) + best.unmelded
    room = WIDTH if centre == _CENTRE else _RIGHT - _LEFT - _GAP // 2
    step = min(_HAND_STEP, (room - sprites.CARD_WIDTH) // max(len(cards) - 1, 1))
    left = centre - _fan_width(len(cards), step) // 2
    for index, card in enumerate(cards):
        lift = 12 * (card is not None and card == view.taken)
        canvas.fan([card], left + step * index, top + (-lift if near else lift), 0)
    if not cards:
        canvas.write(
            centre, top + sprites.CARD_HEIGHT // 2, captions.out_of_cards(view), _DIM, size=24
        )

    y = top + sprites.CARD_HEIGHT + 30 if near else top - 30
    lit = seat in (view.to_move, view.winner)
    canvas.put(sprites.rounded(240, 34, 17, _INLAY, _GOLD if lit else _INLAY), centre - 120, y - 17)
    canvas.write(centre - 102, y, name, _GOLD if lit else _BRIGHT, align="left")
    canvas.write(centre + 102, y, captions.counted(view.scores[seat], "point"), _DIM, align="right")
    if best:
        canvas.write(centre + 136, y, f"deadwood {best.deadwood}", _DIM, align="left")


def _draw_piles(canvas: _Canvas, view: View) -> None:
    top = _MIDDLE - sprites.CARD_HEIGHT // 2 - 16
    pile = [*[None] * view.buried, *view.discard_pile]
    stock = [None] * min(view.stock_size, 3)
    for label, count, cards, centre, step in (
        ("stock", view.stock_size, stock, 82, 3),
        ("discards", len(pile), pile[-_PILE_SHOWN:], 214, _PILE_STEP),
    ):
        if not cards:
            slot = sprites.rounded(
                sprites.CARD_WIDTH, sprites.CARD_HEIGHT, sprites.CARD_RADIUS, None, _RULE
            )
            canvas.put(slot, centre - sprites.CARD_WIDTH // 2, top)
        canvas.fan(cards, centre - _fan_width(len(cards), step) // 2, top, step)
        canvas.write(centre, top + sprites.CARD_HEIGHT + 22, f"{label} ({count})", _DIM)


def _draw_melds(canvas: _Canvas, melds: Sequence[Cards]) -> None:
    inlay = sprites.rounded(MELDS_WIDTH, _MELDS_HEIGHT, 16, _INLAY, _RULE)
    canvas.put(inlay, _MELDS_LEFT, _MIDDLE - _MELDS_HEIGHT // 2)
    centre = _MELDS_LEFT + MELDS_WIDTH // 2
    rows = meld_rows(melds)
    top = _MIDDLE - (len(rows) * (sprites.CARD_HEIGHT + _GAP) - _GAP) // 2
    for row in rows:
        step = meld_step(row)
        left = centre - row_width(row, step) // 2
        for meld in row:
            canvas.fan(meld, left, top, step)
            left += _fan_width(len(meld), step) + _GAP
        top += sprites.CARD_HEIGHT + _GAP


def _write_by_the_melds(canvas: _Canvas, view: View, names: Sequence[str]) -> None:
    centre = _MELDS_LEFT + MELDS_WIDTH // 2
    if knocked := captions.latest_knock(view):
        # A knock's melds take one row, and leave room above and below it.
        heights = (-96, 78, 104) if view.melds else (-30, 0, 30)
        account = captions.knock_account(knocked, names)
        for height, (label, text) in zip(heights, account.items(), strict=True):
            colour = _GOLD if label == "Points" else _BRIGHT
            canvas.write(_MELDS_LEFT + _MARGIN, _MIDDLE + height, label, _DIM, align="left")
            canvas.write(_MELDS_LEFT + 110, _MIDDLE + height, text, colour, align="left")
    elif not view.melds:
        words = "melds stay in hand until a knock" if view.rules.knocking else "no melds yet"
        canvas.write(centre, _MIDDLE, words, _RULE, size=20)


def meld_rows(melds: Sequence[Cards]) -> list[list[Cards]]:
    """One row, or two that are as even as they can be."""
    if row_width(melds) <= MELDS_WIDTH - 2 * _GAP:
        return [list(melds)]
    rows: list[list[Cards]] = [[], []]
    for meld in sorted(melds, key=len, reverse=True):
        min(rows, key=row_width).append(meld)
    return [sorted(row, key=melds.index) for row in rows]


def meld_step(row: Sequence[Cards]) -> int:
    """Closer than usual where large hands have put more than 29 cards on the table."""
    return next(step for step in range(_MELD_STEP, 0, -1) if row_width(row, step) < MELDS_WIDTH)


def row_width(melds: Sequence[Cards], step: int = _MELD_STEP) -> int:
    return sum(_fan_width(len(meld), step) + _GAP for meld in melds) - _GAP


def _fan_width(count: int, step: int) -> int:
    return sprites.CARD_WIDTH + step * (count - 1)
