"""Replaying a view through the engine, and dealing the cards that its seat has not seen."""

import contextlib
import functools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from rummy_env._support.checks import MAX_SEED, about, checked_seed
from rummy_env.boundary.base_game import BaseGame
from rummy_env.boundary.versions import checked_version
from rummy_env.engine.actions import SHORTEST_RUN
from rummy_env.engine.bits import DECK, bit
from rummy_env.engine.layout import LAYOUT
from rummy_env.engine.state import DRAW, PLAY
from rummy_env.errors import RummyError
from rummy_env.events import RESHUFFLE, Event
from rummy_env.notation.cards import CARD_NAMES, bitboard, card_id, cards_in
from rummy_env.observation import Observation
from rummy_env.positions.format import ViewLike
from rummy_env.positions.knocking import fit_knocker, laying_freely
from rummy_env.positions.offer import declined_before, with_every_pass
from rummy_env.positions.opening import opening, opening_turn, taken_before_history
from rummy_env.positions.position import Position
from rummy_env.positions.scoring import check_earlier_round, check_same, opening_scores
from rummy_env.positions.turns import event_name


def observation_from_view(view: ViewLike, *, version: int | None = None) -> Observation:
    """The observation and action mask that the environment gives the view's seat."""
    return rebuild(view).observe(version)


def rebuild(view: ViewLike) -> "Rebuilt":
    """Check a view. A search deals from one view many times, so recent ones are remembered."""
    if not isinstance(view, Mapping):
        with contextlib.suppress(TypeError):  # one put together from lists has no hash
            return _rebuild_remembered(view)
    return Rebuilt(view)


@functools.lru_cache(maxsize=16)
def _rebuild_remembered(view: ViewLike) -> "Rebuilt":
    return Rebuilt(view)


