"""A `Game` beside each row of a batch, since a batch keeps no history and a view needs one."""

from collections.abc import Iterable

from rummy_env import BatchEnv, Game
from rummy_env._support.arrays import Array
from rummy_env.positions.offer import passes_so_far


class Mirror:
    """Follows a batch, as long as it is told of every move and every deal.

    Args:
        batch: The games to follow.
    """

    def __init__(self, batch: BatchEnv) -> None:
        self.batch = batch
        self.games: dict[int, Game] = {}
        """By their numbers in the batch."""

    def dealt(self, games: Iterable[int]) -> None:
        """Take these games as they stand. One in mid-round has a history only from here on."""
        if not (numbers := [*map(int, games)]):
            return
        batch, states = self.batch, self.batch.records
        for number in numbers:
            state = states[number]
            game = Game(batch.rules, batch.num_players, int(state["seed"]), version=batch.version)
            game._records[0], game.to_move = state, int(state["to_move"])
            game._history = passes_so_far(state)
            self.games[number] = game

    def moved(self, games: Array, actions: Array, over: Array) -> None:
        """Follow one step of the batch.

        Args:
            games: [row]: the games that moved.
            actions: [row]: their moves.
            over: [row]: whether the game ended, so that the batch has dealt another.
        """
        for number, action in zip(games[~over].tolist(), actions[~over].tolist(), strict=True):
            self.games[number].step(action)
        self.dealt(games[over])
