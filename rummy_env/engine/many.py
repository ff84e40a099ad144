"""What `BatchEnv` does with each of its games."""

from rummy_env._support.arrays import Array, Row
from rummy_env.engine.chance import scramble
from rummy_env.engine.deal import start_game, start_round
from rummy_env.engine.encode import write_observation
from rummy_env.engine.instructions import copy_state
from rummy_env.engine.jit import Shared, per_game
from rummy_env.engine.knock import is_undercut
from rummy_env.engine.legal import is_legal, random_action, write_mask
from rummy_env.engine.play import forfeit, play
from rummy_env.engine.rewards import forfeit_reward, move_reward, share_of_others
from rummy_env.engine.state import OVER, PLAYING, State

MOVER = -1  # in place of a seat: whichever is to move
_NEXT_GAME = -2  # the index, in a game's random stream, of its successor's seed


@per_game
def begin(game: State, seed: int) -> None:
    start_game(game, seed)


@per_game
def allows(game: State, action: int) -> bool:
    return is_legal(game, action)


@per_game
def step(
    game: State,
    final: State,
    action: int,
    for_points: Shared[bool],
    rewards: Array,
    observation: Row,
    mask: Row,
) -> tuple[bool, bool, bool, int]:
    """Play a move, or forfeit. A round that ends is copied to `final`, and the next is dealt.

    Returns terminated, truncated, whether a round ended, and the seat that is now observed.
    """
    mover = game.to_move
    if is_legal(game, action):
        before = game.scores[mover]
        play(game, action)
        scored = game.scores[mover] - before
        if is_undercut(game):
            scored -= game.round_scores[1 - mover]
        seat, gain = move_reward(for_points, mover, scored, game.winner)
    else:
        forfeit(game)
        seat, gain = mover, forfeit_reward(for_points, game, game.num_players)
    share = share_of_others(gain, game.num_players)
    for other in range(game.num_players):
        rewards[other] = share
    rewards[seat] = gain

    over, truncated, round_ended = game.phase == OVER, game.truncated != 0, game.ending != PLAYING
    if round_ended:
        copy_state(final, game)
        if over:
            start_game(game, scramble(game.seed, _NEXT_GAME))
        else:
            start_round(game)
    mover = game.to_move
    write_observation(game, mover, observation)
    write_mask(game, mover, mask)
    return over and not truncated, truncated, round_ended, mover


@per_game
def observe(game: State, seat: int, observation: Row, mask: Row) -> int:
    """Observe from a seat, or from the MOVER's, and return which that was."""
    observer = game.to_move if seat == MOVER else seat
    write_observation(game, observer, observation)
    write_mask(game, observer, mask)
    return int(observer)


@per_game
def pick_at_random(game: State, number: int, seed: Shared[int]) -> int:
    return random_action(game, scramble(seed, number))
