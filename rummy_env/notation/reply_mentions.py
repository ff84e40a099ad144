"""Each place where a reply speaks of a move, and how firmly.

A move counts as chosen only if the words on both sides of it are known to leave it so. A choice in
other wording therefore costs a refusal. A later change of mind is noticed if it names another move,
or has one of the wordings here.
"""

import enum
import re
from collections.abc import Iterator
from typing import NamedTuple

from rummy_env.notation.knocks import GIN, KNOCK
from rummy_env.notation.reply_phrases import VERB, Described, described

_REACH = 300  # characters on either side of a verb, which bounds the work for each
_WORDS_TRIED = 12
_CALLS = KNOCK, GIN

_BULLET = re.compile(r"(?:[-+>•]|\d{1,3}[.)]) ")
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")
_CLAUSE = r"(?:^|[,;:(\u2013\u2014] ?|- |\b(?:so|but|therefore|thus|hence),? )"
_RETRACTION = re.compile(
    rf"(?i){_CLAUSE}(?:oh |hmm+,? )?(?:(?:no|nope|wait|oops|sorry|correction)(?= ?[,.!:;-]|$| wait"
    r"| no\b| I\b)|actually|on second thoughts?|scratch that|never ?mind|just kidding"
    r"|or not|I changed? my mind"
    r"|(?:that|this)(?: is|'s| would be) (?:a mistake|a bad|wrong|illegal))"
)

_MISGIVING = re.compile(
    r"(?i)^(?:however|but|or|yet|hmm+|edit|better)\b|\binstead\b(?! of)|\b(?:it is|then)[.!]*$"
    r"|\b(?:although|reconsider\w*|rethink\w*|double-check\w*|the better)\b"
    r"|\b(?:is|be|seems|looks) better\b(?! than| to)"
)

_LABEL = (
    r"(?:here(?: is|'s) )?(?:my |the |our |your )?(?P<final>final )?"
    r"(?:best |chosen |next |optimal |recommended |right |selected )?"
    r"(?:answer|move|action|choice|decision|play|pick|recommendation|output|(?<=best )option)"
    r"(?: here| now| I choose)?(?: ?[:=]| -|(?: is| will be| would be)(?: ?:| to)?)"
)
_ADVERBS = r"(?: (?:now|just|simply|definitely|therefore|go ahead and))*"
_INTENT = (
    r"(?:(?:I think|I believe|I'd say) )?"
    r"(?:(?:I|we)(?:'ll|'d|'m|'ve| will| shall| would| should| must| am| have)?|you should|let's"
    rf"|it(?: is|'s) best to){_ADVERBS}"
    r"(?: (?:choose|chose|decided?|opt|elect|want|like|going|have)(?: to)?| to)?"
    r"(?: (?:play|pick|select|go with|with|recommend|suggest))?(?: the move)?(?: ?:)?"
)
_FILLER = r"(?:ok(?:ay)?|sure|well|alright|(?:for )?now|so|therefore|thus|hence)[,!]? "
_LABELLED = re.compile(rf"(?i){_CLAUSE}(?:{_FILLER})?{_LABEL} ?")
_MARKED = re.compile(rf"{_LABELLED.pattern}(?:{_INTENT} ?)?$")
_INTENDED = re.compile(rf"(?i)(?:{_CLAUSE}|\band )(?:{_FILLER})?{_INTENT} ?$")
_COMMANDED = re.compile(
    rf"(?i)(?:^[ ,:-]*(?:{_FILLER})*|^(?:instead of|rather than) [^,]+, |, (?:so|therefore),? )"
    r"(?:just |play )?$"
)
_SUPPOSED = re.compile(
    r"(?i)\b(?:if|unless|when|once|suppose|otherwise|maybe|perhaps|either|then|later|afterwards?"
    r"|(?:next|last|previous) (?:turn|time)|normally|usually|ideally|alternatively|example|format"
    r"|earlier|next(?=,)|finally|after that|said|says?|opponent'?s?(?= ?:))\b|^or\b"
    r"|(?:\bnot|n't|\bnever|\bavoid)(?: \w+){0,2} ?[;:] "
)

