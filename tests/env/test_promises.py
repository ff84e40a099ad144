"""What users build on. A failure here means that their bots, logs or code would break.

Add to the files in promised/ as the package grows, but never change a line.
"""

import hashlib
import re
from pathlib import Path

import pytest

import rummy_env
from rummy_env import ACTION_NAMES, CARD_NAMES, LAYOUT, LAYOUTS, BatchEnv, Game, split_observation
from tests.public_names import broken, unpinned


def promised(name):
    return (Path(__file__).parent / "promised" / name).read_text("utf-8").splitlines()


def action_table():
    return [f"{action} {name}" for action, name in enumerate(ACTION_NAMES)]


def observation_layout():
    return [f"{p.name} at {p.offset}, shape {p.shape}, up to {p.high}" for p in LAYOUT.values()]


def transcript(game, moves):
    """The game as text, with a digest after each round of all that every seat observed."""
    seen, turn = hashlib.sha256(), []
    for move in moves:
        view = game.view(game.to_move)
        if not view.history:
            yield f"round {view.round}, {view.discard_pile[0]} turned up"
            yield from (f"  seat {s} holds {' '.join(hand)}" for s, hand in enumerate(game.hands))
        game.step(move)
        for seat in range(game.num_players):
            seen.update(b"".join(array.tobytes() for array in game.observe(seat).values()))
        if move.startswith("draw"):
            (card,) = set(game.hands[view.seat]) - set(view.hand)
            turn = [f"{move} ({card})"]
        else:
            turn.append(move)
        round_over = len(game.rounds) == view.round
        if round_over or move.startswith("discard"):
            yield f"  {view.seat}: {'; '.join(turn)}"
        if round_over:
            result = game.rounds[-1]
            yield f"  {result.ending}, scores {result.scores}, observed {seen.hexdigest()[:16]}"
    yield f"winner {game.winner}"


def test_the_action_table():
    assert action_table() == promised("actions.txt")
    assert (rummy_env.NUM_ACTIONS, rummy_env.ENV_ID) == (563, "rummy-v0")


def test_the_observation_layout():
    assert observation_layout() == promised("layout.txt")
    assert list(CARD_NAMES) == [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"]
    assert rummy_env.env().state_space.shape == (1078 + 5 * 52,)


def test_the_docs_give_the_layout():
    page = (Path(__file__).parents[2] / "docs" / "observations.md").read_text("utf-8")
    for part in LAYOUTS[1].values():
        shape = " x ".join(map(str, part.shape))
        assert f"| `{part.name}` | {part.offset} | {shape} | {part.high} |" in page


def test_the_public_names_and_their_arguments():
    assert broken(rummy_env, promised("names.txt")) == {}
    assert unpinned(rummy_env, promised("names.txt")) == []
    assert rummy_env.env is rummy_env.RummyEnv


@pytest.mark.parametrize("rules", ["basic", "match"])
def test_a_recorded_game(rules):
    heading, *lines = promised(f"{rules}_game.txt")
    players, seed = map(int, re.findall(r"\d+", heading))
    turns = [found[1] for line in lines if (found := re.match(r"  \d: (.*)", line))]
    moves = [move.partition(" (")[0] for turn in turns for move in turn.split("; ")]
    assert list(transcript(Game(rules, players, seed), moves)) == lines


def test_the_games_that_a_seed_gives_a_batch():
    batch = BatchEnv(2, {"max_turns": 1})
    dealt = [batch.reset(seed=1)]
    for _ in range(2):
        batch.step(batch.observe()["action_mask"].argmax(axis=1))
    dealt.append(batch.observe())
    hands = [split_observation(each["observation"])["hand"][1].nonzero()[0] for each in dealt]
    assert [" ".join(CARD_NAMES[card] for card in hand) for hand in hands] == [
        "AC 2C 5C 6C 8C 3D JD 7H 9H 4S",
        "4D 9D 5H TH QH KH 2S 4S 8S TS",
    ]
