"""The move that a free reply settles on, as a language model might write it."""

import itertools
from collections.abc import Iterable, Mapping, Sequence

from rummy_env._support.checks import brief
from rummy_env.errors import IllegalMoveError, MalformedMoveError, RummyError
from rummy_env.notation.knocks import GIN, KNOCK, PASS
from rummy_env.notation.reply_markup import plain_text
from rummy_env.notation.reply_mentions import MISGIVING, Mention, Weight, mentions
from rummy_env.notation.reply_phrases import Described, in_notation

MAX_CHARACTERS = 500_000
MAX_MENTIONS = 2_000
_MOST_NAMED = 4


def find_move(reply: str, legal_moves: Iterable[str]) -> str:
    """The move that a reply settles on, through Markdown, JSON, tags and reasoning.

    It never guesses: a reply that hedges, or chooses two moves, is refused.

    Args:
        reply: Up to 500,000 characters, which speak of up to 2,000 moves outside reasoning tags.
        legal_moves: In notation. They may include `pass`, and whole knocks such as `knock 5C`.

    Returns:
        One of `legal_moves`, as it is written there.

    Raises:
        MalformedMoveError: If the reply does not settle on one move.
        IllegalMoveError: If its move is not among the legal ones.
    """
    legal = _read_legal(legal_moves)
    if not isinstance(reply, str):
        raise MalformedMoveError(f"a reply must be text, not {brief(reply)}")
    if len(reply) > MAX_CHARACTERS:
        raise MalformedMoveError(f"the reply is over the limit of {MAX_CHARACTERS:,} characters")
    spoken = list(itertools.islice(mentions(plain_text(reply)), MAX_MENTIONS + 1))
    if len(spoken) > MAX_MENTIONS:
        raise MalformedMoveError(f"the reply speaks of over {MAX_MENTIONS:,} moves: give one")

    chosen = _chosen(spoken, legal)
    if not chosen:
        raise _unsettled([each for each in spoken if _names_a_move(each, legal)])
    moves = _meant(chosen, legal)
    if len(moves) > 1:
        raise MalformedMoveError(f"{brief(chosen[0].phrase)} could be {_either(moves)}: say which")
    if not moves and len({each.readings for each in chosen}) > 1:
        raise _unsettled(chosen)
    if not moves:
        raise IllegalMoveError(f"{brief(chosen[0].phrase)} is not among the legal moves")
    # A marked answer may follow a knock that was weighed, but not one that was declared.
    least = Weight.STATED if chosen[0].weight >= Weight.MARKED else Weight.SET_ASIDE
    _check_no_knock_is_meant(moves[0], [each for each in spoken if each.weight >= least], legal)
    return moves[0]


def _read_legal(legal_moves: Iterable[str]) -> dict[str, Described]:
    if isinstance(legal_moves, str) or not isinstance(legal_moves, Iterable):
        raise RummyError(f"legal_moves must be a list of moves, not {brief(legal_moves)}")
    try:
        by_meaning = {in_notation(move): move for move in legal_moves}
    except RummyError as error:
        raise RummyError(f"legal_moves: {error}") from None
    if not by_meaning:
        raise RummyError("there are no legal moves to choose from")
    return {move: meaning for meaning, move in by_meaning.items()}


def _chosen(spoken: Sequence[Mention], legal: Mapping[str, Described]) -> list[Mention]:
    """The choices that stand at the end, the firmest first. They may disagree."""
    chosen: list[Mention] = []
    for mention in spoken:
        if mention.weight >= Weight.LISTED:
            if not mention.readings:
                chosen = []
            elif chosen and mention.weight <= chosen[0].weight:
                chosen.append(mention)
            else:
                chosen = [mention]
        elif chosen and _unsettles(mention, chosen[0], legal):
            chosen = []
    return chosen


def _unsettles(later: Mention, choice: Mention, legal: Mapping[str, Described]) -> bool:
    """Whether words that choose nothing themselves put an earlier choice in doubt."""
    if later is not MISGIVING and not _names_a_move(later, legal):
        return False
    if later is not MISGIVING and _meant([choice, later], legal):
        return later.weight == Weight.DENIED
    if choice.weight >= Weight.MARKED and later is not MISGIVING:
        # Its explanation may speak of a kind of move that comes later in the turn.
        kinds = (Described(said.verb) for said in later.readings)
        if not any(kind.fits(move) for kind in kinds for move in legal.values()):
            return False
    return later.weight >= Weight.RAISED


def _names_a_move(mention: Mention, legal: Mapping[str, Described]) -> bool:
    """A verb alone is mostly a noun, as in "no meld is possible", unless it is a legal call."""
    if any(said != Described(said.verb) for said in mention.readings):
        return True
    is_call = any(said.verb in (PASS, KNOCK, GIN) for said in mention.readings)
    return is_call and bool(_meant([mention], legal))


def _meant(spoken: Sequence[Mention], legal: Mapping[str, Described]) -> list[str]:
    """The legal moves that agree with all that was said."""
    readings = {said for mention in spoken for said in mention.readings}
    return [name for name, move in legal.items() if all(said.fits(move) for said in readings)]


def _check_no_knock_is_meant(
    move: str, spoken: Sequence[Mention], legal: Mapping[str, Described]
) -> None:
    """A knock ends in a discard, so "I can knock. I'll discard 5C" could be either."""
    knock = legal[move]._replace(verb=KNOCK)
    knocks = [name for name in legal if legal[move].verb == "discard" and knock.fits(legal[name])]
    verbs = {said.verb for each in spoken for said in each.readings}
    if knocks and verbs & {KNOCK, GIN}:
        raise MalformedMoveError(f"the reply could mean {_either([move, *knocks])}: say which")


def _unsettled(spoken: Sequence[Mention]) -> MalformedMoveError:
    if not spoken:
        return MalformedMoveError("the reply names no move")
    phrases = _either([*dict.fromkeys(brief(mention.phrase) for mention in spoken)])
    return MalformedMoveError(f"the reply does not settle on one move: it speaks of {phrases}")


def _either(names: Sequence[str]) -> str:
    others = ["others"] * (len(names) > _MOST_NAMED)
    return " or ".join([*names[:_MOST_NAMED], *others])
