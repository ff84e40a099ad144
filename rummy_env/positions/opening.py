"""Checking a view's table, and winding it back to where its history begins."""

import contextlib
from collections.abc import Iterable
from typing import Any

from rummy_env._support.checks import about
from rummy_env.errors import RummyError
from rummy_env.positions.position import Position, check_no_card_twice
from rummy_env.positions.turns import check_no_gaps, event_name


def opening(claims: dict[str, Any]) -> tuple[Position, int]:
    """Check the table, and wind it back: the position and the mover where the history begins."""
    seat, hand, history = claims["seat"], claims["hand"], claims["history"]
    position = Position(
        claims["rules"], [*claims["hand_sizes"]], [*claims["melds"]], [*claims["discard_pile"]]
    )
    position.stock = [*claims.get("stock", ())]
    stock_size = claims.get("stock_size", len(position.stock) or position.stock_size)
    unaccounted = position.stock_size - stock_size
    position.buried = claims["buried"] or max(unaccounted, 0)
    _check_cards(position, hand)
    if len(hand) != position.hand_sizes[seat]:
        raise RummyError(
            f"hand has {len(hand)} cards, but hand_sizes gives {position.hand_sizes[seat]} "
            f"for seat {seat}, whose view this is"
        )
    position.check_counts(claims["phase"])
    if claims["phase"] == "over" and "last_round" not in claims:
        raise RummyError("the view of a game that is over needs last_round")
    if claims["phase"] != "over":
        position.check_wall()
    with about("shown"):
        _check_shown(claims, position)

    check_no_gaps(claims)
    for index, event in reversed(list(enumerate(history))):
        with about(event_name(index, event)):
            position.undo(event)
    mover = history[0].seat if history else _mover(claims, position)
    if mover is None:
        raise RummyError("history cannot begin with a reshuffle: add the discard before it")
    with about("where the history begins") if history else contextlib.nullcontext():
        _check_cards(position, ())
        position.check_counts("over")
        position.check_playable(mover)
    if taken := taken_before_history(claims):
        with about("taken"):
            _check_taken(position, taken)
            if mover == seat and taken not in hand and not any(taken in m for m in claims["melds"]):
                raise RummyError(f"{taken} is neither in the hand nor in a meld")
    return position, mover


def taken_before_history(claims: dict[str, Any]) -> str | None:
    """This turn's card from the pile, if the history does not reach back to its draw."""
    reaches_back = any(event.kind in ("draw", "discard") for event in claims["history"])
    return None if reaches_back else claims.get("taken")


def _mover(claims: dict[str, Any], position: Position) -> int:
    mover: int | None = claims.get("to_move")
    sizes = position.hand_sizes
    if claims["phase"] == "over" and max(sizes) > position.dealt:
        return sizes.index(max(sizes))
    if claims["phase"] == "over" and position.rules.knocking and position.melds:
        return sizes.index(min(sizes))
    return claims["seat"] if mover is None else mover


def _check_cards(position: Position, hand: Iterable[str]) -> None:
    melds = [(f"the meld {' '.join(meld)}", meld) for meld in position.melds]
    check_no_card_twice(
        [
            ("the hand", hand),
            *melds,
            ("the discard pile", position.pile),
            ("the stock", position.stock),
        ]
    )
    position.check_stock()


def _check_shown(claims: dict[str, Any], position: Position) -> None:
    shown = dict(enumerate(claims.get("shown", ())))
    if missing := set(shown.pop(claims["seat"], ())) - set(claims["hand"]):
        raise RummyError(f"{min(missing)} is not in the hand")
    for seat, cards in shown.items():
        if len(cards) > position.hand_sizes[seat]:
            raise RummyError(f"{len(cards)} cards are more than seat {seat} holds")
    others = [(f"seat {seat}'s hand", cards) for seat, cards in shown.items()]
    table = [("the melds", position.melded), ("the discard pile", position.pile)]
    check_no_card_twice([("the hand", claims["hand"]), *table, *others])


def _check_taken(position: Position, taken: str) -> None:
    if not position.surplus:
        raise RummyError("no card has been drawn yet this turn")
    if taken in position.pile:
        raise RummyError(f"{taken} is still in the discard pile")
    if position.stock_size <= position.rules.wall:
        stock = "the stock is at the wall" if position.stock_size else "no stock is left"
        raise RummyError(f"{stock}, so this turn's card came from the stock")


def opening_turn(claims: dict[str, Any], earliest: int) -> int:
    history = claims["history"]
    if claims["phase"] == "over" and claims["last_round"].ending != "forfeit":
        history = history[:-1]  # a round's last discard starts no new turn
    elapsed = sum(event.kind == "discard" for event in history)
    # A turn that took from the pile left it no deeper, so the table does not tell of it.
    told = {claims.get("taken"), *(card for event in history for card in event.cards)}
    untold = sum(card not in told for cards in claims.get("shown", ()) for card in cards)
    turn: int = claims.get("turn", earliest + elapsed + untold)
    if turn < earliest + elapsed:
        raise RummyError(f"turn is {turn}, but this position takes {earliest + elapsed} to reach")
    if turn > claims["rules"].max_turns:
        raise RummyError(f"this position takes {turn} turns to reach, which is past max_turns")
    return turn - elapsed