class Rebuilt:
    """A checked view, and one game that agrees with it.

    Unseen cards fall into groups: those never seen, and those last seen going into each
    reshuffle. The history fixes how many of a group each seat holds, but not which. So the replay
    starts from any deal and swaps cards within a group as they come to light, and shuffling each
    group then gives every deal that the seat cannot rule out, all equally likely.

    Unknown cards buried in the discard pile are among those never seen. The game holds stand-ins
    for them, which the view and the observation leave out.

    A knock in progress rules out more: the knocker's unseen cards must be able to finish it.
    """

    def __init__(self, values: ViewLike) -> None:
        from rummy_env.positions.claims import read_claims  # pydantic is slow to load

        claims = with_every_pass(read_claims(values))
        self.game = BaseGame(claims["rules"], len(claims["hand_sizes"]), seed=0)
        self._groups: list[int] = []
        start, mover = opening(claims)
        self._buried = start.buried
        self._set_up(claims, start, mover)
        self._replay(claims)
        self._fit_knocker(self.game)
        self.view_fields = fields = self.game._view_fields(claims["seat"])
        fields["discard_pile"] = fields["discard_pile"][self._buried :]
        fields["shown"] = claims["shown"] if any(claims.get("shown", ())) else ()
        _check_agreement(claims, fields)

    def observe(self, version: int | None) -> Observation:
        game = self.game.copy()
        game.version = checked_version(version, game.rules)
        seen = game.observe(self.view_fields["seat"])
        seen["observation"][LAYOUT["pile"].slice][self.game._state["pile"][: self._buried]] = 0
        return seen

    def deal(self, seed: int | None) -> BaseGame:
        game = self.game.copy()
        game.seed, game.actions = checked_seed(seed), []
        state, random = game._state, np.random.default_rng(game.seed)
        state["seed"], state["shuffle_seed"] = game.seed, random.integers(MAX_SEED)
        hands = state["hands"].tolist()
        for group in self._groups:
            cards = cards_in(group)
            random.shuffle(cards)
            for seat, hand in enumerate(hands):
                drawn = [cards.pop() for _ in range((hand & group).bit_count())]
                hands[seat] = hand & ~group | sum(map(bit, drawn))
            # With buried cards there has been no reshuffle, so there is just one group.
            state["pile"][: self._buried] = [cards.pop() for _ in range(self._buried)]
            state["stock"][: len(cards)] = cards  # only the newest group has cards to spare
        state["hands"] = hands
        self._fit_knocker(game)
        return game

    def _fit_knocker(self, game: BaseGame) -> None:
        # Between two seats, any card of an older group has to be in the other hand.
        if game.rules.knocking:
            fit_knocker(game._records, self._groups[-1], self._buried)

    def _set_up(self, claims: dict[str, Any], start: Position, mover: int) -> None:
        """Lay out the table as it was when the history begins."""
        state, last = self.game._state, claims.get("last_round")
        taken = bitboard(filter(None, [taken_before_history(claims)]))
        melded, table = bitboard(start.melded), start.table()
        state["sets"], state["run_lows"], state["run_highs"] = table[:3]
        state["runs"] = melded & ~table.sets
        state["taken"] = taken
        state["shown"][mover] = taken & ~melded

        self._groups = [DECK & ~(melded | taken | bitboard([*start.pile, *start.stock]))]
        unseen = cards_in(self._groups[0])
        for seat, size in enumerate(start.hand_sizes):
            shown = int(state["shown"][seat])
            state["hands"][seat] = shown | sum(bit(unseen.pop()) for _ in range(size - bool(shown)))
        pile = [unseen.pop() for _ in range(start.buried)] + [*map(card_id, start.pile)]
        state["pile_size"] = len(pile)
        state["pile"][: len(pile)] = pile
        stock = unseen + [card_id(card) for card in reversed(start.stock)]
        state["stock_size"], state["reshuffled"] = len(stock), bitboard(start.stock)
        state["stock"][: len(stock)] = stock

        with about("scores"):
            state["scores"][: len(start.hand_sizes)] = opening_scores(claims, start, mover)
        state["turn"] = turn = opening_turn(claims, start.earliest_turn(mover, bool(taken)))
        for seat in range(len(start.hand_sizes)):
            # Where the history does not tell, what a seat has laid down began with an earlier meld.
            # Only a knock is sure to be this turn's.
            state["has_melded"][seat] = start.laid_down(seat, mover) >= SHORTEST_RUN
            if start.laid_down(seat, mover):
                state["first_laid"][seat] = turn if start.rules.knocking else 1
        state["phase"] = PLAY if start.surplus else DRAW
        state["starter"] = (mover - turn + 1) % len(start.hand_sizes)
        if start.rules.first_offer and turn == 1 and not start.surplus:
            self._decline_before(claims["history"])
        state["to_move"] = self.game.to_move = mover
        state["round"] = _round(claims)
        self.game.rounds = [last] if last and claims["phase"] != "over" else []

    def _decline_before(self, history: tuple[Event, ...]) -> None:
        """Make sure that the engine takes a first `draw stock` for a draw, and not for a pass."""
        state = self.game._state
        if (starter := declined_before(history)) is not None:
            state["starter"], state["passed"][starter, state["pile"][0]] = starter, 1

    def _replay(self, claims: dict[str, Any]) -> None:
        game, history, over = self.game, claims["history"], claims["phase"] == "over"
        final_hands = claims["last_round"].hands if over else ()
        forfeited = over and claims["last_round"].ending == "forfeit"
        for index, event in enumerate(history):
            with about(event_name(index, event)):
                ends_the_game = over and not forfeited and index == len(history) - 1
                if ends_the_game:
                    self._reveal_hands(final_hands)  # the last move scores them
                lays_down = event.kind in ("meld", "layoff") and not ends_the_game
                with laying_freely(game._state) if lays_down else contextlib.nullcontext():
                    self._play(index, event)
        if len(game.history) > len(history):
            raise RummyError("history: the reshuffle after its last discard is missing")
        if forfeited and not game.is_over:
            self._reveal_hands(final_hands)
            game.forfeit()
        if game.is_over != over:
            raise RummyError(
                f"phase is {claims['phase']!r}, but the history leads to {game.phase!r}"
            )
        with about("hand"):
            self._reveal(claims["seat"], claims["hand"])
        for seat, cards in enumerate(claims.get("shown", ())):
            with about("shown"):
                self._reveal(seat, cards)
            game._state["shown"][seat] |= bitboard(cards)

    def _play(self, index: int, event: Event) -> None:
        game = self.game
        if event.seat is None:
            self._groups += [bitboard(event.cards)] * (event.move == RESHUFFLE)
        elif len(game._events()) > index:
            raise RummyError("the stock was empty, so a reshuffle comes first")
        elif game.to_move is None:
            raise RummyError("the game was already over")
        elif event.seat != game.to_move:
            raise RummyError(f"seat {game.to_move} was to move, not seat {event.seat}")
        else:
            if event.kind != "draw":
                self._reveal(game.to_move, event.cards)
            game.step(event.move)
            if not game._events():
                raise RummyError("it ends the round, and a view holds only this round's events")
        if len(game._events()) <= index:
            raise RummyError("the stock was not empty at the start of a turn")
        seen = game._events()[index]
        if seen.passed and game._state["pile_size"] <= self._buried:
            game._state["passed"][seen.seat, card_id(seen.passed)] = 0  # only a stand-in
            seen = game._events()[index] = Event(seen.seat, seen.move)
        if event not in (seen, Event(seen.seat, seen.move, seen.cards)):
            raise RummyError(f"the table gives {seen} instead")

    def _reveal_hands(self, hands: Iterable[Iterable[str]]) -> None:
        for seat, hand in enumerate(hands):
            self._reveal(seat, hand)

    def _reveal(self, seat: int, names: Iterable[str]) -> None:
        """Make the seat hold these cards, which are unseen no longer."""
        state = self.game._state
        hands = state["hands"]
        for card in map(card_id, names):
            wanted = bit(card)
            group = next((group for group in self._groups if group & wanted), 0)
            if not hands[seat] & wanted:
                stand_ins = cards_in(int(hands[seat]) & group)
                if not stand_ins:
                    cause = "its draws cannot have brought it" if group else "it was seen elsewhere"
                    raise RummyError(f"seat {seat} cannot hold {CARD_NAMES[card]}: {cause}")
                swap = wanted | bit(stand_ins[0])
                hands[hands & swap != 0] ^= swap
                for cards in (state["stock"], state["pile"][: self._buried]):
                    cards[cards == card] = stand_ins[0]
            self._groups = [group & ~wanted for group in self._groups]


def _round(claims: dict[str, Any]) -> int:
    rules, last, over = claims["rules"], claims.get("last_round"), claims["phase"] == "over"
    if last is None:
        return int(claims.get("round", 1))
    number: int = last.round + (not over)
    with about("last_round"):
        if not over:
            check_earlier_round(last, rules)
        if number > (rules.max_rounds if rules.target_score else 1):
            raise RummyError(f"these rules have no round {number}")
    return number


def _check_agreement(claims: dict[str, Any], facts: dict[str, Any]) -> None:
    for name, claim in claims.items():
        if name in ("history", "shown", "buried"):
            continue  # the replay has held the game to these
        fact = facts[name]
        if name == "discard_pile":
            fact = fact[len(fact) - len(claim) :]  # the history may have named buried cards
        if name == "melds":
            claim, fact = sorted(claim), sorted(fact)
        if name == "legal_moves" and claim != fact:
            move = min(set(claim) ^ set(fact), default="a move given twice")
            raise RummyError(f"legal_moves is wrong about {move!r}: it may be left out")
        check_same(name, claim, fact, "the rest of the view gives")
