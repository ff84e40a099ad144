"""The `rummy` command."""

import os
from typing import Annotated

import typer

from rummy_app.commands.advise import advise
from rummy_app.commands.bots import bots
from rummy_app.commands.combine import combine
from rummy_app.commands.evaluate import evaluate
from rummy_app.commands.exploit import exploit
from rummy_app.commands.export import export
from rummy_app.commands.learn_costs import learn_costs
from rummy_app.commands.play import play
from rummy_app.commands.plot import plot
from rummy_app.commands.replay import replay
from rummy_app.commands.review import review
from rummy_app.commands.running import guarded
from rummy_app.commands.tournament import tournament
from rummy_app.commands.train import train

app = typer.Typer(
    help="Train, measure, export and play Rummy bots.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("train")(guarded(train))
app.command("plot")(guarded(plot))
app.command("eval")(guarded(evaluate))
app.command("tournament")(guarded(tournament))
app.command("exploit")(guarded(exploit))
app.command("export")(guarded(export))
app.command("advise")(guarded(advise))
app.command("play")(guarded(play))
app.command("replay")(guarded(replay))
app.command("review")(guarded(review))
app.command("learn-costs")(guarded(learn_costs))
app.command("bots")(guarded(bots))
app.command("combine")(guarded(combine))


def _show_version(asked: bool) -> None:
    if asked:
        from rummy_env import __version__  # only now, since `--help` should not wait for it

        typer.echo(f"rummy-env {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """The options that come before any command."""
    # Torch's threads spin while they wait, which is many times slower on a busy machine. The
    # trainer gains from that when the machine is idle, and so counts the free cores itself.
    if context.invoked_subcommand != "train":
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")


def main() -> None:
    app(prog_name="rummy")
