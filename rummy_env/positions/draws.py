"""What an observation's ages tell of who can hold cards from the latest reshuffle."""

import numpy as np

from rummy_env._support.arrays import Array
from rummy_env.engine.state import MAX_AGE, MAX_HAND, MAX_PLAYERS, PLAY


def most_fresh_cards(parts: dict[str, Array]) -> Array:
    """By seat: its draws from the new stock, less those cards of it that it has since discarded.

    An age is written over when a seat passes or discards a card again, so some turns are in doubt.
    Doubt always raises the bound.
    """
    passed, discarded, fresh = parts["passed"], parts["discarded"], parts["reshuffled"] != 0
    players, mover = int(parts["num_players"][0]), int(parts["to_move"].argmax())
    drawn = int(fresh.sum() - parts["stock_size"][0])
    most, sure, possible = np.zeros(MAX_PLAYERS, np.int64), 0, 0
    surely_since = 0  # the age of the oldest turn that is known to follow the reshuffle

    age = 0 if parts["phase"][PLAY] else 1  # a turn that awaits its draw has none to count
    while sure < drawn:
        age += 1
        if age >= MAX_AGE - 1:
            return np.full(MAX_PLAYERS, MAX_HAND)
        seat = (mover - age + 1) % players
        surely_since = age if possible < drawn else surely_since
        is_sure = (passed[seat] == age).any()
        offered = discarded[(seat - 1) % players] == age + 1
        passed_again = not offered.any() or 0 < passed[seat][offered][0] < age
        sure += is_sure
        possible += is_sure or passed_again
        most[seat] += is_sure or passed_again

    # A fresh card came from the stock to the first seat that discarded it. That is the seat with
    # its oldest discard, unless an older one was written over by a later discard of the card.
    since = np.where(fresh & (discarded <= age), discarded, 0)
    for card in np.flatnonzero(since.any(axis=0)).tolist():
        seat, oldest = int(since[:, card].argmax()), since[:, card].max()
        if oldest <= surely_since and not _may_have_taken(parts, seat, card, oldest, age):
            most[seat] -= 1
    return most


def _may_have_taken(
    parts: dict[str, Array], seat: int, card: int, latest: int, oldest: int
) -> bool:
    """Whether the seat may have had the card from the pile, in a turn between these ages."""
    players = int(parts["num_players"][0])
    before = parts["discarded"][(seat - 1) % players]
    if not 0 < before[card] <= oldest:
        return False  # the seat before it has not discarded that card since the reshuffle
    turns = range(latest, oldest + 1, players)
    return any(age not in parts["passed"][seat] and age + 1 not in before for age in turns)
