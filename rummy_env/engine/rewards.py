"""The options that the environments share: what is rewarded, and what an illegal move costs."""

from typing import Any

from rummy_env.engine.deal import hand_size

REWARDS = ("win", "points")
ON_ILLEGAL = ("raise", "forfeit")


def largest_loss(reward: str, rules: Any, num_players: int) -> float:
    """What a forfeit costs: enough that playing on is never worse."""
    if reward == "win":
        return 1.0
    others = num_players - 1
    dealt = hand_size(num_players) * others
    laid_down = (dealt + 1) * max(rules.meld_points, rules.layoff_points)
    best_round = laid_down + rules.out_bonus + 10 * dealt
    return rules.target_score + best_round / others
