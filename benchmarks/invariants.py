"""What must hold after every move. Compiled, and apart from the engine, to check 100 million."""

import numba
import numpy as np
from numpy.typing import NDArray

import rummy_env

FAULTS = (
    "a card is in two places, or in none",
    "hands and melds have not kept their total",
    "a hand is empty in a round that goes on",
    "the turn or the round is past its limit",
    "the mover has no move, or not the moves of its phase",
    "the observation does not show the mover's hand",
    "the observation is outside its space",
    "the rewards do not sum to zero",
    "a turn has begun at the wall",
    "melds are on the table outside a knock",
    "a knock may end with too much deadwood",
)

_HIGHS = [
    rummy_env.env(version=version).observation_space("player_0")["observation"].high
    for version in range(len(rummy_env.OBSERVATION_SIZES))
]
_BITS = np.array([1 << 16 * (card // 13) + card % 13 for card in range(52)])
_DECK = int(_BITS.sum())
_HAND = rummy_env.LAYOUT["hand"].offset
_DISCARD = rummy_env.action_id("discard AC")


def first_fault(
    batch: rummy_env.BatchEnv, observation: rummy_env.Observation, rewards: NDArray
) -> str | None:
    game, fault = _find(batch.records, *observation.values(), rewards, _HIGHS[batch.version])
    return None if game < 0 else f"game {game}: {FAULTS[fault]}"


@numba.njit
def _find(
    games: NDArray, rows: NDArray, masks: NDArray, players: NDArray, rewards: NDArray, high: NDArray
) -> tuple[int, int]:
    for index, game in enumerate(games):
        seats, row, mask = game.num_players, rows[index], masks[index]
        placed, held, smallest = game.sets | game.runs, _count(game.sets) + _count(game.runs), 52
        for seat in range(seats):
            placed |= game.hands[seat]
            held += _count(game.hands[seat])
            smallest = min(smallest, _count(game.hands[seat]))
        for depth in range(game.stock_size):
            placed |= _BITS[game.stock[depth]]
        for depth in range(game.pile_size):
            placed |= _BITS[game.pile[depth]]
        shown = 0
        for card in range(52):
            shown |= _BITS[card] * row[_HAND + card]
        outside, plays = False, False
        for entry in range(len(row)):
            outside |= (row[entry] < 0) | (row[entry] > high[entry])
        for action in range(2, len(mask)):
            plays |= mask[np.uint64(action)] != 0
        drawn, dealt = game.phase == 1, game.hand_size or (10 if seats == 2 else 7)
        # Only a seat that has declined the first upcard is denied the pile.
        declined = game.first_offer and game.turn == 1 and game.passed[game.to_move, game.pile[0]]
        knocking = game.going_out != 0 and (game.sets | game.runs) != 0
        holds = (
            placed == _DECK and held + game.stock_size + game.pile_size == 52,
            held == seats * dealt + drawn,
            smallest > 0,
            game.turn <= game.max_turns and game.round <= game.max_rounds,
            plays == drawn and mask[0] == (not drawn) and mask[1] == (not (drawn or declined)),
            players[index] == game.to_move and shown == game.hands[game.to_move],
            not outside,
            abs(rewards[index].sum()) < 1e-3,
            drawn or game.stock_size > game.wall,
            not knocking or (drawn and _count(game.hands[1 - game.to_move]) == dealt),
            not knocking or _most_deadwood(game, mask) <= game.knock_limit,
        )
        for fault, true in enumerate(holds):
            if not true:
                return index, fault
    return -1, -1


@numba.njit
def _most_deadwood(game: np.void, mask: NDArray) -> int:
    """What the mover's hand counts after the cheapest discard that the mask allows, if any."""
    total, cheapest = 0, 1000
    for card in range(52):
        if game.hands[game.to_move] & _BITS[card]:
            points = min(card % 13 + 1, 10) if card % 13 else game.ace_points
            total += points
            if mask[_DISCARD + card]:
                cheapest = min(cheapest, points)
    return total - cheapest


@numba.njit
def _count(cards: int) -> int:
    count = 0
    while cards:
        cards &= cards - 1
        count += 1
    return count
