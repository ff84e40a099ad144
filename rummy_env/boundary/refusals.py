"""Saying why the engine refused a move."""

from rummy_env.boundary.knocks import as_attributes
from rummy_env.engine.actions import PLACES
from rummy_env.engine.bits import fold_aces
from rummy_env.engine.deadwood import deadwood_after_discard
from rummy_env.engine.knock import barred_card
from rummy_env.engine.melds import TableMelds, after_laying, fits_high, fits_low, fits_set, table_of
from rummy_env.engine.scoring import hand_points
from rummy_env.engine.state import DRAW, OVER, State
from rummy_env.errors import IllegalMoveError
from rummy_env.notation.cards import bitboard, names_in
from rummy_env.notation.moves import MOVES, Move, action_number

JUST_TAKEN = "it was just taken from the discard pile"
_NO_PLACE = {
    "set": (fits_set, "no set of its rank is on the table"),
    "high": (fits_high, "no run on the table ends just below it"),
    "low": (fits_low, "no run on the table starts just above it"),
}


def refusal(state: State, action: int) -> IllegalMoveError:
    """The error for an action that is not legal in `state`."""
    game, move = as_attributes(state), MOVES[action_number(action)]
    reason = basic_reason(game, move) or (
        _against_discard(game, move)
        if move.verb == "discard"
        else _against_lay_down(game, move, action) or _against_knock(game, action)
    )
    return IllegalMoveError(f"cannot {move}: {reason}")


def basic_reason(game: State, move: Move) -> str | None:
    """Why it is not the time for a refused move, or why its cards cannot be played at all."""
    if game.phase == OVER:
        return "the game is over"
    if game.phase == DRAW and move.verb == "draw":
        return "everyone has declined that card, so this draw is from the stock"
    if game.phase == DRAW:
        return "a turn begins with a draw, from the stock or the discard pile"
    if move.verb == "draw":
        return "a card has already been drawn this turn"
    if missing := [card for card in move.cards if card not in names_in(game.hands[game.to_move])]:
        return f"{' '.join(missing)} {'is' if len(missing) == 1 else 'are'} not in the hand"
    return None


def too_much_deadwood(deadwood: int, limit: int) -> str:
    needs = f"a knock needs {limit} or less" if limit else "gin needs none"
    return f"that leaves {deadwood} deadwood, and {needs}"


def _against_discard(game: State, move: Move) -> str:
    card = bitboard(move.cards)
    if card == barred_card(game):
        return JUST_TAKEN
    deadwood = hand_points(game.hands[game.to_move] ^ card, game.ace_points)
    return too_much_deadwood(deadwood, game.knock_limit)


def _against_lay_down(game: State, move: Move, action: int) -> str | None:
    table = table_of(game, game.to_move)
    if game.must_discard and bitboard(move.cards) == game.hands[game.to_move]:
        return "a hand's last card must be discarded under these rules"
    if move.verb == "layoff" and table.locked:
        return "under these rules a player must make a meld before laying off"
    if not game.ace_high and fold_aces(PLACES[action]) != PLACES[action]:
        return "aces are low under these rules"
    if move.verb == "layoff":
        fitting, reason = _NO_PLACE[move.place]
        return None if fitting(table) & PLACES[action] else reason
    return None


def _against_knock(game: State, action: int) -> str:
    """Why a meld or lay-off that would be sound in itself leads to no knock."""
    hand = game.hands[game.to_move] & ~fold_aces(int(PLACES[action]))
    table = TableMelds(*map(int, after_laying(table_of(game, game.to_move), action)))
    deadwood = deadwood_after_discard(hand, table, game.ace_points, barred_card(game))
    return too_much_deadwood(deadwood, game.knock_limit)
