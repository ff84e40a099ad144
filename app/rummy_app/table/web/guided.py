"""The guided rounds as the server offers them. Each is a retry, so nobody else can sit there."""

from rummy_app.table.guided.lessons import lesson
from rummy_app.table.guided.rounds import LEARNER, OPPONENT, ROUNDS, is_guided
from rummy_app.table.table import Table
from rummy_app.table.web.messages import Body, Message, Name, Pace, RetryRequest
from rummy_env import Game
from rummy_env._support.checks import one_of


class GuidedRequest(Body):
    round: str
    name: Name = ""
    pace: Pace | None = None


def rounds_on_offer() -> list[Message]:
    return [
        {"name": name, "title": guided.title, "about": guided.about}
        for name, guided in ROUNDS.items()
    ]


def as_retry(message: Message) -> tuple[Game, list[str], RetryRequest]:
    """The arguments of `Rooms.open_retry`, from a request for a guided round."""
    asked = GuidedRequest.read(message)
    game = ROUNDS[one_of("guided round", asked.round, ROUNDS)].deal()
    settings = asked.model_dump(exclude={"round"}, exclude_none=True)
    return game, ["", OPPONENT], RetryRequest(step=0, **settings)


def lesson_at(table: Table) -> Message | None:
    """None unless the table is playing a guided round."""
    if not (table.one_round and is_guided(table.game)):
        return None
    return lesson(table.game, table.view(LEARNER))._asdict()
