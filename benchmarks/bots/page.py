"""docs/bots.md, from the stored results and the text in `page.md`."""

import shutil
import string
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from benchmarks.bots import challengers, choices, habits, margins, networks, stages, strength
from benchmarks.bots.common import SEED, SETTINGS, read
from rummy_agents import DIFFICULTIES, Score, read_bot_file
from rummy_agents.arena.published import STRENGTH_FILE
from rummy_app.reports import rate_with_error
from rummy_env._support.files import shipped
from rummy_training import plot

DOCS = Path(__file__).parents[2] / "docs"


def write(runs: Path) -> None:
    (DOCS / "bots.md").write_text(text(), encoding="utf-8")
    if (curve := runs / "expert" / "curve.png").exists():
        shutil.copyfile(curve, DOCS / "images" / "expert-learning.png")
    for name in ("choices", "stages"):
        if (runs / name).exists():
            plot(runs / name, DOCS / "images" / f"{name}.png")


def text() -> str:
    tables = read(STRENGTH_FILE)["settings"]
    template = string.Template(Path(__file__).with_name("page.md").read_text(encoding="utf-8"))
    return template.substitute(
        seed=SEED,
        files=_files(),
        expert=_by_setting(tables, [("expert", rival) for rival in strength.RIVALS]),
        ladder=_by_setting(tables, strength.LADDER),
        stalemates=_stalemates(tables),
        cross_tables="\n\n".join(_cross_table(name, table) for name, table in tables.items()),
        challengers=_challengers(),
        gin_stages=_gin_stages(),
        gin_minutes=stages.MINUTES,
        match_stages=_match_stages(),
        habits=_habits(),
        choices=_choices(),
        choice_steps=f"{choices.STEPS:,}",
        choice_games=f"{2 * choices.DEALS:,}",
        margins=_margins(),
        scorer_size=_size("scorer"),
        networks=_networks(),
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["---:"] * (len(headings) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows))


def _rate(score: dict[str, Any]) -> str:
    return rate_with_error(Score(**score))


def _size(name: str) -> str:
    return f"{(shipped('checkpoints') / f'{name}.safetensors').stat().st_size / 1e3:,.0f} kB"


def _files() -> str:
    rows = []
    for name in DIFFICULTIES:
        networks = read_bot_file(name).networks
        runs = [network.runs[-1] for network in networks]  # earlier ones made another of them
        rows.append(
            [
                f"`{name}`",
                str(len(networks)),
                f"{sum(w.size for network in networks for w in network.weights.values()):,}",
                _size(name),
                f"{sum(run['steps'] for run in runs) / 1e6:.1f}M",
                f"{sum(run['seconds'] for run in runs) / 60:.1f}",
            ]
        )
    return _table(["Bot", "Networks", "Weights", "File", "Steps", "Minutes on one core"], rows)


def _by_setting(tables: dict[str, Any], pairs: Sequence[tuple[str, str]]) -> str:
    headings = ["Setting", *(f"`{bot}` v `{rival}`" for bot, rival in pairs), "Games in each"]
    rows = []
    for setting, table in tables.items():
        scores = [table[bot][rival] for bot, rival in pairs]
        rows.append([setting, *map(_rate, scores), f"{min(s['games'] for s in scores):,}"])
    return _table(headings, rows)


def _stalemates(tables: dict[str, Any]) -> str:
    rows = [
        [setting, *(f"{table[name][name]['stalemate_rate']:.1%}" for name in DIFFICULTIES)]
        for setting, table in tables.items()
    ]
    return _table(["Setting", *(f"`{name}`" for name in DIFFICULTIES)], rows)


def _cross_table(setting: str, table: dict[str, Any]) -> str:
    bots = strength.BOTS
    rows = [
        [f"`{bot}`", *("" if bot == rival else _rate(table[bot][rival]) for rival in bots)]
        for bot in bots
    ]
    games = sorted(table[bot][rival]["games"] for bot in bots for rival in bots)
    heading = f"### {setting}\n\nFrom {games[0]:,} to {games[-1]:,} games in a cell."
    return f"{heading}\n\n{_table(['', *(f'`{bot}`' for bot in bots)], rows)}"


