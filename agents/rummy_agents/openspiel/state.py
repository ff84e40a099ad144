"""`python_rummy`'s state, and how it is observed."""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np
import pyspiel

from rummy_agents.openspiel.chance_game import FIRST_STARTER, ChanceGame, Opening
from rummy_agents.openspiel.histories import STOCK_DRAW, SeenRound, first_upcard, sample_deal
from rummy_env import (
    CARD_NAMES,
    OBSERVATION_SIZES,
    Game,
    RummyError,
    View,
    card_id,
    render_text,
    split_observation,
)
from rummy_env._support.checks import whole_number
from rummy_env.boundary.states import pile_of
from rummy_env.boundary.versions import checked_version
from rummy_env.engine.actions import DRAW_STOCK
from rummy_env.engine.bits import CARDS
from rummy_env.engine.rewards import share_of_others
from rummy_env.events import TURN_OVER

_DEALING = "Dealing"
_SEEDS = 2**53  # as many as a sampler's floats can tell apart


class RummyState(pyspiel.State):  # type: ignore[misc]
    """A position of `python_rummy`. Players' actions are the environment's."""

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self._play = ChanceGame(game.opening)

    def current_player(self) -> int:
        if self._play.is_chance:
            return int(pyspiel.PlayerId.CHANCE)
        mover = self._play.game.to_move
        return int(pyspiel.PlayerId.TERMINAL) if mover is None else mover

    def is_terminal(self) -> bool:
        return not self._play.is_chance and self._play.game.is_over

    def chance_outcomes(self) -> list[tuple[int, float]]:
        outcomes = self._play.outcomes()
        return [(outcome, 1 / len(outcomes)) for outcome in outcomes]

    def returns(self) -> list[float]:
        """The environment's reward for a win."""
        players = self._play.opening.num_players
        winner = self._play.game.winner if self.is_terminal() else None
        if winner is None:
            return [0.0] * players
        loss = share_of_others(1.0, players)
        return [1.0 if seat == winner else loss for seat in range(players)]

    def view(self, player: int) -> View:
        """All that the player knows of this round, as our own bots and renderers take it."""
        if self._play.is_dealing:
            raise RummyError("there is no view until the cards are dealt")
        return self._play.game.view(player)

    def resample_from_infostate(self, player_id: int, probability_sampler: Any) -> "RummyState":
        """A state that the player cannot tell from this one, each as likely as another.

        It is played anew, so its `history()` holds none of this round's hidden cards either.
        Earlier rounds, whose hands were all shown, stay as they were.

        Args:
            player_id: The seat whose knowledge is kept.
            probability_sampler: Gives a number from 0 to 1 at each call.
        """
        play, history = self._play, self.history()
        seat = whole_number("player_id", player_id, 0, play.opening.num_players - 1)
        random = Random(int(probability_sampler() * _SEEDS))
        actions = history[: len(history) - play.steps_in_round]
        if play.is_dealing:
            actions += random.sample(range(CARDS), len(play.dealt))
        else:
            actions += round_actions(self._seen_by(seat, random), play.opening, random)
            actions += [DRAW_STOCK] * play.is_drawing
        state: RummyState = self.get_game().new_initial_state()
        for action in actions:
            state.apply_action(action)
        return state

    def __str__(self) -> str:
        play = self._play
        if play.is_dealing:
            return " ".join([_DEALING, *(CARD_NAMES[card] for card in play.dealt)])
        table = render_text(self.view(0), hands=play.game.hands)
        return table + "\nDrawing from the stock" * play.is_drawing

    def _legal_actions(self, player: int) -> list[int]:
        return self._play.game.legal_actions()

    def _apply_action(self, action: int) -> None:
        self._play.apply(action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player != pyspiel.PlayerId.CHANCE:
            return self._play.move_name(action)
        if action >= FIRST_STARTER:
            return f"seat {action - FIRST_STARTER} starts"
        return f"deal {CARD_NAMES[action]}"

    def _seen_by(self, seat: int, random: Random) -> SeenRound:
        game, events = self._play.game, self._play.game.history
        drawers = [event.seat for event in events if event.move == STOCK_DRAW]
        draws = {
            n: CARD_NAMES[card] for n, card in enumerate(self._play.draws) if drawers[n] == seat
        }
        hands = {seat: game.hands[seat]}
        if game.is_over:
            hands = dict(enumerate(game.hands))
        elif game.rules.knocking and game.to_move != seat and self.view(seat).melds:
            # A knock has begun, and only some hands could finish it.
            hands = dict(enumerate(Game.from_view(self.view(seat), random.getrandbits(63)).hands))
        return SeenRound(events, first_upcard(events, pile_of(game._state)), hands, draws)


def round_actions(seen: SeenRound, opening: Opening, random: Random) -> Iterator[int]:
    """Chance's outcomes and the players' actions in a round that agrees with what was seen."""
    deal = sample_deal(seen, opening.num_players, opening.hand_size, random)
    yield from (card_id(card) for hand in (*deal.hands, [seen.upcard]) for card in hand)
    draws, stock_is_known = iter(deal.draws), False
    for event in seen.events:
        stock_is_known |= event.move == TURN_OVER
        if event.action is not None:
            yield event.action
        if event.move == STOCK_DRAW and not stock_is_known:
            yield card_id(next(draws))


class Observer:
    """A seat's observation: the environment's numbers, and the table as text."""

    def __init__(self, opening: Opening) -> None:
        size = OBSERVATION_SIZES[checked_version(None, opening.rules)]
        self.tensor = np.zeros(size, np.float32)
        self.dict = split_observation(self.tensor)

    def set_from(self, state: RummyState, player: int) -> None:
        play = state._play
        self.tensor[:] = 0 if play.is_dealing else play.game.observe(player)["observation"]

    def string_from(self, state: RummyState, player: int) -> str:
        return _DEALING if state._play.is_dealing else render_text(state.view(player))


class InformationStateObserver:
    """All that a seat has seen. It has no tensor, which would need room for the longest game."""

    def __init__(self) -> None:
        self.tensor = None
        self.dict: dict[str, Any] = {}

    def set_from(self, state: RummyState, player: int) -> None:
        pass

    def string_from(self, state: RummyState, player: int) -> str:
        return state._play.knowledge(player)
