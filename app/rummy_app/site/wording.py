"""What the server says of a table's rules, as tables for `local/wording.js`."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from types import SimpleNamespace
from typing import Any, cast

from rummy_app.site.tabulating import Row, tabulate
from rummy_app.table.results import why_nobody_went_out
from rummy_app.table.web.messages import Message
from rummy_env import PRESETS, Event, Rules, View
from rummy_env.engine.bits import CARDS
from rummy_env.events import ENDINGS
from rummy_env.rendering import rulebook

_POSITION: dict[str, Sequence[Any]] = {
    "stock_size": range(CARDS),
    "ending": ENDINGS,
    "has_one_card": (False, True),
    "has_melded": (False, True),
}
"""All that the sentences ask about a position."""


def wording(menu: Message) -> dict[str, dict[str, list[Row]]]:
    """For each of the menu's presets, tables that cover every choice on its house-rules panel."""
    values = {
        rule["name"]: [option["value"] for option in rule["options"]]
        for rule in menu["house_rules"]
    }
    return {
        preset["name"]: _tables(PRESETS[preset["name"]], {k: values[k] for k in preset["panel"]})
        for preset in menu["rules"]
    }


def _tables(preset: Rules, choices: dict[str, list[Any]]) -> dict[str, list[Row]]:
    def rules(facts: dict[str, Any]) -> Rules:
        unchecked = object.__new__(Rules)
        vars(unchecked).update(vars(preset) | {name: facts[name] for name in choices})
        return unchecked

    def view(facts: dict[str, Any]) -> View:
        known = SimpleNamespace(
            rules=rules(facts),
            seat=0,
            hand=("AC",) if facts["has_one_card"] else ("AC", "2C"),
            history=[Event(0, "meld 4H 5H 6H")] if facts["has_melded"] else [],
            stock_size=facts["stock_size"],
            last_round=SimpleNamespace(ending=facts["ending"]),
        )
        return cast(View, known)

    def of_rules(speak: Callable[[Rules], Iterable[Hashable]]) -> list[Row]:
        return tabulate(lambda facts: speak(rules(facts)), choices)

    def of_a_view(tell: Callable[[View], Hashable]) -> list[Row]:
        return tabulate(lambda facts: filter(None, [tell(view(facts))]), {**choices, **_POSITION})

    return {
        "summary": of_rules(lambda rules: rulebook.summary(rules).split(", ")),
        "rulebook": of_rules(_headed_lines),
        "knock_needs": of_rules(lambda rules: [rulebook.knock_needs(rules)]),
        "at_the_wall": of_a_view(rulebook.is_at_the_wall),
        "layoffs_barred": of_a_view(rulebook.bar_to_laying_off),
        "nobody_went_out": of_a_view(why_nobody_went_out),
    }


def _headed_lines(rules: Rules) -> list[tuple[str, str]]:
    return [(topic, line) for topic, lines in rulebook.rulebook(rules).items() for line in lines]
