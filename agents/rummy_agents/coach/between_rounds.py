"""A seat's chance once a round is scored. A `Review` holds only what it knew before each move."""

from rummy_agents.coach.going_out import standing
from rummy_env import Game


def chances_after_rounds(game: Game, seat: int) -> list[float]:
    """The seat's chance of winning the game after each finished round, from the scores alone."""
    going_on = game.rounds[:-1] if game.is_over else game.rounds
    own_first = ([*result.scores[seat:], *result.scores[:seat]] for result in going_on)
    chances = [round(standing(scores, game.rules.target_score), 4) for scores in own_first]
    return [*chances, float(game.winner == seat)] if game.is_over else chances
