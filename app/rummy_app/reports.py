"""Evaluations and standings as terminal tables."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from rummy_agents import Evaluation, Score, Standings
from rummy_agents.arena.games import MAX_GAME_MOVES, MAX_ROUND_MOVES
from rummy_agents.arena.tournaments import wording
from rummy_env.rendering.captions import counted

if TYPE_CHECKING:  # the trainer needs torch, and evaluating does not
    from rummy_training import Challenger


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal's standard error, moved by calls of (done, total)."""
    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False
    ) as progress:
        task = progress.add_task(label, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)


def setting_name(evaluation: Evaluation) -> str:
    return f"{evaluation.rules.name}, {evaluation.num_players} players"


def interval(score: "Score | Challenger") -> str:
    low, high = score.win_rate_ci
    return f"{100 * low:.1f} to {high:.1%}"


def rate_with_error(score: Score) -> str:
    """A win rate in percent, with the larger side of its interval."""
    low, high = score.win_rate_ci
    return (
        f"{100 * score.win_rate:.1f} ±{100 * max(high - score.win_rate, score.win_rate - low):.1f}"
    )


def new_table(title: str, first: str, *numeric: str) -> Table:
    """A table whose title and headings are shown as they are, never read as markup."""
    table = Table(
        title=Text(title, "bold"),
        title_justify="left",
        min_width=len(title),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=(0, 0, 0, 1),
        pad_edge=False,
    )
    table.add_column(Text(first), overflow="fold")
    for heading in numeric:
        table.add_column(Text(heading), justify="right", overflow="fold")
    return table


def evaluation_tables(evaluation: Evaluation) -> Group:
    title = f"{setting_name(evaluation)}: {counted(evaluation.deals, 'deal')}, each from every seat"
    summary = new_table(title, "Bot", *_SCORE_HEADINGS, "Rating")
    for score in evaluation.bots:
        summary.add_row(Text(score.name), *_score_cells(score), _rating(score))
    if len(evaluation.bots) == 2:
        return Group(summary, *_notes(evaluation.bots[:1]), *_forfeits(evaluation.bots))

    names = [score.name for score in evaluation.bots]
    cross = new_table("% of games won by the row, against copies of the column", "", *names)
    for name, row in zip(names, evaluation.cross_table, strict=True):
        cross.add_row(Text(name), *(rate_with_error(score) if score else "" for score in row))
    return Group(summary, *_notes(evaluation.bots), *_forfeits(evaluation.bots), "", cross)


def rivals_table(evaluations: Sequence[Evaluation]) -> Group:
    """One bot's results against each of several others."""
    first = evaluations[0]
    title = f"{first.bots[0].name}: {setting_name(first)}, each deal from every seat"
    table = new_table(title, "Against", *_SCORE_HEADINGS)
    for own, rival in (evaluation.bots for evaluation in evaluations):
        table.add_row(Text(rival.name), *_score_cells(own))
    rivals = [evaluation.bots[1] for evaluation in evaluations]
    forfeits = (note for evaluation in evaluations for note in _forfeits(evaluation.bots))
    return Group(table, *_notes(rivals), *forfeits)


def standings_tables(standings: Standings, width: int) -> Group:
    """The ranking, the cross-table in as many parts as `width` needs, and the forfeits."""
    ranked = [standings.bots[index] for index in standings.ranking]
    digits = len(str(len(ranked)))
    names = [Text(f"{place:>{digits}} {bot.name}") for place, bot in enumerate(ranked, start=1)]
    table = new_table(wording.title(standings), "Entrant", *wording.HEADINGS)
    for column in table.columns[1:]:
        column.no_wrap = True
    rows = [wording.cells(bot) for bot in ranked]
    columns = zip(wording.HEADINGS, *rows, strict=True)
    figures = sum(len("  ") + max(map(len, column)) for column in columns)
    table.columns[0].max_width = max(width - figures, 12)
    table.columns[0].no_wrap, table.columns[0].overflow = True, "ellipsis"
    for name, row in zip(names, rows, strict=True):
        table.add_row(name, *row)
    parts: list[RenderableType] = [table, Text(wording.footnote(standings), "dim")]
    for cross in _cross_tables(standings, names, width):
        parts += ["", cross]
    if any(bot.forfeits for bot in ranked):
        parts += ["", Text("Forfeits", "bold")]
    for bot in ranked:
        if last := bot.last_forfeit:
            parts.append(Text(f"{bot.name}: {wording.forfeit_counts(bot)}"))
            said = [line[-200:] for line in last.output.splitlines()[-1:] if line != last.detail]
            cause = "\nIt printed: ".join([f"The last: {last.detail}", *said])
            parts.append(Padding.indent(Text(cause, "dim"), 2))
    return Group(*parts)


def _cross_tables(standings: Standings, names: Sequence[Text], width: int) -> Iterator[Table]:
    ranking, title = standings.ranking, wording.cross_title(standings)
    name_width = min(max(name.cell_len for name in names), width // 3)
    at_once = max((width - name_width) // len("  100"), 1)
    for first in range(0, len(ranking), at_once):
        columns = ranking[first : first + at_once]
        table = new_table(title, "", *(str(first + n + 1) for n in range(len(columns))))
        table.columns[0].max_width, table.columns[0].no_wrap = name_width, True
        table.columns[0].overflow = "ellipsis"
        for name, row in zip(names, ranking, strict=True):
            shares = (wording.share_won(standings.cross_table[row][each]) for each in columns)
            table.add_row(name, *("" if each is None else f"{100 * each:.0f}" for each in shares))
        yield table


_SCORE_HEADINGS = "Wins", "95% interval", "Points", "Margin", "Stalemates"


def _score_cells(score: Score) -> tuple[str, ...]:
    return (
        f"{score.win_rate:.1%}",
        interval(score),
        f"{score.points_per_round:.1f}",
        _margin(score),
        f"{score.stalemate_rate:.1%}",
    )


def _rating(score: Score) -> str:
    error = f" ±{score.rating_ci[1] - score.rating:.0f}" if score.rating_ci else ""
    return f"{round(score.rating):+}{error}"


def _margin(score: Score) -> str:
    if score.margin is None:
        return ""
    error = f" ±{score.margin_ci[1] - score.margin:.1f}" if score.margin_ci else ""
    return f"{score.margin:+z.1f}{error}"


def _forfeits(scores: Sequence[Score]) -> Iterator[Text]:
    for score in scores:
        if score.forfeits:
            yield Text(f"{score.name} forfeited {score.forfeits:,} of {score.games:,} games.")


def _notes(scores: Sequence[Score]) -> Iterator[Text]:
    yield Text(
        f"{scores[0].games:,} games a row. Margin is points a round, less the other seats' mean.",
        "dim",
    )
    if counts := [f"{each.abandoned:,} of {each.name}'s" for each in scores if each.abandoned]:
        yield Text(
            f"Games abandoned with no winner, after {MAX_ROUND_MOVES:,} moves in a round or "
            f"{MAX_GAME_MOVES:,} in all: {', '.join(counts)}."
        )
