"""A view as plain text, in the notation that moves are typed in."""

import textwrap
from collections.abc import Sequence

from rummy_env.events import Cards
from rummy_env.notation.card_reading import FACE_DOWN
from rummy_env.rendering import captions
from rummy_env.rendering.arguments import by_seat, check_view, open_hands
from rummy_env.view import View

_WIDTH = 79
_LABEL = 10
_GLUE = "\0"  # stands for a space that a line must not break at


def render_text(
    view: View, *, hands: Sequence[Cards | None] | None = None, names: Sequence[str] | None = None
) -> str:
    """The table as the view's seat sees it. `hands` turns every hand face up."""
    check_view(view)
    names = [*map(str, by_seat("names", names or captions.agent_names(view.num_players), view))]
    melds = " ".join(f"[{_GLUE.join(meld)}]" for meld in view.melds)
    pile = [FACE_DOWN] * view.buried + list(view.discard_pile)
    if view.discard_pile:
        pile[-1] = f"({pile[-1]})"
    known = f", from the top {' '.join(view.stock)}" if view.stock else ""
    last = captions.last_move(view, names)
    knocked = captions.latest_knock(view)
    account = captions.knock_account(knocked, names) if knocked else {}
    lines = [
        captions.heading(view),
        "",
        *_seats(view, open_hands(view, hands), names),
        "",
        _row("Melds", melds or "none"),
        _row("Discards", " ".join(pile) or "none"),
        _row("Stock", captions.counted(view.stock_size, "card") + known),
        _row("Taken", view.taken) if view.taken else None,
        _row("Last", last) if last else None,
        *(_row(label, text) for label, text in account.items()),
        "",
        captions.status(view, names),
    ]
    return "\n".join(line for line in lines if line is not None)


def _seats(view: View, hands: Sequence[Cards | None], names: Sequence[str]) -> list[str]:
    name_width, score_width = max(map(len, names)), len(str(max(view.scores)))
    return [
        f"{'>' if seat == view.to_move else ' '} {names[seat]:{name_width}}  "
        f"score {view.scores[seat]:{score_width}}  " + _hand(view, seat, hand)
        for seat, hand in enumerate(hands)
    ]


def _hand(view: View, seat: int, hand: Cards | None) -> str:
    if best := captions.arranged(view, hand):
        return f"{captions.bracketed(best.melds, best.unmelded)}  deadwood {best.deadwood}"
    cards = [FACE_DOWN] * view.hand_sizes[seat] if hand is None else hand
    return " ".join(cards) or captions.out_of_cards(view)


def _row(label: str, text: str) -> str:
    lines = textwrap.wrap(text, _WIDTH - _LABEL)
    return label.ljust(_LABEL) + f"\n{' ' * _LABEL}".join(lines).replace(_GLUE, " ")
