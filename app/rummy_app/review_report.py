"""A review for the terminal, of one game or of many."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from rummy_agents import GRADES, Review, ReviewedMove
from rummy_agents.coach.between_rounds import chances_after_rounds
from rummy_agents.coach.many_games import Summary
from rummy_app.reports import new_table
from rummy_env import Game
from rummy_env.rendering.captions import counted

_ERRORS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}
_STYLES = dict(zip(GRADES, ("green", "", "yellow", "dark_orange", "bold red"), strict=True))
_BARS, _GRAPH_WIDTH = "▁▂▃▄▅▆▇█", 56
_MOST_LISTED = 10


def review_report(review: Review, game: Game, every_move: bool = False) -> RenderableType:
    """The costliest errors first, or every move in order. `game` is as far as it was reviewed."""
    whose = "Your" if review.name == "You" else f"{review.name}'s"
    title = Text(f"{whose} {review.goal}, as {review.bot} sees it", "bold")
    if not review.moves:
        return Group(title, "There are no moves to review.")
    errors = sorted((m for m in review.moves if m.grade in _ERRORS), key=lambda m: -m.cost)
    listed = review.moves if every_move else errors[:_MOST_LISTED]
    parts: list[RenderableType] = [title, _summary(review, game)]
    if listed:
        parts += ["", _moves(listed, review.goal == "match")]
    if len(listed) < len(errors):
        parts.append(Text(f"\nThese are the {len(listed)} costliest of {len(errors)}.", "dim"))
    return Group(*parts)


def summary_report(summary: Summary) -> RenderableType:
    """Each player's cost a round and counts by grade, in a table for each goal."""
    parts: list[RenderableType] = [
        Text(f"{counted(summary.games, 'game')}, reviewed by {summary.bot}", "bold")
    ]
    for goal in dict.fromkeys(player.goal for player in summary.players):
        title = f"Cost is the mean for a round, in points of the chance of winning the {goal}."
        table = new_table("", "Player", "Games", "Rounds", "Cost", *map(str.capitalize, GRADES))
        for player in summary.players:
            if player.goal == goal:
                sizes = f"{player.games:,}", f"{player.rounds:,}"
                grades = (Text(f"{player.grades[grade]:,}", _STYLES[grade]) for grade in GRADES)
                table.add_row(
                    Text(player.name), *sizes, f"{100 * player.cost_per_round:.1f}", *grades
                )
        parts += ["", table, Text(title, "dim")]
    return Group(*parts)


def _summary(review: Review, game: Game) -> Table:
    grades = [move.grade for move in review.moves if not move.played_by]
    counts = [
        Text(f"{count} {grade if count == 1 else _ERRORS.get(grade, grade)}", _STYLES[grade])
        for grade in GRADES
        if (count := grades.count(grade))
    ]
    chances = _chances(review, game)
    shown = min(len(chances), _GRAPH_WIDTH)
    samples = (chances[index * (len(chances) - 1) // max(shown - 1, 1)] for index in range(shown))
    graph = "".join(_BARS[min(int(chance * len(_BARS)), len(_BARS) - 1)] for chance in samples)
    rows = Table.grid(padding=(0, 2))
    rows.add_column(style="cyan")
    rows.add_row("Chance", f"{chances[0]:.0%} {graph} {chances[-1]:.0%}")
    rows.add_row("Moves", Text(", ").join(counts))
    rows.add_row("Cost", f"{100 * review.total_cost:.1f} points of winning chance in all")
    return rows


def _chances(review: Review, game: Game) -> list[float]:
    """Before each move, and after each round."""
    ends = enumerate(chances_after_rounds(game, review.seat), 1)
    by_round = [*((move.round, move.chance) for move in review.moves), *ends]
    return [chance for _, chance in sorted(by_round, key=lambda each: each[0])]


def _moves(moves: Sequence[ReviewedMove], in_rounds: bool) -> Table:
    rows = Table(box=None, pad_edge=False, header_style="cyan")
    for heading in ["Round"] * in_rounds + ["Turn", "Chance", "Cost"]:
        rows.add_column(heading, justify="right")
    rows.add_column("Move")
    for move in moves:
        played = Text.assemble((move.move, "bold"), ": ", (move.grade, _STYLES[move.grade]))
        if move.played_by:
            played.append(f", played by {move.played_by}")
        if move.cost:
            played.append(f". Best: {move.best}")
        figures = str(move.turn), f"{move.chance:.0%}", f"{100 * move.cost:.1f}"
        told = Text.assemble(played, "\n", (move.reason, "dim"))
        rows.add_row(*[str(move.round)] * in_rounds, *figures, told)
    return rows
