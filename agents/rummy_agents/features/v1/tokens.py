"""From an observation to the network's input, laid out as `feature_layout` says."""

import math

from rummy_agents.analysis.hand import (
    completers,
    loose_cards,
    loose_count,
    outlook,
    run_completers,
    run_cover,
)
from rummy_agents.analysis.info_state import InfoState, can_move, read_info_state, recent_cards
from rummy_agents.analysis.standing import strength
from rummy_agents.features.v1.layout import FACTS, FIRST_FACT, PER_PLANE, REACH
from rummy_agents.features.v1.options import write_options
from rummy_env._support.arrays import Array, Row
from rummy_env.engine import layout as at
from rummy_env.engine.backends.cpu import kernel
from rummy_env.engine.bits import (
    ACES,
    CARDS,
    DECK,
    LANE,
    ONE_SUIT,
    RANKS,
    bit,
    fold_aces,
    lowest_card,
    read_plane,
    run_starts,
    same_ranks,
    set_ranks,
    with_high_aces,
)
from rummy_env.engine.encode import read_wide
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import inner
from rummy_env.engine.melds import fits_anywhere
from rummy_env.engine.scoring import card_points, hand_points
from rummy_env.engine.state import MAX_PLAYERS

_TOTAL_GAIN, _HELPFUL, _WINNING, _SHORTFALLS = (
    FIRST_FACT + list(FACTS).index(name)
    for name in ("total gain", "helpful cards", "winning cards", "total gain short of the best")
)


@kernel
def write_features(
    observations: Array,
    masks: Array,
    patience: int,
    tokens: Array,
    context: Array,
    options: Array,
    counts: Array,
) -> None:
    """Fill arrays that start as zeros, and `options` that starts as NO_MOVE.

    `counts` gets each row's number of options. Features are written only where there is a choice,
    or everywhere if `counts` starts as ones.
    """
    for index in range(len(observations)):
        row, mask, always = observations[index], masks[index], counts[index]
        position = read_info_state(row)
        counts[index] = 0
        if not can_move(position, mask):
            continue
        cards = position.hand | position.top * position.drawing
        count = loose_count(cards, position.table)
        loose = loose_cards(cards, position.table, count)
        own_turns = (read_wide(row, at.TURN) - 1) // max(row[at.NUM_PLAYERS], 1)
        counts[index] = write_options(
            position, mask, count, loose, own_turns, patience, options[index]
        )
        if always or counts[index] > 1:
            _write_tokens(row, position, cards, count, loose, tokens[index])
            _write_context(row, position, count, loose, context[index])


@inner
def _out_of_stock(row: Row, position: InfoState) -> int:
    """Unseen cards that missed the latest reshuffle, and so must be in other hands."""
    reshuffled = read_plane(row, at.RESHUFFLED)
    return position.unseen & ~reshuffled if reshuffled else 0


@inner
def near(cards: int, ace_high: int) -> int:
    """The cards of the same rank as one of these, or next to one in its suit."""
    places = with_high_aces(cards, ace_high)
    return same_ranks(cards) | fold_aces(
        (places << 1 | places >> 1) & with_high_aces(DECK, ace_high)
    )


@inner
def _write_tokens(
    row: Row, position: InfoState, cards: int, count: int, loose: int, tokens: Array
) -> None:
    table, ace_high, num_players = position.table, position.table.ace_high, row[at.NUM_PLAYERS]
    deduced = _out_of_stock(row, position)
    live, held = position.unseen & ~deduced, position.shown | deduced
    next_holds = read_plane(row, at.SHOWN + CARDS) | deduced * (num_players == 2)
    next_discards = read_plane(row, at.DISCARDED + CARDS)
    next_passes = read_plane(row, at.PASSED + CARDS)
    next_lately = recent_cards(row, at.DISCARDED + CARDS, 2 * num_players)
    next_lately |= recent_cards(row, at.PASSED + CARDS, 2 * num_players)
    later_discards = later_passes = 0
    for place in range(2, MAX_PLAYERS):
        later_discards |= read_plane(row, at.DISCARDED + CARDS * place)
        later_passes |= read_plane(row, at.PASSED + CARDS * place)
    planes = (
        cards & ~loose,
        loose,
        live,
        next_holds,
        held & ~next_holds,
        position.melded,
        next_discards,
        next_passes,
        next_lately,
        later_discards | later_passes,
    )
    flagged = (
        cards,
        position.top * position.drawing,
        read_plane(row, at.TAKEN),
        read_plane(row, at.SHOWN),
        loose,
        fold_aces(run_cover(with_high_aces(cards, ace_high), table)),
        set_ranks(cards),
        fits_anywhere(table),
        completers(next_holds, ace_high),
        completers(held, ace_high),
        next_discards,
        next_passes,
    )
    pile = read_plane(row, at.PILE) & ~cards
    wanted, unwanted = near(held, ace_high), near(next_discards | later_discards, ace_high)

    remaining = cards
    for index in range(popcount(cards)):
        card, token = lowest_card(remaining), tokens[index]
        remaining &= remaining - 1
        column = 0
        for plane in planes:
            _write_surroundings(token, column, plane, card, ace_high)
            column += PER_PLANE
        for plane in flagged:
            token[column] = plane & bit(card) != 0
            column += 1

        rank, rest, rest_loose = card % RANKS, cards ^ bit(card), loose & ~bit(card)
        own = with_high_aces(bit(card), ace_high)
        runs = run_starts(with_high_aces(live | held, ace_high) | own) & (own | own >> 1 | own >> 2)
        after = outlook(rest, table, live)
        stuck = outlook(rest, table, held | pile)
        for fact in (
            card_points(card),
            (rank == 0) + 0,
            (rank == 1) + 0,
            (rank == RANKS - 2) + 0,
            (rank == RANKS - 1) + 0,
            popcount(runs),
            popcount((live | held) & same_ranks(bit(card))),
            after.loose,
            after.loose - max(count - 1, 0),
            min(after.total_gain, 127),
            popcount(after.helpful),
            popcount(after.melding),
            popcount(after.nearing),
            popcount(after.winning),
            0,  # three shortfalls, known once every token is done
            0,
            0,
            popcount(after.helpful & wanted),
            popcount(after.helpful & unwanted),
            popcount(after.winning & wanted),
            popcount(after.winning & unwanted),
            popcount(after.melding & fold_aces(run_completers(with_high_aces(rest, ace_high)))),
            popcount(stuck.helpful & held),
            popcount(stuck.helpful & pile),
            popcount(stuck.winning & pile),
            popcount(one_draw_from_a_meld(rest_loose, live, ace_high)),
            popcount(near(rest_loose, ace_high) & live & ~after.helpful),
            hand_points(rest_loose),
        ):
            token[column] = fact
            column += 1

    column = _SHORTFALLS
    for measure in (_TOTAL_GAIN, _HELPFUL, _WINNING):
        best, remaining = 0, cards
        for index in range(popcount(cards)):
            if remaining & -remaining & loose:
                best = max(best, tokens[index, measure])
            remaining &= remaining - 1
        for index in range(popcount(cards)):
            tokens[index, column] = best - tokens[index, measure]
        column += 1


