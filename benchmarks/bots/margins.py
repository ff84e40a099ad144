"""How many points `scorer` gains on each other bot, and how often it melds before going out."""

from typing import Any

import numpy as np

from benchmarks.bots.common import RESULTS, SEED, fingerprint, plain, write
from rummy_agents import RULE_BOTS, evaluate, load
from rummy_env import BatchEnv

FILE = RESULTS / "margins.json"
RIVALS = ("expert", *reversed(RULE_BOTS))
SIZES = (2, 3, 4)
_GAMES = 2400
_GAMES_AGAINST_EXPERT = {2: 12_000, 3: 60_000, 4: 240_000}  # its margins there are narrow
_SEEDS = {2: SEED, 3: SEED, 4: SEED + 1}  # SEED's deals had a part in choosing the network for four
_ROUNDS_WATCHED = 1000


def measure() -> None:
    results: dict[str, Any] = {"files": {name: fingerprint(name) for name in ("scorer", "expert")}}
    for size in SIZES:
        scores = {}
        for rival in RIVALS:
            games = _GAMES_AGAINST_EXPERT[size] if rival == "expert" else _GAMES
            score = evaluate(["scorer", rival], "basic", size, games // size, _SEEDS[size]).bots[0]
            scores[rival] = plain(score)
            print(f"{size} players: scorer v {rival} {score.margin:+.1f}", flush=True)
        results[str(size)] = {"scores": scores, "melding": losers_that_melded("scorer", size)}
    write(FILE, results)


def losers_that_melded(name: str, size: int, rounds: int = _ROUNDS_WATCHED) -> list[int]:
    """Among copies of a bot: how many seats that did not go out had scored, and of how many."""
    bot, batch, games = load(name, SEED), BatchEnv(rounds, "basic", size), np.arange(rounds)
    batch.reset(SEED)
    while len(games):
        *_, terminated, truncated = batch.step(bot.act_batch(batch.observe(games=games)), games)
        games = games[~(terminated | truncated)]
    results = batch.results(np.arange(rounds))
    scores = results.scores[results.went_out[:, None] != np.arange(size)]
    return [int(np.count_nonzero(scores)), len(scores)]
