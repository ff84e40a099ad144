"""The kernels behind `BatchEnv`. Row `i` of each input and output is for `games[chosen[i]]`."""

from rummy_env._support.arrays import Array
from rummy_env.engine.chance import scramble
from rummy_env.engine.deal import start_game, start_round
from rummy_env.engine.encode import write_observation
from rummy_env.engine.jit import kernel
from rummy_env.engine.legal import is_legal, random_action, write_mask
from rummy_env.engine.play import forfeit, play
from rummy_env.engine.state import NOBODY, OVER, PLAYING

ALL_LEGAL = -1
MOVER = -1  # in place of a seat: whichever is to move
_NEXT_GAME = -2  # the index, in a game's random stream, of its successor's seed


@kernel
def begin(games: Array, chosen: Array, seeds: Array) -> None:
    for row in range(len(chosen)):
        start_game(games[chosen[row]], seeds[row])


@kernel
def first_illegal(games: Array, chosen: Array, actions: Array) -> int:
    """The number of the first game whose action is illegal, or ALL_LEGAL."""
    for row in range(len(chosen)):
        if not is_legal(games[chosen[row]], actions[row]):
            return int(chosen[row])
    return ALL_LEGAL


@kernel
def step(
    games: Array,
    finals: Array,
    forfeit_points: float,
    chosen: Array,
    actions: Array,
    rewards: Array,
    terminated: Array,
    truncated: Array,
    round_ended: Array,
    observations: Array,
    masks: Array,
    players: Array,
    melds: Array,
) -> None:
    """Play a move in each game. A round that ends is copied to `finals`, and the next is dealt.

    Rewards are for points where `forfeit_points`, the cost of an illegal move, is above zero.
    """
    for row in range(len(chosen)):
        game = games[chosen[row]]
        mover = game.to_move
        before = game.scores[mover]
        # Only the mover ever scores, so one seat's gain, paid by the rest, is the whole reward.
        seat, gain = mover, 0.0
        if is_legal(game, actions[row]):
            play(game, actions[row])
            if forfeit_points:
                gain = game.scores[mover] - before
            elif game.winner != NOBODY:
                seat, gain = game.winner, 1.0
        else:
            forfeit(game)
            gain = -(forfeit_points or 1.0)
        share = -gain / (game.num_players - 1) if gain else 0.0
        for other in range(game.num_players):
            rewards[row, other] = gain if other == seat else share

        truncated[row] = game.truncated
        terminated[row] = game.phase == OVER and not game.truncated
        round_ended[row] = game.ending != PLAYING
        if game.ending != PLAYING:
            finals[chosen[row]] = game
            if game.phase == OVER:
                start_game(game, scramble(game.seed, _NEXT_GAME))
            else:
                start_round(game)
        players[row] = game.to_move
        write_observation(game, players[row], observations[row])
        write_mask(game, players[row], masks[row], melds)


@kernel
def observe(
    games: Array, chosen: Array, observations: Array, masks: Array, seats: Array, melds: Array
) -> None:
    """Observe each game from a seat. MOVER in `seats` is replaced by the seat to move."""
    for row in range(len(chosen)):
        game = games[chosen[row]]
        if seats[row] == MOVER:
            seats[row] = game.to_move
        write_observation(game, seats[row], observations[row])
        write_mask(game, seats[row], masks[row], melds)


@kernel
def random_actions(games: Array, seed: int, chosen: Array, actions: Array, melds: Array) -> None:
    for row in range(len(chosen)):
        actions[row] = random_action(games[chosen[row]], scramble(seed, chosen[row]), melds)
