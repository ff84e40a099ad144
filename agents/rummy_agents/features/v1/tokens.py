"""The features of each card."""

from rummy_agents.analysis.hand import (
    completers,
    outlook,
    run_completers,
)
from rummy_agents.analysis.info_state import InfoState, recent_cards
from rummy_agents.features.v1.layout import (
    FACT,
    FIRST_FACT,
    FIRST_FLAG,
    PER_PLANE,
    REACH,
    Facts,
    Flags,
    Planes,
)
from rummy_env._support.arrays import Array, Row
from rummy_env.engine import layout as at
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
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import inner
from rummy_env.engine.melds import fits_anywhere, run_cover
from rummy_env.engine.scoring import card_points, hand_points
from rummy_env.engine.state import MAX_PLAYERS

_SHORTFALLS = (
    (FACT.total_gain, FACT.total_gain_shortfall),
    (FACT.helpful, FACT.helpful_shortfall),
    (FACT.winning, FACT.winning_shortfall),
)


@inner
def out_of_stock(row: Row, position: InfoState) -> int:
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
def write_tokens(
    row: Row, position: InfoState, cards: int, count: int, loose: int, tokens: Array
) -> None:
    table, ace_high, num_players = position.table, position.table.ace_high, row[at.NUM_PLAYERS]
    deduced = out_of_stock(row, position)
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
    planes = Planes(
        own_melded=cards & ~loose,
        own_loose=loose,
        maybe_in_stock=live,
        next_holds=next_holds,
        later_seat_holds=held & ~next_holds,
        on_table=position.melded,
        next_discarded=next_discards,
        next_passed=next_passes,
        next_refused_lately=next_lately,
        later_seat_refused=later_discards | later_passes,
    )
    flags = Flags(
        present=cards,
        top_discard=position.top * position.drawing,
        just_taken=read_plane(row, at.TAKEN),
        known_to_others=read_plane(row, at.SHOWN),
        loose=loose,
        in_run=fold_aces(run_cover(with_high_aces(cards, ace_high), table)),
        in_set=set_ranks(cards),
        fits_table=fits_anywhere(table),
        melds_for_next=completers(next_holds, ace_high),
        melds_for_any=completers(held, ace_high),
        next_discarded=next_discards,
        next_passed=next_passes,
    )
    pile = read_plane(row, at.PILE) & ~cards
    wanted, unwanted = near(held, ace_high), near(next_discards | later_discards, ace_high)

    remaining = cards
    for index in range(popcount(cards)):
        card, token = lowest_card(remaining), tokens[index]
        remaining &= remaining - 1
        for place, plane in enumerate(planes):
            _write_surroundings(token, PER_PLANE * place, plane, card, ace_high)
        for place, flagged in enumerate(flags):
            token[FIRST_FLAG + place] = flagged & bit(card) != 0

        rank, rest, rest_loose = card % RANKS, cards ^ bit(card), loose & ~bit(card)
        own = with_high_aces(bit(card), ace_high)
        runs = run_starts(with_high_aces(live | held, ace_high) | own) & (own | own >> 1 | own >> 2)
        after = outlook(rest, table, live)
        stuck = outlook(rest, table, held | pile)
        facts = Facts(
            points=card_points(card),
            is_ace=int(rank == 0),
            is_two=int(rank == 1),
            is_queen=int(rank == RANKS - 2),
            is_king=int(rank == RANKS - 1),
            runs_for_others=popcount(runs),
            rank_elsewhere=popcount((live | held) & same_ranks(bit(card))),
            loose_without=after.loose,
            loose_above_best=after.loose - max(count - 1, 0),
            total_gain=min(after.total_gain, 127),
            helpful=popcount(after.helpful),
            melding=popcount(after.melding),
            nearing=popcount(after.nearing),
            winning=popcount(after.winning),
            total_gain_shortfall=0,  # these three are known once every token is done
            helpful_shortfall=0,
            winning_shortfall=0,
            helpful_near_held=popcount(after.helpful & wanted),
            helpful_near_discarded=popcount(after.helpful & unwanted),
            winning_near_held=popcount(after.winning & wanted),
            winning_near_discarded=popcount(after.winning & unwanted),
            melding_runs=popcount(
                after.melding & fold_aces(run_completers(with_high_aces(rest, ace_high)))
            ),
            helpful_held=popcount(stuck.helpful & held),
            helpful_in_pile=popcount(stuck.helpful & pile),
            winning_in_pile=popcount(stuck.winning & pile),
            one_draw_from_meld=popcount(one_draw_from_a_meld(rest_loose, live, ace_high)),
            pairing=popcount(near(rest_loose, ace_high) & live & ~after.helpful),
            loose_points=hand_points(rest_loose),
        )
        for place, fact in enumerate(facts):
            token[FIRST_FACT + place] = fact

    for measure, shortfall in _SHORTFALLS:
        best, remaining = 0, cards
        for index in range(popcount(cards)):
            if remaining & -remaining & loose:
                best = max(best, tokens[index, measure])
            remaining &= remaining - 1
        for index in range(popcount(cards)):
            tokens[index, shortfall] = best - tokens[index, measure]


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
