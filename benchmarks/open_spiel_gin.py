"""Play the same deals of Gin here and in OpenSpiel, move by move, and stop at a disagreement.

Needs `open_spiel`, which is in the `peers` extra. The players judge their hands with OpenSpiel's
functions, and the defender's best line is searched for among OpenSpiel's legal actions, so none of
the expected values comes from our engine. docs/rules.md lists the differences that are allowed for.
"""

import argparse
import enum
import random
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pyspiel
from pyspiel import gin_rummy as peer
from timing import Figure, report

from rummy_env import CARD_NAMES, MOVES, Game, IllegalMoveError, Rules, RummyError, best_melds

PEER_GAME = pyspiel.load_game("gin_rummy")
UTILS = peer.GinRummyUtils(peer.DEFAULT_NUM_RANKS, peer.DEFAULT_NUM_SUITS, peer.DEFAULT_HAND_SIZE)
NAMES = [UTILS.card_string(card).upper() for card in range(peer.DEFAULT_NUM_CARDS)]
MELD_CARDS = {
    peer.MELD_ACTION_BASE + number: [NAMES[card] for card in meld]
    for number, meld in UTILS.int_to_meld.items()
}
MELD_ACTIONS = {frozenset(cards): action for action, cards in MELD_CARDS.items()}
LONGEST_MELD = max(map(len, MELD_ACTIONS))
DRAWS = {
    peer.DRAW_STOCK_ACTION: "draw stock",
    peer.DRAW_UPCARD_ACTION: "draw discard",
    peer.PASS_ACTION: "pass",
}

# Each seat of each deal draws one of each, a mixture that reaches every ending often.
KNOCKS_WITH = 10, 10, 10, 5, 0, 0, -1
CARELESSNESS = 0, 0, 0.1, 1


class Agreed(enum.StrEnum):
    """What both games played alike. A run that misses one has not checked it, and fails."""

    DEALS = "Deals"
    DEADWOOD = "Hands counted"
    TURNS = "Turns checked for a knock"
    COULD_KNOCK = "Turns that allowed one"
    KNOCK = "Knocks that scored"
    GIN = "Gins"
    UNDERCUT = "Undercuts"
    LAYOFF = "Knocks with a lay-off"
    WALL = "Rounds void at the wall"


class Differed(enum.StrEnum):
    """Where OpenSpiel's game is known to be another."""

    TIE = "A tie, which is no undercut there"
    REDISCARD = "A knock there only by discarding the card just taken"
    WALL_KNOCK = "A knock offered there at the wall"
    UPCARDS = "A round ended there by its 50th upcard"
    MISSED_KNOCK = "A knock within the limit that is not offered there"


class DisagreementError(Exception):
    pass


class Player(NamedTuple):
    knocks_with: int  # at most this deadwood; below zero is never
    carelessness: float  # the share of its draws and discards that are random


