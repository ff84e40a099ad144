"""A round of our Gin as a history of OpenSpiel's own `gin_rummy`."""

import functools
from collections.abc import Iterator
from random import Random
from typing import Any

import pyspiel
from pyspiel import gin_rummy as peer

from rummy_agents.openspiel.histories import STOCK_DRAW, SeenRound, sample_deal
from rummy_env import CARD_NAMES, PRESETS, Event, Rules, RummyError, View

_UTILS = peer.GinRummyUtils(peer.DEFAULT_NUM_RANKS, peer.DEFAULT_NUM_SUITS, peer.DEFAULT_HAND_SIZE)
PEER_CARDS = [_UTILS.card_string(card).upper() for card in range(peer.DEFAULT_NUM_CARDS)]
"""Our name for each of OpenSpiel's cards, whose number is also the action that discards it."""
PEER_MELDS = {
    peer.MELD_ACTION_BASE + number: [PEER_CARDS[card] for card in meld]
    for number, meld in _UTILS.int_to_meld.items()
}
PEER_DRAWS = {
    peer.DRAW_STOCK_ACTION: STOCK_DRAW,
    peer.DRAW_UPCARD_ACTION: "draw discard",
    peer.PASS_ACTION: "pass",
}
TAKE = PEER_DRAWS[peer.DRAW_UPCARD_ACTION]

_NUMBERS = {name: number for number, name in [*enumerate(PEER_CARDS), *PEER_DRAWS.items()]}
_PARAMETERS = {
    "knock_limit": "knock_card",
    "out_bonus": "gin_bonus",
    "undercut_bonus": "undercut_bonus",
}
_MAY_DIFFER = {*_PARAMETERS, "target_score", "max_rounds", "max_turns"}


@functools.lru_cache(maxsize=8)
def peer_game(rules: Rules) -> tuple[Any, Any]:
    """The `gin_rummy` for these rules, and an initial state, which is quicker cloned than made."""
    if not rules.knocking:
        raise RummyError("a bot for OpenSpiel's gin_rummy plays only Gin: give the rules gin")
    for name, value in vars(PRESETS["gin"]).items():
        if name not in _MAY_DIFFER and getattr(rules, name) != value:
            raise RummyError(f"OpenSpiel's gin_rummy cannot be played with a changed {name}")
    parameters = {theirs: getattr(rules, ours) for ours, theirs in _PARAMETERS.items()}
    game = pyspiel.load_game("gin_rummy", parameters)
    return game, game.new_initial_state()


def peer_actions(seen: SeenRound, starter: int, random: Random) -> Iterator[int]:
    """Chance's outcomes and the players' actions. There the starter is always player 0."""
    deal = sample_deal(seen, peer.NUM_PLAYERS, peer.DEFAULT_HAND_SIZE, random)
    for card in (*deal.hands[starter], *deal.hands[1 - starter], seen.upcard):
        yield _NUMBERS[card]
    draws = iter(deal.draws)
    for event in seen.events:
        yield _NUMBERS[event.move if event.move in _NUMBERS else event.cards[0]]
        if event.move == STOCK_DRAW:
            yield _NUMBERS[next(draws)]


def outlasts_peer(seen: SeenRound) -> bool:
    """Whether OpenSpiel would end this round, or might at the next draw, for too many upcards."""
    takes = sum(event.move == TAKE for event in seen.events)
    return bool(takes + 1 >= peer.MAX_NUM_DRAW_UPCARD_ACTIONS)


def shortest_round(view: View, random: Random) -> SeenRound:
    """A history that leads to the view's table: each card of the pile was drawn and discarded."""
    other = 1 - view.seat
    unseen = [card for card in CARD_NAMES if card not in (*view.hand, *view.discard_pile)]
    random.shuffle(unseen)
    taken = tuple(filter(None, [view.taken]))
    upcard, *thrown = (*(unseen.pop() for _ in range(view.buried)), *view.discard_pile, *taken)
    seat = other if len(thrown) % 2 else view.seat
    events: list[Event] = []
    if not thrown and view.turn > 1:  # the pile is one card high again only after a swap
        discard, upcard = upcard, unseen.pop()
        events += Event(other, TAKE, (upcard,)), Event(other, f"discard {discard}", (discard,))
    elif thrown or not taken:
        events += Event(seat, "pass"), Event(1 - seat, "pass")
    for card in thrown:
        events += Event(seat, STOCK_DRAW, (card,)), Event(seat, f"discard {card}", (card,))
        seat = 1 - seat
    if view.phase == "play":
        events.append(Event(view.seat, TAKE if taken else STOCK_DRAW, taken))
    return SeenRound(events, upcard, {view.seat: view.hand}, {})
