"""Playing a legal move, and how turns, rounds and games end."""

from rummy_env.engine.actions import (
    DISCARD,
    DRAW_DISCARD,
    PLACES,
    is_discard,
    is_draw,
    is_meld,
)
from rummy_env.engine.bits import bit, fold_aces
from rummy_env.engine.deal import pop_stock, restock, stock_is_known
from rummy_env.engine.instructions import age_plane, popcount
from rummy_env.engine.jit import inlined, inner
from rummy_env.engine.knock import is_knocking, is_undercut, score_deadwood
from rummy_env.engine.melds import TableMelds, after_laying, fits_anywhere, table_of
from rummy_env.engine.offer import offer_is_open
from rummy_env.engine.rule_fields import END, KNOCK
from rummy_env.engine.scoring import match_winner, score_lay_down, score_round
from rummy_env.engine.state import (
    DRAW,
    FORFEIT,
    MAX_AGE,
    NOBODY,
    OVER,
    PLAY,
    STALEMATE,
    TURN_LIMIT,
    WENT_OUT,
    State,
)


@inlined
def play(game: State, action: int) -> None:
    """Play a legal move. A round that ends stays on the table until `start_round`."""
    if is_draw(action):
        _draw(game, action)
        return
    seat = game.to_move
    cards = fold_aces(PLACES[action])
    game.hands[seat] &= ~cards
    game.shown[seat] &= ~cards
    if is_discard(action):
        game.pile[game.pile_size] = action - DISCARD
        game.pile_size += 1
        game.discarded[seat, action - DISCARD] = 1
    else:
        table = after_laying(table_of(game, seat), action)
        game.sets, game.run_lows, game.run_highs = table.sets, table.run_lows, table.run_highs
        game.runs |= cards & ~game.sets
        game.has_melded[seat] |= is_meld(action)
        game.first_laid[seat] = game.first_laid[seat] or game.turn
        score_lay_down(game, action)

    if not game.hands[seat] or (is_discard(action) and is_knocking(game)):
        game.ending = WENT_OUT
    elif is_discard(action):
        _end_turn(game)
    if game.ending:
        _end_round(game)


@inner
def forfeit(game: State) -> None:
    game.ending = FORFEIT
    game.phase = OVER
    _score(game)


@inner
def is_stalemate(largest_hand: int, table: TableMelds, melded: int) -> bool:
    """Whether, between turns, nobody can ever go out."""
    return largest_hand <= 1 + table.must_discard and not (fits_anywhere(table) & ~melded)


@inlined
def _draw(game: State, action: int) -> None:
    seat = game.to_move
    top = game.pile[game.pile_size - 1]
    if action == DRAW_DISCARD:
        game.pile_size -= 1
        game.taken = bit(top)
        game.hands[seat] |= game.taken
        game.shown[seat] |= game.taken
    elif offer_is_open(game):
        game.passed[seat, top] = 1
        game.to_move = _next_seat(game)
        return
    else:
        card = bit(pop_stock(game))
        game.hands[seat] |= card
        if stock_is_known(game.restock, game.reshuffled):
            game.shown[seat] |= card
        game.passed[seat, top] = 1
    game.phase = PLAY


@inner
def _next_seat(game: State) -> int:
    return int(game.to_move + 1 if game.to_move + 1 < game.num_players else 0)


@inlined
def _end_turn(game: State) -> None:
    largest_hand = 0
    for seat in range(game.num_players):
        largest_hand = max(largest_hand, popcount(game.hands[seat]))
    stuck = is_stalemate(largest_hand, table_of(game, game.to_move), game.sets | game.runs)
    if stuck or (game.restock == END and game.stock_size <= game.wall):
        game.ending = STALEMATE
    elif game.turn >= game.max_turns:
        game.ending = TURN_LIMIT
    else:
        game.turn += 1
        game.to_move = _next_seat(game)
        game.phase = DRAW
        game.taken = 0
        for seat in range(game.num_players):
            age_plane(game.discarded[seat], MAX_AGE)
            age_plane(game.passed[seat], MAX_AGE)
        if not game.stock_size:
            restock(game)


@inner
def _end_round(game: State) -> None:
    game.taken = 0
    _score(game)
    if game.target_score:
        game.winner = match_winner(game)
        game.truncated = game.winner == NOBODY and game.round >= game.max_rounds
    else:
        scorer = _next_seat(game) if is_undercut(game) else game.to_move
        game.winner = scorer if game.ending == WENT_OUT else NOBODY
        game.truncated = game.ending == TURN_LIMIT
    if game.winner != NOBODY or game.truncated or not game.target_score:
        game.phase = OVER


@inner
def _score(game: State) -> None:
    if game.going_out == KNOCK:
        score_deadwood(game)
    else:
        score_round(game)
