"""A reply as plain sentences: its reasoning dropped, and JSON, tags and Markdown undone.

Whatever marks an answer, such as `<move>` or a JSON key, becomes a label such as `move:`.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterator

from rummy_env._support.json_input import parse_json
from rummy_env.errors import RummyError

_REASONING = re.compile(
    r"(?i)[<\[](/?)(?:think(?:ing)?|thoughts?|reason(?:ing)?|scratchpad|analysis)[>\]]"
)
_ANSWER = r"(?:final[ _-]?|best[ _-]?|chosen[ _-]?)?(?:answer|move|action|choice|decision)"
_ANSWER_TAG = re.compile(rf"(?i)<({_ANSWER})>")
_OTHER_TAG = re.compile(r"(?i)<[/|]?[a-z_-]{1,20} ?[/|]?>")
_STRUCK_OUT = re.compile(r"~~[^~\n]{1,200}~~")
_LATEX = re.compile(r"\\(?:text\w*|mathrm|[][()])")
_DECORATION = re.compile(r"""[][{}*`"$\\_\u201c\u201d]|(?<![^\W\d])'|'(?![^\W\d])""")
# Only marks that approve: a cross after a move may withdraw it.
_TICK = re.compile("[\u2705\u2713\u2714\U0001f44d]\ufe0f?")
_COPIED_BULLET = re.compile(r"(?<=:) +[-\u2022] (?=\w)")  # from the prompt's list of moves
_ABBREVIATIONS = {r"\be\.g\.": "for example", r"\bi\.e\.": "that is", r"\bvs\.": "versus"}

# Strings are matched so as to be skipped, and never past the end of their line.
_BRACE = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[{}]')
_WRAPPERS = ("arguments", "input", "parameters", "response")
_DETAILS = ("card", "cards", "source", "from", "pile", "place")
_VERBS = ("draw", "discard", "meld", "layoff", "knock", "gin", "pass")


def plain_text(reply: str) -> str:
    """The reply's own words, line by line."""
    text = "".join(_with_json_read(_without_reasoning(reply)))
    text = unicodedata.normalize("NFKC", text).replace("\u2019", "'").replace("\u2018", "'")
    text = _OTHER_TAG.sub("\n", _ANSWER_TAG.sub(r"; \1: ", _STRUCK_OUT.sub("", text)))
    text = _LATEX.sub("", text.replace("\\boxed", "; final answer: "))
    for abbreviation, words in _ABBREVIATIONS.items():
        text = re.sub(abbreviation, words, text, flags=re.IGNORECASE)
    text = _COPIED_BULLET.sub(" ", _TICK.sub("", _DECORATION.sub(" ", text)))
    return "\n".join(" ".join(line.split()) for line in text.splitlines())


def _without_reasoning(reply: str) -> str:
    """A tag that never closes hides the rest, and one that never opened hides all before it."""
    first, *rest = _REASONING.split(reply)
    kept, is_open = [first], False
    for closes, text in zip(rest[::2], rest[1::2], strict=True):
        if closes:
            kept = kept if is_open else []
            kept.append(text)
        is_open = not closes
    return "\n".join(kept)


def _with_json_read(text: str) -> Iterator[str]:
    """The text in pieces, with each JSON object in it replaced by the answers that it gives."""
    depth = start = done = 0
    for token in _BRACE.finditer(text):
        if token[0] == "{":
            start, depth = start if depth else token.start(), depth + 1
        elif token[0] == "}" and depth:
            depth -= 1
            if not depth and (answers := _json_answers(text[start : token.end()])) is not None:
                yield from (text[done:start], *(f"; move: {answer}\n" for answer in answers))
                done = token.end()
    is_cut_off = depth and text[start + 1 :].lstrip().startswith('"')
    yield text[done : start if is_cut_off else None]


def _json_answers(text: str) -> list[str] | None:
    """None for braces that hold no JSON, which are then read as words."""
    try:
        return [*_answers(parse_json(text, "the reply"))] if '"' in text else None
    except RummyError:
        return None


def _answers(values: dict[str, object]) -> Iterator[str]:
    fields = {key.strip().lower(): value for key, value in values.items()}
    details = " ".join(_words(fields[key]) for key in _DETAILS if fields.get(key))
    for key, value in fields.items():
        is_answer = key == "type" or re.fullmatch(_ANSWER, key)
        if isinstance(value, dict) and (is_answer or key in _WRAPPERS):
            yield from _answers(value)
        elif is_answer:
            yield _words(value) + (f" ({details})" if details else "")
        elif key in _VERBS and value:
            yield key if value is True else f"{key} {_words(value)}"


def _words(value: object) -> str:
    parts = value if isinstance(value, list) else [value]
    return " ".join(itertools.chain.from_iterable(str(part).split() for part in parts))
