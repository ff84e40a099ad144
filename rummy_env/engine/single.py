"""The kernels behind `Game`. Each takes an array of one state."""

from rummy_env._support.arrays import Array, Row
from rummy_env.engine.actions import is_draw, is_lay_down
from rummy_env.engine.backends.cpu import DirectKernel, kernel
from rummy_env.engine.bits import CARDS, NO_CARD
from rummy_env.engine.deal import deal_from_stock, start_game, start_round, stock_is_known
from rummy_env.engine.encode import write_observation
from rummy_env.engine.jit import inlined, inner
from rummy_env.engine.legal import is_legal, write_mask
from rummy_env.engine.play import forfeit, play
from rummy_env.engine.state import DRAW, State

REFUSED, PLAYED, LAID_DOWN, DREW_KNOWN_CARD, RESTOCKED, ROUND_ENDED, DECLINED = range(7)


@kernel
def begin(games: Array, seed: int, deck: Row, first_player: int) -> None:
    """Start a game. An empty `deck` and a negative `first_player` leave those to chance."""
    start_game(games[0], seed)
    _deal_as_chosen(games[0], deck, first_player)


@kernel
def redeal(games: Array, deck: Row, first_player: int) -> None:
    """Deal again a round in which nobody has moved, with `begin`'s choices."""
    _deal_as_chosen(games[0], deck, first_player)


@inner
def _deal_as_chosen(game: State, deck: Row, first_player: int) -> None:
    if first_player >= 0:
        game.starter = game.to_move = first_player
    if len(deck):
        game.stock_size = CARDS
        for depth in range(CARDS):
            game.stock[CARDS - 1 - depth] = deck[depth]
        deal_from_stock(game)


@DirectKernel
def step(games: Array, action: int) -> tuple[int, int, int]:
    return play_if_legal(games[0], action)


@inlined
def play_if_legal(game: State, action: int) -> tuple[int, int, int]:
    """Play the move if it is legal.

    Returns what happened, the top discard before a draw, and the seat now to move.
    """
    if not is_legal(game, action):
        return REFUSED, NO_CARD, game.to_move
    top = game.pile[game.pile_size - 1] if is_draw(action) else NO_CARD
    stock_size = game.stock_size
    play(game, action)
    if game.ending:
        return ROUND_ENDED, top, game.to_move
    if is_lay_down(action):
        return LAID_DOWN, top, game.to_move
    if is_draw(action) and game.phase == DRAW:
        return DECLINED, top, game.to_move
    if game.stock_size < stock_size and stock_is_known(game.restock, game.reshuffled):
        return DREW_KNOWN_CARD, top, game.to_move
    return RESTOCKED if game.stock_size > stock_size else PLAYED, top, game.to_move


@kernel
def next_round(games: Array) -> None:
    start_round(games[0])


@kernel
def give_up(games: Array) -> None:
    forfeit(games[0])


@DirectKernel
def observe(games: Array, seat: int, observation: Row, mask: Row) -> None:
    write_observation(games[0], seat, observation)
    write_mask(games[0], seat, mask)
