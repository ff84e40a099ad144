"""`rummy bots`."""

import json
from typing import Annotated

import typer

from rummy_app.commands.options import JsonOption

_LIST_FORMAT = 1
_ABOUT = {
    "expert": "learned; reads the other hands",
    "hard": "learned; holds melds back early",
    "medium": "learned; lays down at once",
    "easy": "learned; discards carelessly",
    "scorer": "learned; plays for points, and melds",
    "holder": "rules; lays down only to go out",
    "counter": "rules; counts the cards",
    "guide": "rules; the usual printed advice",
    "random": "any legal move",
}
_ABOUT_IN_GIN = _ABOUT | {
    "expert": "learned; knows when to wait for gin",
    "hard": "learned; may wait for gin early",
    "medium": "learned; knocks at once",
    "scorer": "learned; plays for points",
    "holder": "rules; waits for gin",
    "counter": "rules; looks one draw ahead",
    "guide": "rules; the EAAI-21 challenge's baseline",
}


def bots(
    rules: Annotated[str, typer.Option(help="basic, match or gin.")] = "basic",
    players: Annotated[int, typer.Option(help="Seats at the table: 2, 3 or 4.")] = 2,
    as_json: JsonOption = False,
) -> None:
    """List the bots that ship, with their measured strength."""
    import dataclasses

    from rich.console import Console

    from rummy_agents.arena.published import published_strength
    from rummy_app import reports
    from rummy_env import Rules

    scores = published_strength(rules, players)
    styles = _ABOUT_IN_GIN if Rules.load(rules).knocking else _ABOUT
    if as_json:
        listed = [dataclasses.asdict(scores[name]) | {"about": styles[name]} for name in styles]
        print(json.dumps({"format": _LIST_FORMAT, "against": "guide", "bots": listed}, indent=2))
        return
    title = f"Games won against copies of guide: {rules.strip().lower()}, {players} players"
    table = reports.new_table(title, "Bot", "Wins", "95% interval", "Games")
    table.add_column("Style")
    for name, about in styles.items():
        score = scores[name]
        wins = f"{score.win_rate:.1%}"
        table.add_row(name, wins, reports.interval(score), f"{score.games:,}", about)
    Console().print(table)
