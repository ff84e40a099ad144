"""The first offer of the upcard. Declining passes it over, so it needs no state of its own."""

from rummy_env.engine.jit import inner
from rummy_env.engine.state import DRAW, State


@inner
def offer_is_open(game: State) -> bool:
    """Whether the mover is being offered the upcard, so that DRAW_STOCK declines it."""
    return _before_first_draw(game) and not game.passed[game.to_move][game.pile[0]]


@inner
def offer_was_declined(game: State) -> bool:
    """Whether every seat has declined it, so that the mover must draw from the stock."""
    return _before_first_draw(game) and game.passed[game.to_move][game.pile[0]] != 0


@inner
def _before_first_draw(game: State) -> bool:
    return bool(game.first_offer and game.turn == 1 and game.phase == DRAW)
