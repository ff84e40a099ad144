"""What the terminal shows. Cards are written as they are typed, and names are never markup."""

from collections.abc import Collection, Iterable, Sequence

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from rummy_app.table.coaching import Remark
from rummy_app.table.knocking import WholeKnock, arranged
from rummy_app.table.results import earnings, knock_sum, shown_hands, why_nobody_went_out
from rummy_env import Event, RoundResult, Rules, View
from rummy_env.events import RESHUFFLE, Cards
from rummy_env.rendering.rulebook import is_at_the_wall, knock_needs, rulebook

_DRAWS = {
    "d, draw stock": "Begin your turn with a card from the stock",
    "t, draw discard": "Or take the top discard",
}
_PASS = {"p, pass": "Decline the first upcard"}
_CLASSIC_PLAYS = {
    "meld 4H 5H 6H": "Lay down a run or a set: meld 4h-6h or meld 9 will do",
    "layoff 7H high": "Add to a meld: say high, low or set if it fits in two places",
    "KS, discard KS": "End your turn",
    "auto": "Lay down all that you can",
}
_GIN_PLAYS = {
    "KS, discard KS": "End your turn",
    "k, knock, gin": "End the round, with the discard that leaves the least deadwood",
    "knock 5C": "Or choose the discard yourself",
}
_COMMANDS = {
    "hint": "Ask the strongest bot for a move, and why",
    "coach": "Turn remarks on bad moves on or off",
    "undo": "Take back this turn, as far as a draw from the stock",
    "sort": "Sort your hand by suit or by rank",
    "pile": "Look through the discard pile, and what the others took from it",
    "help": "Show this, with the rules",
    "quit": "Leave the table",
}

_DEEDS = {"draw": "took", "meld": "melded", "layoff": "laid off", "discard": "discarded"}
_DEEDS |= {"knock": "knocked", "gin": "went gin"}


def cards(names: Iterable[str]) -> Text:
    faces = [Text(name, "bold red" if name[1] in "DH" else "bold") for name in names]
    return Text(" ").join(faces) if faces else Text("none", "dim")


def bracketed(melds: Iterable[Cards], loose: Sequence[str] = ()) -> Text:
    groups = [Text.assemble("[", cards(meld), "]") for meld in melds]
    return Text("  ").join([*groups, cards(loose)] if loose or not groups else groups)


def prompt(view: View) -> str:
    if view.is_offered:
        moves = "t to take, p to pass"
    elif view.phase == "draw":
        moves = "d to draw, t to take" if "draw discard" in view.legal_moves else "d to draw"
    elif view.rules.knocking:
        moves = ", ".join(["a card to discard", *(move.split()[0] for move in [*view.knocks][:1])])
    else:
        moves = "a card to discard, meld, layoff, auto"
    return f"{moves}, hint or help > "


def position(view: View, names: Sequence[str], hand: Sequence[str]) -> RenderableType:
    rows = Table.grid(padding=(0, 2))
    rows.add_column(style="cyan", no_wrap=True)
    for seat, name in enumerate(names):
        size, score = _counted(view.hand_sizes[seat], "card"), _counted(view.scores[seat], "point")
        rows.add_row(Text(name), f"{size}, {score}")
    rows.add_row()
    if view.melds or not view.rules.knocking:
        rows.add_row("Melds", bracketed(view.melds))
    rows.add_row("Stock", _counted(view.stock_size, "card"))
    rows.add_row("Discard", cards(view.discard_pile[-1:]))
    rows.add_row()
    if view.rules.knocking:
        _add_gin_hand(rows, view, hand)
    else:
        rows.add_row("Your hand", cards(hand))
    title = f"Round {view.round}, turn" if view.rules.target_score else "Turn"
    return Panel(rows, title=f"{title} {view.turn}", title_align="left", expand=False)


def event_line(event: Event, names: Sequence[str], drawn: Collection[str]) -> Text:
    """`drawn` holds the card that the event brought to the reader's own hand, if any."""
    if event.seat is None:
        done = "shuffled" if event.move == RESHUFFLE else "turned over"
        return Text(f"The discard pile was {done} to make a new stock.")
    if event.kind == "pass":
        return Text(f"{names[event.seat]} passed.")
    if event.move == "draw stock":
        card = cards(event.cards or drawn) if event.cards or drawn else "a card"
        return Text.assemble(f"{names[event.seat]} drew ", card, " from the stock.")
    return Text.assemble(f"{names[event.seat]} {_DEEDS[event.kind]} ", cards(event.cards), ".")


def knock_line(knock: WholeKnock, names: Sequence[str]) -> Text:
    verb, *discard = knock.move.split()
    how = Text.assemble(", discarding ", cards(discard)) if discard else ""
    return Text.assemble(f"{names[knock.seat]} {_DEEDS[verb]}", how, ".")


