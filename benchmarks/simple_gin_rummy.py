"""Our bots against OpenSpiel's `simple_gin_rummy`, and how often our rules overrule it.

Needs the `openspiel` extra. The matches are those of `rummy eval BOT openspiel:simple_gin_rummy`.
"""

import argparse

import rummy_agents
from rummy_agents import BotLike

OPPONENT = "openspiel:simple_gin_rummy"


def measure(bot: BotLike, deals: int, seed: int) -> str:
    opponents = []

    def opponent(seed: int | None) -> rummy_agents.Bot:
        opponents.append(rummy_agents.load(OPPONENT, seed))
        return opponents[-1]

    score = rummy_agents.evaluate([bot, opponent], "gin", deals=deals, seed=seed).bots[0]
    low, high = score.win_rate_ci
    overruled = sum(each.overruled for each in opponents)
    decisions = sum(each.decisions for each in opponents)
    return (
        f"{score.name} won {score.win_rate:.1%} ({low:.1%} to {high:.1%}) of {score.games:,} "
        f"matches. {overruled:,} of the opponent's {decisions:,} decisions were overruled."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="*", default=["expert", "guide"], metavar="BOT")
    parser.add_argument("--deals", type=int, default=500, help="each is played from both seats")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for bot in options.bots:
        print(measure(bot, options.deals, options.seed), flush=True)


if __name__ == "__main__":
    main()
