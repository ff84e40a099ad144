"""One game, with checked moves. `positions` replays views on it, and `Game` adds those views."""

import dataclasses
import functools
import itertools
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from rummy_env._support.arrays import Array
from rummy_env._support.checks import checked_seed, whole_number
from rummy_env._support.pickling import Picklable
from rummy_env.boundary import states
from rummy_env.boundary.calls import called_actions
from rummy_env.boundary.refusals import refusal
from rummy_env.boundary.saved_states import upgraded
from rummy_env.boundary.versions import checked_version
from rummy_env.engine import single
from rummy_env.engine.actions import DRAW_STOCK, NUM_ACTIONS, is_draw, is_meld
from rummy_env.engine.bits import CARD_BITS, CARDS
from rummy_env.engine.layout import OBSERVATION_SIZES
from rummy_env.engine.scoring import move_points
from rummy_env.engine.state import NOBODY, OVER, State
from rummy_env.errors import IllegalMoveError
from rummy_env.events import PHASES, RESHUFFLE, TURN_OVER, Event, RoundResult
from rummy_env.notation.cards import CARD_NAMES, names_in, parse_deck
from rummy_env.notation.knocks import PASS, read_call
from rummy_env.notation.moves import ACTION_NAMES, MOVES, action_id, action_number, check_named
from rummy_env.observation import Observation
from rummy_env.rules import Rules, RulesLike, checked_players

_empty, _INT8 = np.empty, np.dtype(np.int8)  # looked up once, since every move makes two arrays


class Shuffles(NamedTuple):
    """What was chosen and not left to the seed. Copies of a game share it, so it never changes."""

    deals: Mapping[int, tuple[tuple[int, ...], int]]
    """By round: the deck, which may be empty, and the first player, who may be NOBODY."""
    restocks: Mapping[tuple[int, int], tuple[int, ...]]
    """By round and turn: the reshuffled stock, from its top."""


