"""`rummy bots` and `rummy combine`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from rummy_app.commands.options import JsonOption

_ABOUT = {
    "expert": "learned; reads the other hands",
    "hard": "learned; holds melds back early",
    "medium": "learned; lays down at once",
    "easy": "learned; discards carelessly",
    "holder": "rules; lays down only to go out",
    "counter": "rules; counts the cards",
    "guide": "rules; the usual printed advice",
    "random": "any legal move",
}


def bots(
    rules: Annotated[str, typer.Option(help="basic or match.")] = "basic",
    players: Annotated[int, typer.Option(help="Seats at the table: 2, 3 or 4.")] = 2,
    as_json: JsonOption = False,
) -> None:
    """List the bots that ship, with their measured strength."""
    import dataclasses

    from rich.console import Console

    from rummy_agents.published import published_strength
    from rummy_app import reports

    scores = published_strength(rules, players)
    if as_json:
        listed = [dataclasses.asdict(scores[name]) | {"about": _ABOUT[name]} for name in _ABOUT]
        print(json.dumps({"against": "guide", "bots": listed}, indent=2))
        return
    title = f"Games won against copies of guide: {rules.strip().lower()}, {players} players"
    table = reports.new_table(title, "Bot", "Wins", "95% interval", "Games")
    table.add_column("Style")
    for name, about in _ABOUT.items():
        score = scores[name]
        wins = f"{score.win_rate:.1%}"
        table.add_row(name, wins, reports.interval(score), f"{score.games:,}", about)
    Console().print(table)


def combine(
    bots: Annotated[
        list[str], typer.Argument(metavar="BOT...", help="Difficulties, bot files or run folders.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE.safetensors", help="The bot file to write.")],
) -> None:
    """Put bots that were trained for different settings into one file."""
    import rummy_agents
    from rummy_env import RummyError

    if out.suffix.lower() != ".safetensors":
        raise RummyError(f"--out must end in .safetensors, and {out} does not")
    combined = rummy_agents.BotFile.combine([rummy_agents.read_bot_file(bot) for bot in bots])
    combined.save(out)
    print(f"Wrote {out}: {len(combined.networks)} networks, {out.stat().st_size / 1e6:.2f} MB")
