"""The standings in words and figures, which the terminal and the page share."""

from rummy_agents.arena.tournaments.standings import Meetings, Standing, Standings
from rummy_env.rendering.captions import counted

HEADINGS = "Rating", "95% interval", "Wins", "Played out", "Forfeits", "A move"


def title(standings: Standings) -> str:
    about = "" if standings.num_players == 2 else "about "
    return (
        f"{standings.rules.name}, {standings.num_players} players: "
        f"{about}{counted(standings.deals, 'deal')} a pair, each from every seat"
    )


def cells(bot: Standing) -> tuple[str, ...]:
    """One for each of HEADINGS."""
    low, high = bot.rating_ci
    forfeits = sum(bot.forfeits.values())
    return (
        f"{round(bot.rating):+}",
        f"{round(low):+} to {round(high):+}",
        f"{bot.win_rate:.1%}",
        f"{bot.played_out:,}",
        f"{forfeits:,}" if forfeits else "",
        duration(bot.seconds_per_move),
    )


def footnote(standings: Standings) -> str:
    games = counted(standings.bots[0].games, "game")
    note = f"{games} an entrant, with {standings.clock:g} s for a move."
    if any(bot.forfeits for bot in standings.bots):
        note += " Wins include the others' forfeits."
    if standings.num_players > 2 and any(bot.retired for bot in standings.bots):
        note += " A retired entrant voids its tables: for full standings, play again without it."
    return note


def cross_title(standings: Standings) -> str:
    games = "decided games" if standings.num_players == 2 else "games between the two"
    return f"% of {games} won by the row, against the column"


def share_won(meetings: Meetings | None) -> float | None:
    """Of the games in which one beat the other. None if there were none."""
    decided = meetings.wins + meetings.losses if meetings else 0
    return meetings.wins / decided if meetings and decided else None


def forfeit_counts(bot: Standing) -> str:
    counts = ", ".join(f"{count:,} {cause}" for cause, count in bot.forfeits.items())
    return f"{counts} (retired)" if bot.retired and "retired" not in bot.forfeits else counts


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{1000 * seconds:.{2 if seconds < 0.01 else 0}f} ms"
