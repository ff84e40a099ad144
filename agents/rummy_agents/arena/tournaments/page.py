"""The standings as one HTML page, which needs no other file and has no script."""

import base64
import html
from collections.abc import Iterator

from rummy_agents.arena.tournaments import wording
from rummy_agents.arena.tournaments.standings import Meetings, Standing, Standings

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif }
body { max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0 }
h2 { margin: 2rem 0 0 }
h3 { margin: 1.2rem 0 0; font-size: 1rem }
p { margin: .3rem 0 .8rem }
h3, p { overflow-wrap: anywhere }
.note, thead, small { color: color-mix(in srgb, currentColor 65%, transparent) }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .4rem; text-align: right; white-space: nowrap }
tbody tr { border-top: 1px solid #8884 }
th.name { text-align: left; min-width: 11.5rem; max-width: 20rem }
tbody th.name { white-space: normal; overflow-wrap: anywhere; font-weight: 600 }
.cross { font-size: .875rem }
.cross td, .cross thead th:not(.name) { padding: .3rem; min-width: 1.5rem; text-align: center }
svg { width: 6rem; height: .8rem; overflow: visible; stroke: #3b82c4; fill: #3b82c4 }
pre { margin: .5rem 0; padding: .7rem; background: #8882; overflow-x: auto; font-size: .8rem }
img { width: 48rem; max-width: 100%; margin-top: .8rem }
@media (max-width: 40rem) {
  svg { display: none }
  th.name { min-width: 8.5rem }
}
"""


class _Markup(str):
    """HTML that `_tag` made. Any other text is escaped, so no name can be taken for markup."""


def _tag(name: str, /, *children: object, **attributes: str) -> _Markup:
    given = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{html.escape(value)}"'
        for key, value in attributes.items()
    )
    inside = "".join(
        child if isinstance(child, _Markup) else html.escape(str(child)) for child in children
    )
    closing = "" if name in ("img", "meta") else f"{inside}</{name}>"
    return _Markup(f"<{name}{given}>{closing}")


def standings_page(standings: Standings, curve: bytes | None) -> str:
    """The page's text.

    Args:
        standings: What to show.
        curve: A PNG file of ratings against steps, if there is one.
    """
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", "Standings"),
        _tag("style", _Markup(_STYLE)),
    )
    body = _tag("body", *_sections(standings, curve))
    return f"<!doctype html>\n{_tag('html', head, body, lang='en')}\n"


def _sections(standings: Standings, curve: bytes | None) -> Iterator[_Markup]:
    yield _tag("h1", "Standings")
    yield _tag("p", f"{wording.title(standings)}. {wording.footnote(standings)}", class_="note")
    yield _ranking(standings)
    if curve:
        source = f"data:image/png;base64,{base64.b64encode(curve).decode()}"
        yield _tag("h2", "Rating against steps")
        yield _tag("img", src=source, alt="The checkpoints' ratings against their steps")
    yield _tag("h2", "Cross-table")
    yield _tag("p", f"{wording.cross_title(standings)}.", class_="note")
    yield _cross_table(standings)
    ranked = [standings.bots[index] for index in standings.ranking]
    if any(bot.forfeits for bot in ranked):
        yield _tag("h2", "Forfeits")
    for bot in ranked:
        if last := bot.last_forfeit:
            yield _tag("h3", _tag("bdi", bot.name))
            yield _tag("p", f"{wording.forfeit_counts(bot)}. The last: {last.detail}")
            if last.output:
                yield _tag("details", _tag("summary", "What it printed"), _tag("pre", last.output))


def _ranking(standings: Standings) -> _Markup:
    ends = [end for bot in standings.bots if not bot.retired for end in bot.rating_ci]
    rows = []
    for place, index in enumerate(standings.ranking, start=1):
        bot = standings.bots[index]
        bar = "" if bot.retired else _interval_bar(bot, min(ends), max(ends))
        cells = [bar, *wording.cells(bot), wording.duration(bot.slowest_move)]
        rows.append(_row(place, bot, [_tag("td", cell) for cell in cells]))
    return _table(["", *wording.HEADINGS, "Slowest"], rows, "ranking")


def _interval_bar(bot: Standing, lowest: float, highest: float) -> _Markup:
    low, high, middle = (
        f"{(rating - lowest) / (highest - lowest):.1%}" for rating in (*bot.rating_ci, bot.rating)
    )
    line = _tag("line", x1=low, x2=high, y1="50%", y2="50%", stroke_width="2")
    return _tag("svg", line, _tag("circle", cx=middle, cy="50%", r="3.5"), aria_hidden="true")


def _cross_table(standings: Standings) -> _Markup:
    ranking = standings.ranking
    rows = [
        _row(place, standings.bots[a], [_cross_cell(standings.cross_table[a][b]) for b in ranking])
        for place, a in enumerate(ranking, start=1)
    ]
    return _table([str(place + 1) for place in range(len(ranking))], rows, "cross")


def _cross_cell(meetings: Meetings | None) -> _Markup:
    if meetings is None or (share := wording.share_won(meetings)) is None:
        return _tag("td")
    colour = "59 130 196" if share > 0.5 else "214 96 77"
    return _tag(
        "td",
        f"{100 * share:.0f}",
        title=f"Won {meetings.wins:,} and lost {meetings.losses:,} of {meetings.games:,}",
        style=f"background: rgb({colour} / {1.3 * abs(share - 0.5):.2f})",
    )


def _row(place: int, bot: Standing, cells: list[_Markup]) -> _Markup:
    remark = _tag("small", " retired") if bot.retired else ""
    name = _tag("th", _tag("bdi", bot.name), remark, scope="row", class_="name")
    return _tag("tr", _tag("td", place), name, *cells)


def _table(headings: list[str], rows: list[_Markup], kind: str) -> _Markup:
    first = _tag("th", "#", scope="col"), _tag("th", "Entrant", scope="col", class_="name")
    top = _tag("tr", *first, *(_tag("th", heading, scope="col") for heading in headings))
    table = _tag("table", _tag("thead", top), _tag("tbody", *rows), class_=kind)
    return _tag("div", table, class_="wide")