_PURPOSES = (
    "avoid|build|complete|cut|end|extend|finish|form|free|get|improve|keep|lower|make|maximi[sz]e"
    "|minimi[sz]e|preserve|protect|reduce|score|see|shed|start|try|win|the discard pile"
)
_PHRASE_END = re.compile(
    r"(?i),? (?:because|since|as (?:it|I|this|that|the|they|there|my)|so|which|in order|rather than"
    rf"|instead|to (?:{_PURPOSES})|and (?:keep|hold|hope|end|wait|I)|for (?:now|\d+)|from my hand"
    r"|(?:now|here|this turn|please)(?=[,.!]|$| because| since| to)"
    r"|is (?:the |my )?(?:best|right|optimal))\b"
    r"|, (?:\w+(?<!discard)(?<!knock)(?<!\bk)ing|it|not|(?:the|my) \w+est)\b"
    r"| ?, \w+ ?:| -+ | ?[;(\u2013\u2014]|(?<!discard)(?<!draw)(?<!meld)(?<!knock) ?:|[.!]+$|$"
)
_SECOND_THOUGHT = re.compile(
    r"(?i)\?|\b(?:but|unless|however|although)\b|[-(:;,\u2013\u2014] ?(?:or|if|then|maybe|perhaps"
    r"|(?:it's |it is |that's |which is )?(?:an? )?(?:bad|worse|wrong|mistake|illegal|risky"
    r"|not (?:a |the )?(?:allowed|legal|possible|good|ideal|best|yet|now)))\b"
)
_AS_A_SUBJECT = re.compile(r"(?i)\w+ing\b")  # "Discarding KS to cut my deadwood is unwise"
_PRAISED = re.compile(r"(?i)[.!]*| is (?:the |my )?(?:best|right|optimal)\b.*")
_IN_BRACKETS = re.compile(r" ?\(([^()]*)\)")
_DENIED = re.compile(
    r"(?i)(?:\bnot|n't|\bcannot|\bnever|\bavoid|\bthan|\binstead of)(?: \w+){0,2} $"
)
_ADDED = re.compile(rf"(?i)(?:\b(?:or|then|also|alternatively),? (?:maybe )?|; )(?:{_INTENT} )?$")
_SET_ASIDE = re.compile(
    r"(?i)\b(?:because|since|later|next turn|opponent|break(?:s|ing)?|worse|waste[sd]?|risk[sy]?)\b"
    r"|^(?:reason(?:ing)?|explanation|why) ?:"
)


class Weight(enum.IntEnum):
    """How firmly a move is put. From `LISTED` on, it is a choice."""

    DENIED = enum.auto()  # "I won't discard KS"
    SET_ASIDE = enum.auto()  # "Discarding KS would break my run"
    RAISED = enum.auto()  # "I could discard KS"
    ADDED = enum.auto()  # "Or discard KS"
    LISTED = enum.auto()  # "- discard KS"
    STATED = enum.auto()  # "I'll discard KS"
    MARKED = enum.auto()  # "Move: discard KS"
    FINAL = enum.auto()  # "Final answer: discard KS"


class Mention(NamedTuple):
    phrase: str
    weight: Weight
    readings: tuple[Described, ...]
    """All are true of its move. There are none if it cannot be read."""


RETRACTION = Mention("", Weight.STATED, ())
"""Words such as "no, wait", which undo a choice just as an unreadable one does."""
MISGIVING = Mention("", Weight.RAISED, ())
"""A sentence that chooses nothing, and begins with "however" or the like."""


