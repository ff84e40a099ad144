"""A view as a prompt that stands alone."""

import itertools
from collections.abc import Iterator, Sequence

from rummy_env import MOVES, Event, View, action_id, render_text
from rummy_env.events import RESHUFFLE
from rummy_env.notation.knocks import PASS
from rummy_env.rendering.rulebook import rulebook

_MOST_TURNS = 100  # a round may be allowed thousands, which no model's context would hold
_NOTATION = (
    "A card is its rank (A, 2 to 9, T for ten, J, Q, K) and its suit (C, D, H, S). "
    "## is a card that you cannot see. The top discard is the last, in brackets."
)
_MEANINGS = {
    "draw discard": "takes the top discard",
    "pass": "declines the first upcard",
    "layoff": "adds the card to a set, or to the high or low end of a run",
    "knock": "discards the card and knocks, with your best melds",
    "gin": "discards the card and goes gin",
}
# It shows no real move, which a model would copy.
_HOW_TO_ANSWER = (
    "Choose one of the legal moves. You will be asked again for each further move of your turn. "
    'You may think first. End your reply with a line that has "Move:" and then the move.'
)


def offered_moves(view: View) -> list[str]:
    """The legal moves as people make them, with `pass`, and with whole knocks for their melds."""
    moves, knocks = list(view.legal_moves), view.knocks
    if view.is_offered:
        return [PASS if move == "draw stock" else move for move in moves]
    if knocks and view.rules.must_discard:  # otherwise a hand may go gin by melds alone
        moves = [move for move in moves if MOVES[action_id(move)].verb == "discard"]
    return [*moves, *knocks]


def prompt_for(view: View, moves: Sequence[str]) -> str:
    """The rules in force, the round so far, the position, the legal moves and how to answer."""
    names, book = _names(view), rulebook(view.rules)
    game = "Gin Rummy" if view.rules.knocking else "Rummy"
    meanings = [
        f'"{words}" {meaning}.'
        for words, meaning in _MEANINGS.items()
        if any(move.startswith(words) for move in moves)
    ]
    sections = [
        [f"You are one of {view.num_players} players in a game of {game}, and it is your move."],
        *([f"{heading}:", *_listed(book[heading])] for heading in ("Rules", "Scoring")),
        ["This round so far:", *_history(view, names)],
        ["The position:", render_text(view, names=names), _NOTATION],
        ["Legal moves:", *_listed(moves), *meanings],
        [_HOW_TO_ANSWER],
    ]
    return "\n\n".join("\n".join(section) for section in sections)


def prompt_again(prompt: str, cause: str) -> str:
    """The same prompt, after a reply that could not be played."""
    return f"{prompt}\n\nYour last reply was refused, because {cause}. Answer again."


def _names(view: View) -> list[str]:
    return [
        "You" if seat == view.seat else "Opponent" if view.num_players == 2 else f"Opponent {place}"
        for seat in range(view.num_players)
        for place in [(seat - view.seat) % view.num_players]
    ]


def _listed(lines: Sequence[str]) -> list[str]:
    return [f"- {line}" for line in lines]


def _history(view: View, names: Sequence[str]) -> Iterator[str]:
    turns = [
        ("" if seat is None else f"{names[seat]}: ") + "; ".join(map(_told, events))
        for seat, events in itertools.groupby(view.history, lambda event: event.seat)
    ]
    if len(turns) > _MOST_TURNS:
        yield f"(The first {len(turns) - _MOST_TURNS:,} turns are left out.)"
    yield from (
        turns[-_MOST_TURNS:] or ["No moves are known."] * (view.turn > 1) or ["No moves yet."]
    )
    for name, cards in zip(names, view.shown, strict=False):
        if cards:
            yield f"{name}: took {' '.join(cards)} from the discard pile earlier"


def _told(event: Event) -> str:
    if event.seat is None:
        how = "shuffled" if event.move == RESHUFFLE else "turned over"
        return f"The discards are {how} to make a new stock: {' '.join(event.cards)}"
    is_seen_draw = event.kind == "draw" and event.cards
    return f"{event.move} ({event.cards[0]})" if is_seen_draw else event.move
