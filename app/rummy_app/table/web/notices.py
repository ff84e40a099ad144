"""What happens at a table besides its moves, kept for those who were not looking."""

from collections import deque
from typing import Literal, NamedTuple, TypeAlias

from rummy_app.table.web.guests import Guest
from rummy_app.table.web.hosted_game import HostedGame

MAX_NOTICES = 100

Kind: TypeAlias = Literal[
    "stand_in",
    "bot_failed",
    "joined",
    "left",
    "host",
    "abandoned",
    "returned",
    "asked",
    "restarted",
]


class Notice(NamedTuple):
    number: int
    kind: Kind
    text: str
    audience: tuple[Guest, ...]
    """Those who had a seat then."""
    cause: Guest | None
    """Who brought it about, and so needs no toast."""
    deal: tuple[str, int] | None
    """The game and round."""
    after: int
    """How many of that round's events came before it."""


class NoticeBoard:
    def __init__(self) -> None:
        self.posted: deque[Notice] = deque(maxlen=MAX_NOTICES)

    def post(
        self,
        kind: Kind,
        text: str,
        audience: tuple[Guest, ...],
        game: HostedGame | None,
        cause: Guest | None,
    ) -> None:
        number = self.posted[-1].number + 1 if self.posted else 1
        deal, after = (game.deal, len(game.table.history)) if game else (None, 0)
        self.posted.append(Notice(number, kind, text, audience, cause, deal, after))
        for guest in audience:
            guest.send({"type": "notice", "text": text})

    def shown_to(self, guest: Guest) -> list[Notice]:
        return [notice for notice in self.posted if guest in notice.audience]