def _challengers() -> str:
    results = read(challengers.FILE)
    rows = [
        [
            f"Against `{target}`, from {f'the weights of `{init}`' if init else 'scratch'}",
            f"{results[name]['minutes']:g}",
            f"{results[name]['steps'] / 1e6:.1f}M",
            _rate(results[name]["score"]),
            f"{results[name]['score']['games']:,}",
        ]
        for name, (target, init) in challengers.CHALLENGERS.items()
    ]
    return _table(["Challenger", "Minutes", "Steps", "It wins", "Games"], rows)


def _gin_stages() -> str:
    results = read(stages.FILE)
    rows = [
        [f"{label}, seed {seed}", f"{results[name]['steps'][index] / 1e6:.1f}M"]
        + [_rate(results[name]["scores"][rival][index]) for rival in stages.GIN_RIVALS]
        + [f"{results[name]['scores']['guide'][index]['games']:,}"]
        for name, (label, _) in stages.GIN_RUNS.items()
        for index, seed in enumerate(stages.SEEDS)
    ]
    rivals = (f"v `{rival}`" for rival in stages.GIN_RIVALS)
    return _table(["Run", "Steps", *rivals, "Matches in each"], rows)


def _match_stages() -> str:
    results = read(stages.FILE)
    rows = [
        [
            label,
            f"{results[name]['steps'] / 1e6:.1f}M",
            _rate(results[name]["score"]),
            f"{results[name]['score']['games']:,}",
        ]
        for name, (label, _) in stages.HABITS.items()
    ]
    return _table(["Challenger", "Steps", "v `expert`", "Matches"], rows)


def _habits() -> str:
    settings = read(habits.FILE)["settings"]
    rows = [
        [
            habit,
            *(_share(*each[habit]) for each in settings.values()),
        ]
        for habit in next(iter(settings.values()))
    ]
    return _table(["", *(f"{rules}, {players}" for rules, players in SETTINGS.values())], rows)


def _share(shown: int, chances: int) -> str:
    return f"{shown / chances:.0%} of {chances:,}" if chances else "never arose"


def _margins() -> str:
    results = read(margins.FILE)

    def cell(score: dict[str, Any]) -> str:
        low, high = score["margin_ci"]
        return f"{score['margin']:+.1f} ±{(high - low) / 2:.1f} in {score['games']:,}"

    sizes = [results[str(size)] for size in margins.SIZES]
    rows = [
        *(
            [f"Margin v `{rival}`", *(cell(each["scores"][rival]) for each in sizes)]
            for rival in margins.RIVALS
        ),
        ["Rounds won v `expert`", *(_rate(each["scores"]["expert"]) for each in sizes)],
        ["Had melded when it lost to itself", *(_share(*each["melding"]) for each in sizes)],
    ]
    return _table(["", *(f"{size} players" for size in margins.SIZES)], rows)


def _networks() -> str:
    rows = [
        [
            f"[{name}](../examples/{name}_network.py)",
            f"{result['steps']:,}",
            f"{result['processor_seconds']:.0f}",
            _rate(result["score"]),
            f"{result['score']['games']:,}",
        ]
        for name, result in read(networks.FILE).items()
    ]
    return _table(["Network", "Steps", "Processor seconds", "v `guide`", "Games"], rows)


def _choices() -> str:
    results, rows = read(choices.FILE), []
    for name, (label, _) in choices.CHOICES.items():
        row = [label, f"{results[name]['processor_seconds']:.0f}"]
        for rival in choices.RIVALS:
            rates = choices.win_rates(results[name], rival)
            gap = rates.mean() - choices.win_rates(results["default"], rival).mean()
            row.append(f"{rates.mean():.1f} ({rates.min():.1f} to {rates.max():.1f})")
            row.append(
                "" if name == "default" else f"{gap:+.1f} ±{choices.noise(results, rival):.1f}"
            )
        rows.append(row)
    headings = [heading for rival in choices.RIVALS for heading in (f"v `{rival}`", "Gap")]
    return _table(["", "Processor seconds", *headings], rows)
