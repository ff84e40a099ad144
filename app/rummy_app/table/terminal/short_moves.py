"""What someone types at the terminal as a move, made whole from the moves that are legal."""

import contextlib

from rummy_app.table.knocking import MELDS_STAY, discards
from rummy_env import MOVES, IllegalMoveError, MalformedMoveError, Move, RummyError, View, action_id
from rummy_env._support.checks import brief
from rummy_env.notation.card_reading import rank_named, read_cards
from rummy_env.notation.knocks import GIN, KNOCK, PASS
from rummy_env.notation.moves import action_of, check_named, read_move, split_verb
from rummy_env.rendering.rulebook import bar_to_laying_off

_VERBS = ("draw", "take", "pickup", "meld", "layoff", "discard", PASS, KNOCK, GIN)
_LETTERS = {"t": "take", "m": "meld", "l": "layoff", "lay": "layoff", "p": PASS, "k": KNOCK}


def typed_move(line: str, view: View) -> int | str:
    """The move that the line names. Whether a whole move is legal is for the game to say."""
    verb, rest = _verb_and_rest(line, view)
    if verb in (KNOCK, GIN) and not rest:
        return f"{verb} {_best_discard(view)}"
    if verb in (PASS, KNOCK, GIN):
        return f"{verb} {rest}".strip()
    if verb == "meld" and (rank := rank_named(rest)):
        melds = [m for m in _legal(view, verb) if any(card[0] == rank for card in m.cards)]
        sets = [meld for meld in melds if all(card[0] == rank for card in meld.cards)]
        return _only(sets or melds, line, view)
    text = "draw stock" if (verb, rest) == ("draw", "") else f"{verb} {rest}".strip()
    move = read_move(text)
    if verb == "layoff" and view.phase == "play" and (bar := bar_to_laying_off(view)):
        raise IllegalMoveError(bar)
    if (verb == "meld" and len(move.cards) < 3) or (verb == "layoff" and not move.place):
        fitting = [legal for legal in _legal(view, verb) if {*move.cards} <= {*legal.cards}]
        return _only(fitting, line, view)
    action = action_of(move, text)
    if view.is_offered and MOVES[action].place == "stock":  # the game would read it as a pass
        raise _draw_first(view)
    if (move.verb == "draw") == (view.phase == "draw"):  # else the game has a better cause
        check_named(text, view.discard_pile, view.melds)
    return action


def _verb_and_rest(line: str, view: View) -> tuple[str, str]:
    verb, rest = split_verb(line)
    if verb in ("a", "an"):  # it can only be a card, so let the card's reader say what is wrong
        return "discard", line
    with contextlib.suppress(RummyError):
        # A card alone is a discard. "d 9" could be 9D and "t h" TH, but there the letter is a verb.
        if len(read_cards(line)) == 1 and line.lower().split()[0] not in ("d", "t"):
            return "discard", line
    if verb == "d":
        verb = "discard" if rest and view.phase == "play" else "draw"
    verb = _LETTERS.get(verb, verb)
    if verb not in _VERBS:
        raise MalformedMoveError(f"{brief(line)} is not a move or a command: help lists them")
    return verb, rest


def _best_discard(view: View) -> str:
    if not view.rules.knocking:
        raise IllegalMoveError("these rules have no knocking: a round ends when a hand is empty")
    if view.phase == "draw":
        raise _draw_first(view)
    return discards(view)[0].card


def _draw_first(view: View) -> IllegalMoveError:
    if view.is_offered:
        return IllegalMoveError(f"first take {view.discard_pile[-1]}, or pass")
    return IllegalMoveError("draw a card first, from the stock or the discard pile")


def _legal(view: View, verb: str) -> list[Move]:
    moves = (MOVES[action_id(name)] for name in view.legal_moves)
    return [move for move in moves if move.verb == verb]


def _only(moves: list[Move], line: str, view: View) -> int:
    if len(moves) == 1:
        return action_id(str(moves[0]))
    if moves:
        raise MalformedMoveError(f"{brief(line)} could be {', or '.join(map(str, moves))}")
    if view.phase == "draw":
        raise _draw_first(view)
    if view.rules.knocking and not view.knocks:
        raise IllegalMoveError(MELDS_STAY)
    raise IllegalMoveError(f"nothing that you can lay down fits {brief(line)}")
