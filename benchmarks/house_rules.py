"""A bot against the three rule bots under house rules, as a table for docs/rules.md."""

import argparse
import math

from rummy_agents import evaluate
from rummy_env import Rules

SEED = 9001  # for published figures alone: never train or choose a bot with it
RIVALS = ("guide", "counter", "holder")
SETTINGS = {
    "`printed`": (Rules.load("printed"), 2_400),
    "`must_discard`, `meld_first`": (Rules(must_discard=True, meld_first=True), 12_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", nargs="?", default="expert")
    bot = parser.parse_args().bot
    print("| Rules | Players |", " | ".join(f"`{rival}`" for rival in RIVALS), "| Games in each |")
    print("|---" * (len(RIVALS) + 3) + "|")
    for name, (rules, games) in SETTINGS.items():
        for players in (2, 4):
            cells = []
            for rival in RIVALS:
                score = evaluate(
                    [bot, rival], rules, players, math.ceil(games / players), SEED
                ).bots[0]
                margin = max(abs(bound - score.win_rate) for bound in score.win_rate_ci)
                cells.append(f"{100 * score.win_rate:.1f} ±{100 * margin:.1f}")
            print(f"| {name} | {players} | {' | '.join(cells)} | {games:,} |", flush=True)


if __name__ == "__main__":
    main()
