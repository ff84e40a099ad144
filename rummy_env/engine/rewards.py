"""What the environments pay. One seat gains or loses, and the others share the opposite equally."""

from rummy_env.engine.deal import hand_size
from rummy_env.engine.jit import inner
from rummy_env.engine.rule_fields import RuleFields
from rummy_env.engine.scoring import COURT_POINTS, going_out_points
from rummy_env.engine.state import NOBODY

REWARDS = ("win", "points")
ON_ILLEGAL = ("raise", "forfeit")


@inner
def move_reward(for_points: bool, mover: int, scored: int, winner: int) -> tuple[int, float]:
    """The seat that a legal move rewards, and its gain.

    `scored` is what the move brought the mover, less what it gave a defender who undercut it.
    """
    if for_points:
        return mover, float(scored)
    return (mover, 0.0) if winner == NOBODY else (winner, 1.0)


@inner
def forfeit_reward(for_points: bool, rules: RuleFields, num_players: int) -> float:
    """What an illegal move brings the offender: so little that playing on is never worse."""
    if not for_points:
        return -1.0
    others = num_players - 1
    dealt = hand_size(rules, num_players) * others
    laid_down = (dealt + 1) * max(rules.meld_points, rules.layoff_points)
    left_in_hands = max(COURT_POINTS, rules.ace_points) * dealt
    best_round = laid_down + going_out_points(rules, left_in_hands, rules.rummy_multiplier)
    return float(-(rules.target_score + best_round / others + rules.undercut_bonus))


@inner
def share_of_others(gain: float, num_players: int) -> float:
    return -gain / (num_players - 1) if gain else 0.0
