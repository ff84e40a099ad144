"""`rummy train`."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from rummy_app.commands.running import INTERRUPTED


def train(
    config: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="A shipped recipe, or a TOML file.")
    ] = None,
    rules: Annotated[str | None, typer.Option(help="A preset's name, or a TOML file.")] = None,
    players: Annotated[int | None, typer.Option(help="Seats at the table: 2, 3 or 4.")] = None,
    minutes: Annotated[float | None, typer.Option(help="The run's whole budget, in time.")] = None,
    steps: Annotated[
        int | None, typer.Option(help="The budget in decisions, which makes a run repeatable.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Decides the first weights and deals.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run's folder; else a new one in runs/.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in --out.")] = False,
    init: Annotated[
        str | None, typer.Option(metavar="BOT", help="Start from this learned bot's weights.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="BOT", help="Play every game against this bot.")
    ] = None,
    network: Annotated[
        str | None, typer.Option(metavar="MODULE:FACTORY", help="Train a torch module of your own.")
    ] = None,
    reward: Annotated[
        str | None, typer.Option(help="What to play for: win, points or MODULE:FUNCTION.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change any recipe key. May be repeated."),
    ] = None,
    seeds: Annotated[
        str | None, typer.Option(metavar="0,1,2", help="A run for each, in DIR/seed0 and so on.")
    ] = None,
    threads: Annotated[int | None, typer.Option(help="Threads for torch.")] = None,
    device: Annotated[str, typer.Option(help="Where the network runs: cpu, cuda, ...")] = "cpu",
) -> None:
    """Train a bot by self-play PPO. Options override the recipe's keys."""
    if steps is not None and threads is None:
        # A repeatable run cannot drop a thread when the machine gets busy, so its threads should
        # sleep while they wait, and not spin. Torch reads this once, when it is imported.
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    import rummy_training
    from rummy_app.training_display import closing_words, training_display
    from rummy_training.overrides import parse_overrides

    options: dict[str, Any] = {"rules": rules, "players": players, "reward": reward, "seed": seed}
    options |= {"minutes": minutes, "steps": steps, "init": init, "against": against}
    options |= {"network": network, "overrides": parse_overrides(assignments or ())}
    options |= {"out": out, "resume": resume, "threads": threads, "device": device}
    numbers = None if seeds is None else _seeds(seeds)
    with training_display(several=numbers is not None) as options["on_update"]:
        if numbers is None:
            reports = [rummy_training.train(config, **options)]
        else:
            reports = rummy_training.train_seeds(numbers, config, **options)
    if os.environ.get("RANK", "0") == "0":
        for report in reports:
            # A folder's name need not be UTF-8.
            typer.echo(os.fsencode(closing_words(report, numbers)))
    if reports[-1].progress < 1:
        raise typer.Exit(INTERRUPTED)


def _seeds(text: str) -> list[int]:
    from rummy_env import RummyError
    from rummy_env._support.checks import brief

    try:
        return [int(seed) for seed in text.replace(",", " ").split()]
    except ValueError:
        raise RummyError(f"--seeds takes whole numbers, such as 0,1,2, not {brief(text)}") from None
