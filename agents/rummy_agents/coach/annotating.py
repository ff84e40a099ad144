"""A record's text with its reviews written in as remarks."""

from collections.abc import Sequence

from rummy_agents.coach.review import Review, ReviewedMove
from rummy_env import Record, RummyError
from rummy_env._support.files import MAX_TEXT_BYTES
from rummy_env.transcripts.remarks import as_remark, with_remarks

_MARK = "review:"


def annotated(text: str, record: Record, reviews: Sequence[Review], every_move: bool) -> str:
    """The text as it was, but with these reviews in place of any earlier ones.

    Args:
        text: What `record` was read from.
        record: The game.
        reviews: One for each seat that was judged.
        every_move: Whether moves that cost nothing get a remark too.
    """
    remarks = {
        move.step: [f"{_MARK} {_verdict(move)}"]
        for review in reviews
        for move in review.moves
        if every_move or move.cost
    }
    games = zip(record.games(), record.actions, strict=False)
    movers = [(len(game.rounds), game.to_move) for game, _ in games]
    totals = [as_remark(f"{_MARK} {_total(review)}") for review in reviews]
    written = "\n".join([*totals, with_remarks(without_reviews(text), movers, remarks)])
    if len(written.encode()) > MAX_TEXT_BYTES:
        raise RummyError("with its remarks it would be larger than a record's limit of 1 MB")
    return written


def without_reviews(text: str) -> str:
    """A record's text, less the remarks that `annotated` adds."""
    return "\n".join(line for line in text.split("\n") if not line.startswith(f"# {_MARK} "))


def _verdict(move: ReviewedMove) -> str:
    cost = f", cost {100 * move.cost:.1f}. Best: {move.best}" if move.cost else ""
    return f"{move.move}: {move.grade}{cost}. {move.reason}"


def _total(review: Review) -> str:
    return (
        f"{review.name}'s moves cost {100 * review.total_cost:.1f} points of the chance of "
        f"winning the {review.goal}, as {review.bot} sees it."
    )
