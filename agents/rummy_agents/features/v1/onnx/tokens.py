"""The features of each token, as in `rummy_agents.kernels.features`."""

import numpy as np

from rummy_agents.analysis.hand import completers, run_completers, run_cover
from rummy_agents.features.v1.layout import FACTS, PER_PLANE, PLANES, REACH
from rummy_agents.features.v1.tokens import near, one_draw_from_a_meld
from rummy_agents.graph.boards import CARD_POINTS, Board, hand_points, popcount
from rummy_agents.graph.hand import outlook
from rummy_agents.graph.info_state import TensorInfoState
from rummy_agents.graph.tensor import Tensor, concatenate, lookup, maximum, minimum, stack, where
from rummy_env.engine import layout as at
from rummy_env.engine.bits import (
    ACES,
    CARDS,
    LANE,
    ONE_SUIT,
    RANKS,
    fold_aces,
    run_starts,
    same_ranks,
    set_ranks,
    with_high_aces,
)
from rummy_env.engine.melds import fits_anywhere

_SUITS, _RANKS = np.divmod(np.arange(CARDS), RANKS)
_WINDOW = 1 << np.delete(np.arange(2 * REACH + 1), REACH)  # each place but the card's own


class _Others:
    """What the seat can tell about the cards outside its hand."""

    def __init__(self, position: TensorInfoState) -> None:
        reshuffled = position.plane(at.RESHUFFLED)
        deduced = (position.unseen & ~reshuffled) * (reshuffled != 0)
        self.live, self.held = position.unseen & ~deduced, position.shown | deduced
        self.next_holds = position.plane(at.SHOWN + CARDS) | deduced * (position.num_players == 2)
        self.next_discards = position.plane(at.DISCARDED + CARDS)
        self.next_passes = position.plane(at.PASSED + CARDS)
        self.next_lately = position.recent(at.DISCARDED + CARDS, 2 * position.num_players)
        self.next_lately |= position.recent(at.PASSED + CARDS, 2 * position.num_players)
        self.later_discards = position.of_seats(at.DISCARDED, first=2)
        self.later_passes = position.of_seats(at.PASSED, first=2)


def tokens(position: TensorInfoState) -> Tensor:
    """[batch, token, TOKEN_SIZE]"""
    others = _Others(position)
    facts = _card_facts(position, others) | _discard_facts(position, others)
    features = concatenate([_surroundings(position, others), stack([facts[f] for f in FACTS])])
    return features * facts["present"][..., None]


def _surroundings(position: TensorInfoState, others: _Others) -> Tensor:
    boards = {
        "own melded": position.cards & ~position.loose,
        "own loose": position.loose,
        "may be in the stock": others.live,
        "held by the next seat": others.next_holds,
        "held by a later seat": others.held & ~others.next_holds,
        "on the table": position.melded,
        "discarded by the next seat": others.next_discards,
        "passed over by the next seat": others.next_passes,
        "either, in its last two turns": others.next_lately,
        "either, by a later seat": others.later_discards | others.later_passes,
    }
    # From here on the axes are [batch, token, plane].
    planes: Board = stack([boards[name] for name in PLANES])
    ace_high: Board = position.table.ace_high
    ace_high, card = ace_high[..., None], position.token_cards[..., None]
    rank = lookup(_RANKS, card)
    places: Board = with_high_aces(planes, ace_high)
    line = (places >> LANE * lookup(_SUITS, card) & 2 * ONE_SUIT + 1) << REACH
    line |= (line >> RANKS & (1 << REACH) - 1) * ace_high * (rank == 0)  # J Q K below an ace
    in_suit = (line >> rank)[..., None] & _WINDOW != 0
    column = ACES << rank & ~position.token_bits[..., None]
    counts = popcount(stack([planes & column, places & (column << 1 | column >> 1)]))
    return concatenate([in_suit, counts]).reshape(0, 0, len(PLANES) * PER_PLANE)


def _card_facts(position: TensorInfoState, others: _Others) -> dict[str, Tensor]:
    cards, table, ace_high = position.cards, position.table, position.table.ace_high
    flagged = {
        "present": cards,
        "top discard": position.on_offer,
        "just taken": position.plane(at.TAKEN),
        "known to others": position.plane(at.SHOWN),
        "loose": position.loose,
        "in a run": fold_aces(run_cover(with_high_aces(cards, ace_high), table)),
        "in a set": set_ranks(cards),
        "fits the table": fits_anywhere(table),
        "melds with the next seat's known cards": completers(others.next_holds, ace_high),
        "melds with any other's known cards": completers(others.held, ace_high),
        "discarded by the next seat": others.next_discards,
        "passed over by the next seat": others.next_passes,
        "ace": ACES,
        "two": ACES << 1,
        "queen": ACES << RANKS - 2,
        "king": ACES << RANKS - 1,
    }
    card, elsewhere = position.token_bits, others.live | others.held
    own = with_high_aces(card, ace_high)
    runs = run_starts(with_high_aces(elsewhere, ace_high) | own) & (own | own >> 1 | own >> 2)
    return {name: card & board != 0 for name, board in flagged.items()} | {
        "points": lookup(CARD_POINTS, position.token_cards),
        "runs that others could make with it": popcount(runs),
        "others of its rank that others could hold": popcount(elsewhere & same_ranks(card)),
    }


def _discard_facts(position: TensorInfoState, others: _Others) -> dict[str, Tensor]:
    """What the hand would be without each token."""
    card, ace_high, live, held = (
        position.token_bits,
        position.table.ace_high,
        others.live,
        others.held,
    )
    rest, rest_loose = position.cards ^ card, position.loose & ~card
    pile = position.plane(at.PILE) & ~position.cards
    wanted = near(held, ace_high)
    unwanted = near(others.next_discards | others.later_discards, ace_high)
    after = outlook(rest, position.table, position.loose_without)
    helpful, melding, winning = after.helpful & live, after.melding & live, after.winning & live
    run_makers = fold_aces(run_completers(with_high_aces(rest, ace_high)))
    counted = {
        "helpful cards": helpful,
        "melding cards": melding,
        "nearing cards": after.nearing & live,
        "winning cards": winning,
        "helpful cards near what others hold": helpful & wanted,
        "helpful cards near what others discarded": helpful & unwanted,
        "winning cards near what others hold": winning & wanted,
        "winning cards near what others discarded": winning & unwanted,
        "melding cards that make a run": melding & run_makers,
        "helpful cards that others hold": after.helpful & held,
        "helpful cards in the pile": after.helpful & pile,
        "winning cards in the pile": after.winning & pile,
        "loose cards one draw from a meld": one_draw_from_a_meld(rest_loose, live, ace_high),
        "cards that would pair with a loose card": near(rest_loose, ace_high) & live & ~helpful,
    }
    after_best = maximum(position.loose_count - 1, 0)
    facts = {name: popcount(board) for name, board in counted.items()} | {
        "loose without it": position.loose_without,
        "more loose than after the best discard": position.loose_without - after_best,
        "total gain": minimum(after.total_gain(live), np.iinfo(np.int8).max),
        "points left loose": hand_points(rest_loose),
    }
    for measure in ("total gain", "helpful cards", "winning cards"):
        best = where(card & position.loose != 0, facts[measure], 0).max(1, keepdims=True)
        facts[f"{measure} short of the best"] = best - facts[measure]
    return facts
