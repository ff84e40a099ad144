"""All that is needed to play a game again."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from rummy_env._support.checks import brief
from rummy_env.boundary.base_game import BaseGame, Shuffles
from rummy_env.engine.state import FORFEIT
from rummy_env.errors import IllegalMoveError, RummyError
from rummy_env.rules import Rules

G = TypeVar("G", bound=BaseGame)

RECORD_FORMAT = 2
"""The second adds substitutes. A record with none is written in the first."""
MAX_MOVES = 50_000  # a match that reaches both of the presets' limits has about 42,000
MAX_NAME = 100


@dataclass(frozen=True, eq=False)
class Transcript:
    rules: Rules
    names: tuple[str, ...]
    seed: int
    shuffles: Shuffles
    actions: tuple[int, ...]
    forfeited: bool
    hidden_seats: tuple[int, ...] = ()
    """Seats whose cards the text did not all name. `shuffles` has stand-ins for those."""
    text: str | None = None
    """The text that was read, if it left cards unnamed."""
    ends_before_a_deal: bool = False
    """Whether the text stopped at the end of a round, in a match that goes on."""
    substitutes: tuple[str | None, ...] = ()
    """For each action, whoever made it in place of the seat's player. Empty if nobody ever did."""

    @classmethod
    def of(
        cls, game: BaseGame, names: Sequence[str] | None, played_by: object = None
    ) -> "Transcript":
        """A game's transcript, once it has been seen to replay that game."""
        if not isinstance(game, BaseGame):
            raise RummyError(f"expected a Game, not {brief(game)}")
        if names is None:
            names = game._names or [f"player_{seat}" for seat in range(game.num_players)]
        named = checked_names(names)
        if len(named) != game.num_players:
            raise RummyError(f"expected {game.num_players} names, not {len(named)}")
        forfeited = bool(game._state["ending"] == FORFEIT)
        made = cls(
            game.rules,
            named,
            game.seed,
            game._shuffles,
            tuple(game.actions),
            forfeited,
            substitutes=_checked_substitutes(played_by, len(game.actions)),
        )
        try:
            if _facts(made.replay(BaseGame)) == _facts(game):
                return made
        except IllegalMoveError:
            pass
        raise RummyError(
            "this game cannot be recorded, because its deal is not known: it was made from a "
            "view or an observation, or it had a chosen deck and was pickled by an early release"
        )

    @property
    def played_by(self) -> tuple[str | None, ...]:
        return self.substitutes or (None,) * len(self.actions)

    def positions(self, kind: type[G]) -> Iterator[G]:
        """One game, yielded before each action and then at its end."""
        game = kind(self.rules, len(self.names), self.seed)
        game._shuffles, game._names = self.shuffles, self.names
        game._deal_as_chosen()
        for action in self.actions:
            yield game
            game.step(action)
        if self.forfeited:
            game.forfeit()
        yield game

    def replay(self, kind: type[G]) -> G:
        *_, game = self.positions(kind)
        return game


def checked_names(names: object) -> tuple[str, ...]:
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise RummyError(f"names must be a list of strings, not {brief(names)}")
    for name in names:
        if not name.strip() or len(name) > MAX_NAME:
            raise RummyError(f"a name must have 1 to {MAX_NAME} characters, not {brief(name)}")
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
            raise RummyError(f"the name {brief(name)} holds a control character")
    return tuple(names)


def _checked_substitutes(played_by: object, moves: int) -> tuple[str | None, ...]:
    if played_by is None:
        return ()
    if not isinstance(played_by, list | tuple) or len(played_by) != moves:
        raise RummyError(
            f"played_by must be a list with a name or None for each of the game's {moves} moves, "
            f"not {brief(played_by)}"
        )
    return tuple(played_by) if checked_names([n for n in played_by if n is not None]) else ()


def _facts(game: BaseGame) -> tuple[object, ...]:
    state = game._state
    stock = state["stock"][: state["stock_size"]].tolist()
    return game._view_fields(0), game.hands, stock, int(state["shuffle_seed"]), game.rounds