def agree(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise DisagreementError(f"{what}: ours {ours}, OpenSpiel's {theirs}")


def named(cards: Iterable[int]) -> list[str]:
    return sorted(NAMES[card] for card in cards)


def deadwood_without(hand: list[int], discard: int) -> int:
    return UTILS.min_deadwood([card for card in hand if card != discard])


def best_defence(state: Any) -> Any:
    """The end of the defender's best line, out of all that OpenSpiel allows."""
    defender, endings, seen, waiting = state.current_player(), [], set(), [state]
    while waiting:
        state = waiting.pop()
        position = frozenset(state.hands()[defender]), state.finished_layoffs()
        if state.is_terminal():
            endings.append(state)
        elif position not in seen:
            seen.add(position)
            waiting += map(state.child, state.legal_actions())
    return max(endings, key=lambda ending: (ending.returns()[defender], -len(ending.layoffs())))


def peer_melds(meld: Sequence[str]) -> list[int]:
    """OpenSpiel lays a long run down in parts."""
    if len(meld) > LONGEST_MELD:
        return peer_melds(meld[:3]) + peer_melds(meld[3:])
    return [MELD_ACTIONS[frozenset(meld)]]


class SharedDeal:
    """One round, played in both games at once."""

    def __init__(self, rules: Rules, seed: int, counts: Counter[str]) -> None:
        self.chance, self.counts = random.Random(seed), counts
        self.players = [
            Player(self.chance.choice(KNOCKS_WITH), self.chance.choice(CARELESSNESS))
            for _ in range(peer.NUM_PLAYERS)
        ]
        deck = self.chance.sample(CARD_NAMES, len(CARD_NAMES))
        self.ours = Game(rules.replace(target_score=0), seed=seed, deck=deck, first_player=0)
        self.theirs, self.deck = PEER_GAME.new_initial_state(), map(NAMES.index, deck)
        self.taken: int | None = None
        self.upcards = 0  # taken since the first offer
        self._deal()

    def play(self) -> None:
        self.counts[Agreed.DEALS] += 1
        for seat in range(peer.NUM_PLAYERS):
            self._check_deadwood(seat)
        while not self.theirs.is_terminal():
            phase, seat = self.theirs.current_phase(), self.theirs.current_player()
            agree("the seat to move", self.ours.to_move, None if phase == peer.WALL else seat)
            agree("the hands", [*map(sorted, self.ours.hands)], [*map(named, self.theirs.hands())])
            if phase == peer.WALL:
                self._stop_at_the_wall()
            elif phase == peer.DISCARD:
                self._end_turn(seat)
            else:
                self._draw(seat)

    def _deal(self) -> None:
        while self.theirs.is_chance_node():
            self.theirs.apply_action(next(self.deck))

    def _apply(self, action: int) -> None:
        """OpenSpiel does not check every action itself."""
        if action not in self.theirs.legal_actions():
            raise DisagreementError(f"OpenSpiel refuses {self.theirs.action_to_string(action)}")
        self.theirs.apply_action(action)

    def _check_deadwood(self, seat: int) -> None:
        ours = best_melds(self.ours.hands[seat], self.ours.rules).deadwood
        agree(f"seat {seat}'s deadwood", ours, self.theirs.deadwood()[seat])
        self.counts[Agreed.DEADWOOD] += 1

    def _is_careless(self, seat: int) -> bool:
        return self.chance.random() < self.players[seat].carelessness

    def _draw(self, seat: int) -> None:
        legal, upcard = self.theirs.legal_actions(), self.theirs.upcard()
        is_offered = self.theirs.current_phase() == peer.FIRST_UPCARD and (
            self.ours.view(seat).is_offered
        )
        ours = [
            "pass" if is_offered and move == "draw stock" else move
            for move in self.ours.legal_moves()
        ]
        agree("the draws", sorted(ours), sorted(DRAWS[action] for action in legal))

        in_melds = UTILS.best_meld_group([*self.theirs.hands()[seat], upcard])
        action = legal[0] if any(upcard in meld for meld in in_melds) else legal[-1]
        if self._is_careless(seat):
            action = self.chance.choice(legal)
        self.taken = upcard if action == peer.DRAW_UPCARD_ACTION else None
        self.upcards += self.taken is not None and not is_offered
        self.ours.step(DRAWS[action])
        self._apply(action)
        self._deal()
        if self.theirs.is_terminal():
            agree("the upcards that end a round", self.upcards, peer.MAX_NUM_DRAW_UPCARD_ACTIONS)
            self.counts[Differed.UPCARDS] += 1

    def _end_turn(self, seat: int) -> None:
        hand, legal = self.theirs.hands()[seat], self.theirs.legal_actions()
        discards = [action for action in legal if action not in (peer.KNOCK_ACTION, self.taken)]
        moves = [MOVES[action] for action in self.ours.legal_actions()]
        ours = sorted(move.cards[0] for move in moves if move.verb == "discard")
        agree("the discards", ours, named(discards))

        knocks = self._checked_knocks(seat, any(move.verb == "meld" for move in moves))
        discard = min(discards, key=lambda card: deadwood_without(hand, card))
        if knocks and deadwood_without(hand, discard) <= self.players[seat].knocks_with:
            self._knock(seat, discard, knocks)
            return
        if self._is_careless(seat):
            discard = self.chance.choice(discards)
        self.ours.step(f"discard {NAMES[discard]}")
        self._apply(discard)
        self._check_deadwood(seat)

    def _checked_knocks(self, seat: int, we_may_meld: bool) -> list[int]:
        """Compare the mover's knocks, and return discards that both games let it knock with."""
        hand = self.theirs.hands()[seat]
        is_offered = peer.KNOCK_ACTION in self.theirs.legal_actions()
        if is_offered:
            discards = self.theirs.child(peer.KNOCK_ACTION).legal_actions()
        else:
            # OpenSpiel picks the best melds of all eleven cards and only then the discard, and so
            # can miss a knock that its own count of ten cards allows.
            discards = UTILS.legal_discards(hand, self.theirs.knock_card())
        theirs = {NAMES[card]: deadwood_without(hand, card) for card in discards}
        if self.taken in discards and theirs[NAMES[self.taken]]:  # a last card may go here too
            del theirs[NAMES[self.taken]]
            self.counts[Differed.REDISCARD] += is_offered and not theirs
        agree("whether the mover may knock", we_may_meld, bool(theirs))
        self.counts[Agreed.TURNS] += 1
        if not theirs:
            return []
        ours = {call.split()[1]: left for call, left in self.ours.view(seat).knocks.items()}
        agree("the deadwood of each knock", ours, theirs)
        self.counts[Agreed.COULD_KNOCK if is_offered else Differed.MISSED_KNOCK] += 1
        return [card for card in discards if is_offered and card != self.taken]

    def _knock(self, seat: int, best: int, discards: list[int]) -> None:
        """The best knock, or any of ours, or any of theirs. The other game has to allow it."""
        self._apply(peer.KNOCK_ACTION)
        way = self.chance.choice(["best", "ours", "theirs"])
        if way == "theirs":
            self._lay_down_there_first(seat, self.chance.choice(discards))
        else:
            self._lay_down_here_first(best if way == "best" else None)
        self.theirs = best_defence(self.theirs)
        self._check_score(seat)

    def _lay_down_there_first(self, seat: int, discard: int) -> None:
        self._apply(discard)
        while self.theirs.current_player() == seat:
            action = self.chance.choice(self.theirs.legal_actions())
            self._apply(action)
            if action != peer.PASS_ACTION:
                self.ours.step(f"meld {' '.join(MELD_CARDS[action])}")
        self.ours.step(f"discard {NAMES[discard]}")

    def _lay_down_here_first(self, discard: int | None) -> None:
        if discard is None:
            self.ours.step(self.ours.legal_actions()[-1])  # melds have the highest numbers
            while not self.ours.is_over:
                self.ours.step(self.chance.choice(self.ours.legal_actions()))
        else:
            self.ours.step(f"knock {NAMES[discard]}")
        self._apply(NAMES.index(MOVES[self.ours.actions[-1]].cards[0]))
        for meld in self.ours.rounds[0].melds:
            for action in peer_melds(meld):
                self._apply(action)
        self._apply(peer.PASS_ACTION)

    def _check_score(self, knocker: int) -> None:
        agree("whether the knock ends the round", self.ours.is_over, True)
        (result,), defender = self.ours.rounds, 1 - knocker
        deadwood, gain = self.theirs.deadwood(), int(self.theirs.returns()[knocker])
        agree("the deadwood after the knock", list(result.hand_values), deadwood)
        if gain == 0:
            gain, outcome = -peer.DEFAULT_UNDERCUT_BONUS, Differed.TIE
        elif gain < 0:
            outcome = Agreed.UNDERCUT
        else:
            outcome = Agreed.KNOCK if deadwood[knocker] else Agreed.GIN
        points = result.points[knocker], result.points[defender]
        agree("the knocker's and the defender's points", points, (max(gain, 0), max(-gain, 0)))
        agree("the winner", self.ours.winner, knocker if gain > 0 else defender)
        self.counts[outcome] += 1
        self.counts[Agreed.LAYOFF] += bool(self.theirs.layoffs())

    def _stop_at_the_wall(self) -> None:
        self.counts[Differed.WALL_KNOCK] += peer.KNOCK_ACTION in self.theirs.legal_actions()
        self._apply(peer.PASS_ACTION)
        (result,) = self.ours.rounds
        agree("the deadwood at the wall", list(result.hand_values), self.theirs.deadwood())
        agree("the points at the wall", list(result.points), self.theirs.returns())
        self.counts[Agreed.WALL] += 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=10_000, help="how many to play")
    parser.add_argument("--seed", type=int, default=0, help="the first deal's; the rest count up")
    parser.add_argument("--rules", default="gin", help="our side's: a changed rule must fail")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    for seed in range(options.seed, options.seed + options.deals):
        try:
            deal = SharedDeal(Rules.load(options.rules), seed, counts)
        except RummyError as error:
            parser.error(str(error))
        try:
            deal.play()
        except (DisagreementError, IllegalMoveError) as error:
            sys.exit(f"{deal.theirs}\nThe games disagree in the deal of seed {seed}: {error}")
    reached = report("Agreed", [Figure(kind, counts[kind], least=1) for kind in Agreed])
    report("Known differences", [Figure(kind, counts[kind]) for kind in Differed])
    sys.exit(not reached)


if __name__ == "__main__":
    main()