class BaseGame(Picklable):
    _PICKLE_FORMAT = 2
    version = 0  # for pickles from before there were two

    def __init__(
        self,
        rules: RulesLike = "basic",
        num_players: int = 2,
        seed: int | None = None,
        *,
        deck: Iterable[str] | None = None,
        first_player: int | None = None,
        version: int | None = None,
    ) -> None:
        self.rules = Rules.load(rules)
        self.version = checked_version(version, self.rules)
        """The environment version whose observations it gives."""
        self.num_players = checked_players(num_players, self.rules)
        self.seed = checked_seed(seed)
        cards = np.array([] if deck is None else parse_deck(deck), np.int8)
        starter = NOBODY if first_player is None else self._seat(first_player, "first_player")

        self.actions: list[int] = []
        """Every move so far. With the arguments above they replay the game exactly."""
        self.rounds: list[RoundResult] = []
        """The result of each finished round."""
        self._shuffles = Shuffles({1: (tuple(cards.tolist()), starter)}, {})
        self._names: tuple[str, ...] | None = None  # those of the record that it came from
        self._records = states.new_states(1, self.rules, self.num_players)
        # Moves wait as (seat, action, a draw's top discard), and become events if someone looks.
        self._unread: list[tuple[int, int, int]] = []
        self._history: list[Event] = []
        single.begin(self._records, self.seed, cards, starter)
        if self.rules.target_score:  # compiled now, or a Ctrl-C then would leave a move half played
            single.next_round(states.repeated(self._records, 1))
        self.to_move: int | None = int(self._state["to_move"])
        """The seat to move, or None once the game is over."""

    def step(self, move: int | str) -> None:
        """Play a move. One that is refused changes nothing.

        Args:
            move: An action's number, or its notation. Where the rules have them, it may also be
                `pass`, or a whole knock such as `knock 5C` or `gin 5C`, which is several actions.
        """
        for action in self.actions_for(move):
            self._play(action)

    def actions_for(self, move: int | str) -> list[int]:
        """The actions that `step` would play for this move: one, unless it is a whole knock."""
        if not isinstance(move, str):
            return [action_number(move)]
        call = read_call(move)
        return [self._action_id(move)] if call is None else called_actions(self._state, call)

    def forfeit(self) -> None:
        """End the game, with no winner, because the mover gives up."""
        if self.is_over:
            raise IllegalMoveError("cannot forfeit: the game is over")
        single.give_up(self._records)
        self._close_round()

    def observe(self, seat: int) -> Observation:
        """The seat's observation and action mask, as new arrays."""
        if type(seat) is not int or not 0 <= seat < self.num_players:
            seat = self._seat(seat)
        observation = _empty(OBSERVATION_SIZES[self.version], _INT8)
        mask = _empty(NUM_ACTIONS, _INT8)
        single.observe.call(self._records, seat, observation, mask)
        return {"observation": observation, "action_mask": mask}

    def legal_actions(self) -> list[int]:
        """The mover's legal moves, by number."""
        if self.to_move is None:
            return []
        actions: list[int] = self.observe(self.to_move)["action_mask"].nonzero()[0].tolist()
        return actions

    def legal_moves(self) -> list[str]:
        """The mover's legal moves, in notation."""
        return [ACTION_NAMES[action] for action in self.legal_actions()]

    def state(self) -> Array:
        """Everything, for central critics: seat 0's observation, all hands, depths in the stock."""
        state = self._state
        hands = (state["hands"][:, None] & CARD_BITS != 0).astype(np.int8)
        depths = np.zeros(CARDS, np.int8)
        depths[state["stock"][: state["stock_size"]]] = np.arange(state["stock_size"], 0, -1)
        return np.concatenate([self.observe(0)["observation"], hands.ravel(), depths])

    def copy(self) -> Self:
        """An independent game in the same position, with the same cards to come."""
        twin = object.__new__(type(self))
        for name, value in vars(self).items():
            setattr(twin, name, value.copy() if isinstance(value, list | np.ndarray) else value)
        return twin

    __copy__ = copy

    @property
    def is_over(self) -> bool:
        """Whether the game has ended, with or without a winner."""
        return self.to_move is None

    @property
    def phase(self) -> str:
        """`draw`, `play` or `over`."""
        return PHASES[int(self._state["phase"])]

    @property
    def truncated(self) -> bool:
        """Whether `max_turns` or `max_rounds` cut the game short."""
        return bool(self._state["truncated"])

    @property
    def winner(self) -> int | None:
        """The seat that won the game. None until then, or if nobody did."""
        winner = int(self._state["winner"])
        return None if winner == NOBODY else winner

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's total."""
        return states.by_seat(self._state, "scores")

    @property
    def hands(self) -> tuple[tuple[str, ...], ...]:
        """Every seat's cards, hidden ones too."""
        return states.hands_of(self._state)

    @property
    def history(self) -> tuple[Event, ...]:
        """This round's public events."""
        return tuple(self._events())

    def __repr__(self) -> str:
        status = "over" if self.is_over else f"seat {self.to_move} to {self.phase}"
        return f"<Game {self.rules.name}, round {self._state['round']}, {status}, {self.scores}>"

    @property
    def _state(self) -> State:
        return self._records[0]

    def _unpickled(self, version: int) -> None:
        self._records = upgraded(self._records, 1)
        if "_shuffles" not in vars(self):  # a chosen deck was not kept, so `save` checks
            first = int(self._state["starter"] - self._state["round"] + 1) % self.num_players
            self._shuffles, self._names = Shuffles({1: ((), first)}, {}), None
        if version == 1:  # the engine did not yet record what a round's points were for
            del vars(self)["_melds"]
            for event in self._events():
                if event.seat is not None:
                    action = action_id(event.move)
                    kind = "meld_scores" if is_meld(action) else "layoff_scores"
                    for field in (kind, "round_scores"):
                        self._state[field][event.seat] += move_points(self.rules, action)

    def _play(self, action: int) -> bool:
        """Returns whether the move may have changed a score or ended the round."""
        outcome, top, to_move = single.step.call(self._records, action)
        if outcome == single.REFUSED or self.to_move is None:
            raise refusal(self._state, action)
        self.actions.append(action)
        self._unread.append((self.to_move, action, top))
        self.to_move = to_move
        if outcome == single.PLAYED:
            return False
        if outcome != single.LAID_DOWN:
            self._follow_up(outcome)
        return True

    def _follow_up(self, outcome: int) -> None:
        """Record what a move brought about besides itself."""
        state, events = self._state, self._events()
        if outcome == single.ROUND_ENDED:
            self._close_round()
        elif outcome == single.DECLINED:
            events[-1] = dataclasses.replace(events[-1], move=PASS)
        elif outcome == single.DREW_KNOWN_CARD:
            drawn = CARD_NAMES[state["stock"][state["stock_size"]]]
            events[-1] = dataclasses.replace(events[-1], cards=(drawn,))
        elif stock := states.known_stock_of(state):
            events.append(Event(None, TURN_OVER, stock))
        else:
            self._restock_as_chosen()
            events.append(Event(None, RESHUFFLE, names_in(int(state["reshuffled"]))))

    def _action_id(self, text: str) -> int:
        """The move's number, once any card or meld that it names is seen to be on the table."""
        action = action_id(text)
        if text != ACTION_NAMES[action] and action in self.legal_actions():
            check_named(text, states.pile_of(self._state), states.melds_of(self._state))
        return action

    def _seat(self, seat: object, name: str = "seat") -> int:
        return whole_number(name, seat, 0, self.num_players - 1)

    def _view_fields(self, seat: int) -> dict[str, Any]:
        seat, state, history = self._seat(seat), self._state, self.history
        hands = states.by_seat(state, "hands")
        return {
            "rules": self.rules,
            "seat": seat,
            "to_move": self.to_move,
            "phase": self.phase,
            "round": int(state["round"]),
            "turn": int(state["turn"]),
            "hand": names_in(hands[seat]),
            "taken": next(iter(names_in(int(state["taken"]))), None),
            "legal_moves": tuple(self.legal_moves()) if seat == self.to_move else (),
            "hand_sizes": tuple(hand.bit_count() for hand in hands),
            "scores": self.scores,
            "melds": states.melds_of(state, history),
            "discard_pile": states.pile_of(state),
            "stock_size": int(state["stock_size"]),
            "history": history,
            "winner": self.winner,
            "last_round": self.rounds[-1] if self.rounds else None,
            "stock": states.known_stock_of(state),
        }

    def _events(self) -> list[Event]:
        self._history += itertools.starmap(_event, self._unread)
        self._unread.clear()
        return self._history

    def _close_round(self) -> None:
        self.rounds.append(states.round_result(self._state, self._events()))
        if self._state["phase"] == OVER:
            self.to_move = None
        else:
            single.next_round(self._records)
            self._history = []
            self._deal_as_chosen()

    def _deal_as_chosen(self) -> None:
        if chosen := self._shuffles.deals.get(int(self._state["round"])):
            single.redeal(self._records, np.array(chosen[0], np.int8), chosen[1])
        self.to_move = int(self._state["to_move"])

    def _restock_as_chosen(self) -> None:
        state = self._state
        chosen = self._shuffles.restocks.get((int(state["round"]), int(state["turn"])), ())
        if not chosen:
            return
        stock = state["stock"][: state["stock_size"]]
        if sorted(chosen) == sorted(stock.tolist()):  # other moves may have made another pile
            stock[::-1] = chosen


@functools.cache  # events never change, and making one takes longer than playing its move
def _event(seat: int, action: int, top: int) -> Event:
    if action == DRAW_STOCK:
        return Event(seat, ACTION_NAMES[action], passed=CARD_NAMES[top])
    cards = (CARD_NAMES[top],) if is_draw(action) else MOVES[action].cards
    return Event(seat, ACTION_NAMES[action], cards)
