"""One game, as programs meet it."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Self

from rummy_env._support.arrays import Array
from rummy_env.boundary.base_game import BaseGame
from rummy_env.errors import RummyError
from rummy_env.observation import Observation
from rummy_env.positions.observed import deals_from
from rummy_env.positions.offer import passes_so_far
from rummy_env.positions.rebuild import rebuild
from rummy_env.positions.shown import shown_before
from rummy_env.transcripts.reading import read_transcript
from rummy_env.transcripts.transcript import Transcript
from rummy_env.transcripts.writing import save_transcript
from rummy_env.view import View


class Game(BaseGame):
    """A round, or a whole match where the rules set a target.

    It holds every hidden card: hand a player its `view` or `observe`, never the game.
    `deck` lists the first round's cards: each seat's whole hand in turn, the turned-up card,
    then the stock from its top.
    """

    @classmethod
    def from_view(cls, view: View | Mapping[str, Any], seed: int | None = None) -> Self:
        """A game that agrees with all that the view's seat knows, its hidden cards dealt anew.

        Unknown cards buried in the discard pile are dealt anew too, and lie face up in the game.
        """
        game = object.__new__(cls)
        vars(game).update(vars(rebuild(view).deal(seed)))
        return game

    @classmethod
    def from_observation(cls, observation: Observation | Array, seed: int | None = None) -> Self:
        """A game that agrees with an observation, its hidden cards dealt anew.

        The game has no history, but for the passes of a first offer that is still going on. So its
        views keep the cards that each seat is known to hold, in `shown`, but only its observations
        keep what was discarded, passed over and reshuffled.

        Args:
            observation: One seat's observation, or just its `observation` array. That seat
                becomes seat 0.
            seed: Decides the deal. None takes a fresh one.
        """
        rules, num_players, version, states = deals_from(observation, 1, seed)
        game = cls(rules, num_players, int(states[0]["seed"]), version=version)
        game._records, game.to_move = states, int(states[0]["to_move"])
        game._history = passes_so_far(states[0])
        return game

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """The game in a record, after its last move. See `Record` for the positions on the way."""
        transcript = read_transcript(path)
        if transcript.hidden_seats:
            name = transcript.names[transcript.hidden_seats[0]]
            raise RummyError(
                f"{path} does not name all of {name}'s cards, and a Game holds every card: "
                "open it with Record.load"
            )
        return transcript.replay(cls)

    def save(self, path: str | os.PathLike[str], names: Sequence[str] | None = None) -> None:
        """Write the game so far as a record, which holds every hidden card and the seed."""
        save_transcript(Transcript.of(self, names), path)

    def view(self, seat: int) -> View:
        """All that the seat knows."""
        fields = self._view_fields(seat)
        return View(**fields, shown=shown_before(self._state, fields["history"]))