def remark_line(remark: Remark) -> str:
    cost = f"{remark.cost:.0%} of a win"
    return f"{remark.grade.capitalize()} ({cost}): {remark.best} was better. {remark.reason}"


def pile_and_pickups(view: View, names: Sequence[str]) -> RenderableType:
    rows = Table.grid(padding=(0, 2))
    rows.add_row("Pile, from the top", cards(reversed(view.discard_pile)))
    if view.stock:
        rows.add_row("Stock, from the top", cards(view.stock))
    pickups = [event for event in view.history if event.kind == "draw" and event.cards]
    for seat, name in enumerate(names):
        if seat != view.seat:
            taken = (event.cards[0] for event in pickups if event.seat == seat)
            rows.add_row(Text(f"{name} took"), cards(taken))
    return rows


def round_result(closing: View, names: Sequence[str]) -> RenderableType:
    result = closing.last_round
    assert result is not None
    if closing.rules.knocking:
        return _gin_result(closing, result, names)
    rows = Table("", "Hand", box=None)
    for heading in ("Melds", "Lay-offs", "Bonus", "Hands", "Round", "Total"):
        rows.add_column(heading, justify="right")
    for seat, name in enumerate(names):
        melds, layoffs, bonus, hands, multiplier = earnings(result, seat)
        counted = f"{hands} x {multiplier}" if multiplier > 1 else hands
        figures = melds, layoffs, bonus, counted, result.points[seat], result.scores[seat]
        rows.add_row(Text(name), cards(result.hands[seat]), *map(str, figures))
    if result.went_out is None:
        return Group("", Text(f"{why_nobody_went_out(closing)}", "bold"), rows)
    how = "rummy" if result.multiplier > 1 else "out"
    return Group("", Text(f"{names[result.went_out]} went {how}.", "bold"), rows)


def score_sheet(results: Sequence[RoundResult], names: Sequence[str]) -> RenderableType:
    rows = Table("Round", box=None, show_footer=True)
    rows.columns[0].footer = "Total"
    for name, total in zip(names, results[-1].scores, strict=True):
        rows.add_column(Text(name), str(total), justify="right")
    for result in results:
        rows.add_row(str(result.round), *map(str, result.points))
    return Group("", rows)


def help_page(rules: Rules) -> RenderableType:
    parts: list[RenderableType] = []
    for heading, lines in rulebook(rules).items():
        points = Table.grid(padding=(0, 1))
        for line in lines:
            points.add_row("-", line)
        parts += [Text(heading, "bold"), points, ""]
    commands = Table.grid(padding=(0, 2))
    commands.add_column(style="cyan", no_wrap=True)
    draws = _DRAWS | _PASS if rules.first_offer else _DRAWS
    for row in (draws | (_GIN_PLAYS if rules.knocking else _CLASSIC_PLAYS) | _COMMANDS).items():
        commands.add_row(*row)
    return Group(*parts, Text("What to type", "bold"), commands)


def _add_gin_hand(rows: Table, view: View, order: Sequence[str]) -> None:
    hand = arranged(view.hand, view.rules)
    rows.add_row("Your hand", bracketed(hand.melds, sorted(hand.unmelded, key=order.index)))
    rows.add_row("Deadwood", f"{hand.deadwood} ({knock_needs(view.rules)})")
    if knocks := [f"{move} leaves {deadwood}" for move, deadwood in view.knocks.items()]:
        rows.add_row("You can", Text("\n".join(knocks), "green"))
    if view.melds:
        rows.add_row("", Text("Laying down binds you to knock, unless you undo.", "yellow"))
    elif is_at_the_wall(view):
        rows.add_row("", Text("Last turn: a discard leaves the round void.", "yellow"))


def _gin_result(closing: View, result: RoundResult, names: Sequence[str]) -> RenderableType:
    rows = Table.grid(padding=(0, 2))
    rows.add_column(no_wrap=True)
    rows.add_column(style="cyan", no_wrap=True)
    for name, hand in zip(names, shown_hands(result, closing.rules), strict=True):
        rows.add_row(Text(name), "Melds", bracketed(hand.melds))
        if hand.layoffs:
            rows.add_row("", "Lay-offs", cards(hand.layoffs))
        count = f" = {hand.deadwood}" if hand.unmelded else ""
        rows.add_row("", "Deadwood", Text.assemble(cards(hand.unmelded), count))
    if result.knock is None:
        return Group("", Text(f"{why_nobody_went_out(closing)}", "bold"), rows)
    how = {"knock": "the knock", "gin": "gin", "undercut": "an undercut"}[result.knock.kind]
    scored = f"{names[result.knock.scorer]} scored for {how}: {knock_sum(result)}."
    return Group("", rows, Text(scored, "bold"))


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
