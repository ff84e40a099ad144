"""The features of each token, as in `rummy_agents.features.v1.tokens`."""

import numpy as np

from rummy_agents.analysis.hand import completers, run_completers
from rummy_agents.features.v1.layout import PER_PLANE, REACH, Facts, Flags, Planes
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
from rummy_env.engine.melds import fits_anywhere, run_cover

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
    flags, facts = _flags(position, others), _facts(position, others)
    features = concatenate([_surroundings(position, others), stack([*flags, *facts])])
    present: Tensor = flags.present[..., None]
    return features * present


def _surroundings(position: TensorInfoState, others: _Others) -> Tensor:
    boards = Planes(
        own_melded=position.cards & ~position.loose,
        own_loose=position.loose,
        maybe_in_stock=others.live,
        next_holds=others.next_holds,
        later_seat_holds=others.held & ~others.next_holds,
        on_table=position.melded,
        next_discarded=others.next_discards,
        next_passed=others.next_passes,
        next_refused_lately=others.next_lately,
        later_seat_refused=others.later_discards | others.later_passes,
    )
    # From here on the axes are [batch, token, plane].
    planes: Board = stack(boards)
    ace_high: Board = position.table.ace_high
    ace_high, card = ace_high[..., None], position.token_cards[..., None]
    rank = lookup(_RANKS, card)
    places: Board = with_high_aces(planes, ace_high)
    line = (places >> LANE * lookup(_SUITS, card) & 2 * ONE_SUIT + 1) << REACH
    line |= (line >> RANKS & (1 << REACH) - 1) * ace_high * (rank == 0)  # J Q K below an ace
    in_suit = (line >> rank)[..., None] & _WINDOW != 0
    column = ACES << rank & ~position.token_bits[..., None]
    counts = popcount(stack([planes & column, places & (column << 1 | column >> 1)]))
    return concatenate([in_suit, counts]).reshape(0, 0, len(boards) * PER_PLANE)


def _flags(position: TensorInfoState, others: _Others) -> Flags:
    cards, table, ace_high = position.cards, position.table, position.table.ace_high
    boards = Flags(
        present=cards,
        top_discard=position.on_offer,
        just_taken=position.plane(at.TAKEN),
        known_to_others=position.plane(at.SHOWN),
        loose=position.loose,
        in_run=fold_aces(run_cover(with_high_aces(cards, ace_high), table)),
        in_set=set_ranks(cards),
        fits_table=fits_anywhere(table),
        melds_for_next=completers(others.next_holds, ace_high),
        melds_for_any=completers(others.held, ace_high),
        next_discarded=others.next_discards,
        next_passed=others.next_passes,
    )
    return Flags(*(position.token_bits & board != 0 for board in boards))


def _facts(position: TensorInfoState, others: _Others) -> Facts:
    card, ace_high = position.token_bits, position.table.ace_high
    live, held = others.live, others.held
    own = with_high_aces(card, ace_high)
    runs = run_starts(with_high_aces(live | held, ace_high) | own) & (own | own >> 1 | own >> 2)
    rest, rest_loose = position.cards ^ card, position.loose & ~card
    pile = position.plane(at.PILE) & ~position.cards
    wanted = near(held, ace_high)
    unwanted = near(others.next_discards | others.later_discards, ace_high)
    after = outlook(rest, position.table, position.loose_without)
    helpful, melding, winning = after.helpful & live, after.melding & live, after.winning & live
    total_gain = minimum(after.total_gain(live), np.iinfo(np.int8).max)

    def shortfall(measure: Tensor) -> Tensor:
        return where(card & position.loose != 0, measure, 0).max(1, keepdims=True) - measure

    return Facts(
        points=lookup(CARD_POINTS, position.token_cards),
        is_ace=card & ACES != 0,
        is_two=card & ACES << 1 != 0,
        is_queen=card & ACES << RANKS - 2 != 0,
        is_king=card & ACES << RANKS - 1 != 0,
        runs_for_others=popcount(runs),
        rank_elsewhere=popcount((live | held) & same_ranks(card)),
        loose_without=position.loose_without,
        loose_above_best=position.loose_without - maximum(position.loose_count - 1, 0),
        total_gain=total_gain,
        helpful=popcount(helpful),
        melding=popcount(melding),
        nearing=popcount(after.nearing & live),
        winning=popcount(winning),
        total_gain_shortfall=shortfall(total_gain),
        helpful_shortfall=shortfall(popcount(helpful)),
        winning_shortfall=shortfall(popcount(winning)),
        helpful_near_held=popcount(helpful & wanted),
        helpful_near_discarded=popcount(helpful & unwanted),
        winning_near_held=popcount(winning & wanted),
        winning_near_discarded=popcount(winning & unwanted),
        melding_runs=popcount(melding & fold_aces(run_completers(with_high_aces(rest, ace_high)))),
        helpful_held=popcount(after.helpful & held),
        helpful_in_pile=popcount(after.helpful & pile),
        winning_in_pile=popcount(after.winning & pile),
        one_draw_from_meld=popcount(one_draw_from_a_meld(rest_loose, live, ace_high)),
        pairing=popcount(near(rest_loose, ace_high) & live & ~helpful),
        loose_points=hand_points(rest_loose),
    )
