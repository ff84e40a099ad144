"""How often `expert`'s best move stays the same when it is told less than its seat has seen."""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np

import rummy_agents
from rummy_env import CARD_NAMES, Game, Observation, observation_from_view, split_observation

ON_THE_TABLE = "rules", "seat", "phase", "hand", "hand_sizes", "melds", "taken"
FIRST_SEED = 7_000_000


def descriptions(game: Game, seat: int) -> Iterator[tuple[str, dict[str, Any]]]:
    view = game.view(seat).to_dict()
    table = {key: view[key] for key in ON_THE_TABLE}
    top = table | {"discard_pile": view["discard_pile"][-1:]}
    yield "top card", top
    top = top | {"stock_size": view["stock_size"]}
    yield "top card, stock size", top
    planes = split_observation(game.observe(seat)["observation"])["shown"][: game.num_players]
    shown = [[CARD_NAMES[c] for c in np.flatnonzero(p)] for p in np.roll(planes, seat, axis=0)]
    shown[seat] = []
    yield "top card, stock size, what they took", top | {"shown": shown}
    yield "whole pile", table | {"discard_pile": view["discard_pile"]}


def chances(bot: Any, observation: Observation) -> np.ndarray:
    return bot.predict({key: row[None] for key, row in observation.items()})[0][0]


def measure(players: int, rounds: int) -> None:
    bot = rummy_agents.load("expert", seed=0)
    same: dict[str, np.ndarray] = {}
    choices = np.zeros(rounds)
    for index in range(rounds):
        game = Game("basic", players, seed=FIRST_SEED + index)
        while (seat := game.to_move) is not None:
            seen = game.observe(seat)
            full = chances(bot, seen)
            if np.count_nonzero(full) > 1:
                choices[index] += 1
                for name, position in descriptions(game, seat):
                    best = chances(bot, observation_from_view(position)).argmax()
                    same.setdefault(name, np.zeros(rounds))[index] += best == full.argmax()
            game.step(bot.act(seen))
    print(f"{players} players: {choices.sum():,.0f} choices in {rounds} rounds")
    # A round's positions are alike, so the interval resamples whole rounds.
    samples = np.random.default_rng(0).integers(rounds, size=(2000, rounds))

    def share(hits: np.ndarray) -> str:
        low, high = np.percentile(hits[samples].sum(1) / choices[samples].sum(1), [2.5, 97.5])
        return f"{hits.sum() / choices.sum():.1%} ({low:.1%} to {high:.1%})"

    for name, hits in same.items():
        print(f"  {name:38} {share(hits)}, a gain of {share(hits - same['top card'])}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--players", type=int, default=2)
    measure(**vars(parser.parse_args()))
