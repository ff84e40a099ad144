"""What cards and moves are worth, and who has won."""

from rummy_env.engine.actions import PLACES, is_lay_down, is_meld
from rummy_env.engine.bits import RANKS, lowest_card
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import inner
from rummy_env.engine.rule_fields import RuleFields
from rummy_env.engine.state import NOBODY, WENT_OUT, State

COURT_POINTS = 10


@inner
def card_points(card: int, ace_points: int = 1) -> int:
    return min(card % RANKS + 1, COURT_POINTS) if card % RANKS else ace_points


@inner
def hand_points(cards: int, ace_points: int = 1) -> int:
    points = 0
    while cards:
        points += card_points(lowest_card(cards), ace_points)
        cards &= cards - 1
    return points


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
    _award(game, points)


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
        _award(game, going_out_points(game, left_in_hands, game.multiplier))


@inner
def _award(game: State, points: int) -> None:
    game.scores[game.to_move] += points
    game.round_scores[game.to_move] += points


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