def mentions(text: str) -> Iterator[Mention]:
    """Those of a reply's plain text, in order."""
    lines = text.strip().split("\n")
    is_alone = len(lines) == 1 and not _SENTENCE_END.search(lines[0])
    heading, is_first, follows_blank = "", False, False
    for written in lines:
        bullet = _BULLET.match(written)
        line = written[bullet.end() if bullet else 0 :].lstrip("# ")
        if line and follows_blank and not (is_first or bullet):
            heading = ""
        follows_blank = not line
        if not line:
            continue
        # A move with no words before it is what its heading makes of it: an answer, or an option.
        bare = _weight(heading, None) if heading else Weight.LISTED if bullet else Weight.STATED
        is_answer = is_alone or (is_first and bare is not None and bare >= Weight.MARKED)
        condition = heading if _SUPPOSED.search(heading) else ""
        for sentence in _SENTENCE_END.split(line):
            for place, part in enumerate(_RETRACTION.split(sentence)):
                if place:
                    yield RETRACTION
                chooses = False
                for mention in _in_sentence(condition + part, bare, is_answer):
                    chooses |= mention.weight >= Weight.LISTED
                    yield mention
                if not chooses and _MISGIVING.search(part):
                    yield MISGIVING
                is_answer = False
        is_title = written.startswith("#") or _LABELLED.fullmatch(f"{line}:")
        if is_first := bool(line.endswith(":") or (is_title and not VERB.search(line))):
            heading = f"{line[-_REACH:].rstrip(' :')}: "


def _in_sentence(sentence: str, bare: Weight | None, is_answer: bool) -> Iterator[Mention]:
    verbs = {found.start() for found in VERB.finditer(sentence)}
    # An answer may lack a verb, as in "Move: KS". Such a place is tried unless a verb follows.
    answers = {found.end() for found in _LABELLED.finditer(sentence)} | (
        {0} if is_answer else set()
    )
    read_to, last_verb = 0, max(verbs, default=-1)
    for start in sorted(verbs | answers):
        before, after = sentence[max(start - _REACH, 0) : start], sentence[start : start + _REACH]
        if start < read_to or not after:
            continue
        phrase = after[: end.start()] if (end := _PHRASE_END.search(after)) else after
        tail, weight = after[len(phrase) :], _weight(before, bare)
        if before in ("", "I think ") and _AS_A_SUBJECT.match(phrase):
            weight = bare if _PRAISED.fullmatch(tail) else None
        whole, readings = _readings(phrase, tail)
        is_sure = not (_SECOND_THOUGHT.search(tail) or sentence.endswith("?"))
        if weight and readings and is_sure:
            mention = Mention(whole, weight, readings)
        elif start in verbs or start > last_verb:
            mention = _in_passing(phrase, before, after, weight)
        else:
            continue
        read_to = start + len(mention.phrase) if mention.readings else start
        yield mention


def _weight(before: str, bare: Weight | None) -> Weight | None:
    """How firmly these words choose the move that follows them, if they do."""
    if _SUPPOSED.search(before):
        return None
    if marked := _MARKED.search(before):
        return Weight.FINAL if marked["final"] else Weight.MARKED
    if _INTENDED.search(before):
        return Weight.STATED
    return bare if _COMMANDED.search(before) else None


def _readings(phrase: str, tail: str) -> tuple[str, tuple[Described, ...]]:
    """The phrase and what it says, with any brackets that say more: "discard the king (KS)"."""
    said, verb, aside = described(phrase), VERB.match(phrase), _IN_BRACKETS.match(tail)
    if said and aside and (knock := described(f"{phrase} and {aside[1]}")) and knock.verb in _CALLS:
        return phrase + aside[0], (knock,)  # "discard 7S (knock)"
    if said and verb and aside and (more := described(f"{verb[0]} {aside[1]}")):
        return phrase + aside[0], (said, more)
    return phrase, (said,) if said else ()


def _in_passing(phrase: str, before: str, after: str, weight: Weight | None) -> Mention:
    """A move that is spoken of and not plainly chosen, read as far as its words go."""
    if weight and weight >= Weight.MARKED:  # an answer in doubt
        return Mention(phrase, weight, ())
    words = phrase.rstrip("?").split()[:_WORDS_TRIED]
    starts = (" ".join(words[:count]).rstrip(",") for count in range(len(words), 0, -1))
    phrase, said = next(((s, said) for s in starts if (said := described(s))), (phrase, None))
    if _DENIED.search(before) and not after.endswith("?"):
        weight = Weight.DENIED
    elif _ADDED.search(before):
        weight = Weight.ADDED
    elif _SET_ASIDE.search(before + after):
        weight = Weight.SET_ASIDE
    elif weight and weight >= Weight.STATED and before:  # "I'll discard the other one"
        return Mention(phrase, weight, ())
    else:
        weight = Weight.RAISED
    return Mention(phrase, weight, (said,) if said else ())