@inner
def one_draw_from_a_meld(loose: int, live: int, ace_high: int) -> int:
    """The loose cards that make a meld with another of them and one live card."""
    own, free = with_high_aces(loose, ace_high), with_high_aces(live, ace_high)
    starts = own & (own >> 1 & free >> 2 | free >> 1 & own >> 2) | free & own >> 1 & own >> 2
    paired = 0
    for shift in (LANE, 2 * LANE, 3 * LANE):
        paired |= same_ranks(loose & loose >> shift)
    return loose & (fold_aces(starts | starts << 1 | starts << 2) | paired & same_ranks(live))


@inner
def _write_surroundings(token: Row, column: int, plane: int, card: int, ace_high: int) -> None:
    suit, rank = divmod(card, RANKS)
    places = with_high_aces(plane, ace_high)
    line = (places >> LANE * suit & 2 * ONE_SUIT + 1) << REACH
    if rank == 0 and ace_high:
        line |= line >> RANKS & (1 << REACH) - 1  # an ace also has J Q K below it
    window = line >> rank
    for step in range(REACH):
        token[column + step] = window >> step & 1
        token[column + REACH + step] = window >> REACH + 1 + step & 1
    column_of_rank = ACES << rank & ~bit(card)
    token[column + 2 * REACH] = popcount(plane & column_of_rank)
    token[column + 2 * REACH + 1] = popcount(places & (column_of_rank << 1 | column_of_rank >> 1))


@inner
def _write_context(row: Row, position: InfoState, count: int, loose: int, context: Array) -> None:
    num_players, target = row[at.NUM_PLAYERS], read_wide(row, at.TARGET_SCORE)
    own_turns = (read_wide(row, at.TURN) - 1) / max(num_players, 1)
    own_strength = strength(read_wide(row, at.SCORES), target, num_players)
    others_strength = 1e-30
    for place in range(1, min(num_players, MAX_PLAYERS)):
        others_strength += strength(read_wide(row, at.SCORES + 2 * place), target, num_players)

    column = 0
    for value in (
        math.log(own_strength / others_strength),
        1.0 * position.drawing,
        1.0 * (num_players == 2),
        1.0 * (num_players == 4),
        1.0 * (target > 0),
        1.0 * position.table.ace_high,
        1.0 * (row[at.REDISCARD] != 0),
        row[at.STOCK_SIZE] / 16,
        1.0 * (row[at.STOCK_SIZE] <= 2 * num_players),
        min(own_turns, 4.0) / 4,
        min(own_turns, 12.0) / 8,
        min(own_turns, 32.0) / 16,
        1.0 * (read_plane(row, at.RESHUFFLED) != 0),
        popcount(position.melded) / 8,
        popcount(fits_anywhere(position.table) & position.unseen) / 3,
        popcount(position.unseen) / 24,
        count / 4,
        hand_points(loose) / 25,
        hand_points(position.hand) / 40,
    ):
        context[column] = value
        column += 1
    for number in range(1, 10):
        context[column] = min(count, 9) == number
        column += 1
    for place in range(MAX_PLAYERS):
        size, shown = row[at.HAND_SIZES + place], read_plane(row, at.SHOWN + CARDS * place)
        needed = max(target - read_wide(row, at.SCORES + 2 * place), 0) * (place < num_players)
        for value in (
            size / 6,
            1.0 * (0 < size <= 3),
            popcount(shown) / 2,
            min(needed, 200) / 50,
            math.exp(-needed / 25) * (needed > 0),
        ):
            context[column] = value
            column += 1
