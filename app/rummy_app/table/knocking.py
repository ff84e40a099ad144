"""Gin as both tables show it: a hand in its best melds, and a knock as one move."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from rummy_env import MOVES, Game, Melding, Rules, View, action_id, action_name, best_melds
from rummy_env.events import Cards
from rummy_env.notation.knocks import GIN, KNOCK, PASS, read_call

MELDS_STAY = "in Gin your melds stay in your hand until you knock"

_LAY_DOWNS = ("meld", "layoff")


class Discard(NamedTuple):
    """A card that could end the turn."""

    card: str
    deadwood: int
    """What the hand would be left with."""
    knock: str | None
    """The move that knocks with this card, if it may."""


class WholeKnock(NamedTuple):
    """The events that end a round with a knock, told as one."""

    seat: int
    move: str
    cards: Cards
    """All that it put down, the discard last."""
    after: int
    """How many of the round's events came before it."""


@functools.lru_cache(maxsize=4096)  # a hand is shown many times before it changes
def arranged(hand: Cards, rules: Rules) -> Melding:
    return best_melds(hand, rules)


def discards(view: View) -> list[Discard]:
    """What the view's seat may discard now, those that leave the least deadwood first."""
    knocks = {move.split()[1]: (deadwood, move) for move, deadwood in view.knocks.items()}
    choices = [Discard(card, *knock) for card, knock in knocks.items()]
    for card in view.hand:
        if card not in knocks and f"discard {card}" in view.legal_moves:
            kept = tuple(other for other in view.hand if other != card)
            choices.append(Discard(card, arranged(kept, view.rules).deadwood, None))
    return sorted(choices, key=lambda choice: choice.deadwood)


def is_mid_knock(game: Game) -> bool:
    """Whether the mover has laid cards down, and so is bound to finish a knock."""
    if game.is_over or not game.rules.knocking:
        return False
    return any(event.kind in _LAY_DOWNS for event in game.history[-1:])


def whole_knock(view: View) -> WholeKnock | None:
    """The knock that ended the view's round, if one did."""
    result = view.last_round
    if view.phase != "over" or result is None or result.knock is None:
        return None
    assert result.went_out is not None
    after = next(place for place, event in enumerate(view.history) if event.kind in _LAY_DOWNS)
    cards = tuple(card for event in view.history[after:] for card in event.cards)
    verb = GIN if result.knock.kind == GIN else KNOCK
    # Without `must_discard`, a hand can go gin by melding every card.
    move = f"{verb} {cards[-1]}" if view.history[-1].kind == "discard" else verb
    return WholeKnock(result.went_out, move, cards, after)


def picked_cards(move: str) -> Cards:
    """Those of the hand that a player picks out to make the move."""
    if call := read_call(move):
        return (call.discard,) if call.discard else ()
    return MOVES[action_id(move)].cards


def chosen_move(game: Game, choose: Callable[[Game], list[int]]) -> str:
    """The move that `choose` makes, as a person would make it: a pass, or a knock as a whole."""
    assert game.to_move is not None
    view, trial = game.view(game.to_move), game.copy()
    while len(trial.actions) == len(game.actions) or is_mid_knock(trial):
        for action in choose(trial):
            trial.step(action)
    first = trial.actions[len(game.actions)]
    if view.is_offered and MOVES[first].place == "stock":
        return PASS
    if not (game.rules.knocking and (view.melds or MOVES[first].verb in _LAY_DOWNS)):
        return action_name(first)
    last, knocks = MOVES[trial.actions[-1]], view.knocks
    if last.verb == "discard":
        same = (move for move in knocks if move.endswith(last.cards))
    else:  # it melded every card, and a gin with a discard scores the same
        same = (move for move, deadwood in knocks.items() if not deadwood)
    return next(same, action_name(first))
