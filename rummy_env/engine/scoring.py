"""What cards and moves are worth, and who has won."""

from rummy_env.engine.actions import PLACES, is_lay_down, is_meld
from rummy_env.engine.bits import ACES, ONE_SUIT, RANKS, same_ranks
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import inner
from rummy_env.engine.rule_fields import RuleFields
from rummy_env.engine.state import NOBODY, WENT_OUT, State

COURT_POINTS = 10


@inner
def card_points(card: int, ace_points: int = 1) -> int:
    return min(card % RANKS + 1, COURT_POINTS) if card % RANKS else ace_points


# The cards whose value, with an ace as one, has each binary digit.
_ONES, _TWOS, _FOURS, _EIGHTS = (
    sum(ACES << rank for rank in range(RANKS) if card_points(rank) & digit)
    for digit in (1, 2, 4, 8)
)


@inner
def hand_points(cards: int, ace_points: int = 1) -> int:
    points = popcount(cards & _ONES) + 2 * popcount(cards & _TWOS) + 4 * popcount(cards & _FOURS)
    return points + 8 * popcount(cards & _EIGHTS) + (ace_points - 1) * popcount(cards & ACES)


@inner
def highest_points(cards: int, ace_points: int) -> int:
    """What the card that counts most counts, or nothing if there is none."""
    ranks = same_ranks(cards) & ONE_SUIT
    for shift in (1, 2, 4, 8):  # fills in every rank below the highest, to count them
        ranks |= ranks >> shift
    return max(min(popcount(ranks), COURT_POINTS), ace_points if cards & ACES else 0)


@inner
def move_points(rules: RuleFields, action: int) -> int:
    """What a move scores by itself: nothing, unless it is a meld or a lay-off."""
    if not is_lay_down(action):
        return 0
    each: int = rules.meld_points if is_meld(action) else rules.layoff_points
    return each * popcount(PLACES[action])


@inner
def going_out_points(rules: RuleFields, left_in_hands: int, multiplier: int) -> int:
    return int(rules.out_bonus + multiplier * left_in_hands)


@inner
def laid_down_earlier(game: State, seat: int) -> bool:
    """Whether the seat has put cards down before this turn, and so cannot go rummy."""
    return bool(0 < game.first_laid[seat] < game.turn)


@inner
def score_lay_down(game: State, action: int) -> None:
    points = move_points(game, action)
    (game.meld_scores if is_meld(action) else game.layoff_scores)[game.to_move] += points
    award(game, game.to_move, points)


@inner
def score_round(game: State) -> None:
    """Count the hands of a round that has ended, and pay the mover if it went out."""
    left_in_hands = 0
    for seat in range(game.num_players):
        game.hand_values[seat] = hand_points(game.hands[seat], game.ace_points)
        left_in_hands += game.hand_values[seat]
    if game.ending == WENT_OUT:
        game.bonus = game.out_bonus
        game.multiplier = 1 if laid_down_earlier(game, game.to_move) else game.rummy_multiplier
        award(game, game.to_move, going_out_points(game, left_in_hands, game.multiplier))


@inner
def award(game: State, seat: int, points: int) -> None:
    game.scores[seat] += points
    game.round_scores[seat] += points


@inner
def match_winner(game: State) -> int:
    """The one seat with the highest total, if that has reached the target."""
    winner, best = NOBODY, game.target_score - 1
    for seat in range(game.num_players):
        if game.scores[seat] > best:
            winner, best = seat, game.scores[seat]
        elif game.scores[seat] == best:
            winner = NOBODY
    return winner
