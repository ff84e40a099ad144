"""A seeded generator of the ways in which a language model wraps a move, or fails to choose one."""

import json

from rummy_env import MOVES, action_id
from tests.env.phrasings import CALLS, card_phrase, meld_phrase

CHOOSING = [
    "{}",
    "{}.",
    "I'll {}.",
    "I will {} because it leaves the fewest points.",
    "I think I'll {}, keeping my pairs.",
    "Since the hand is weak, I'm going to {}!",
    "The best move is to {}.",
    "My hand is poor, so {}.",
    "Let's {} to reduce the risk.",
    "I choose: {}",
]
MARKING = [
    "Move: {}",
    "**Final answer:** {}",
    "### Action\n{}",
    "My move:\n\n```\n{}\n```",
    "<answer>{}</answer>",
    "<move>\n{}\n</move>",
    "So the answer is $\\boxed{{\\text{{{}}}}}$.",
    "- **Decision**: {}",
]
DECORATING = ["{}", "{}", "`{}`", "**{}**", '"{}"', "[{}]", "*{}*"]
WEIGHING = [
    "I could {}, but that gives too much away.",
    "Should I {}?",
    "I won't {}.",
    "Maybe {}.",
    "If the stock were lower, I would {}.",
    "One option is to {}.",
    "Bad idea: {}",
    "Options:\n1. {}\n2. something else",
    "Next turn, I'll {}.",
    "My opponent may {}.",
    "<think>I'll {}.</think>",
    "~~{}~~",
]
EXPLAINING = ["That keeps my options open.", "I would rather not {}.", "No other plan is as good."]
HEDGING = [
    "Either {0} or {1} would do.",
    "I'll {0} or {1}.",
    "I'll {0}, then {1}.",
    "I'll {0}. Then I'll {1}.",
    "{0}\n{1}",
    "- {0}\n- {1}",
    "Legal moves:\n{0}\n{1}",
    "Move: {0}\nMove: {1}",
    "I'll {0}. Or maybe {1}.",
    "I'll {0}. Hmm, it may be wiser to {1}.",
    "Move: {0}\nNo, wait.",
    "Move: {0}\nOr {1}",
    "Move: {0}; {1}",
    "Move: {0}\n\nHowever, {1} is better.",
    "Move: {0}\nLet me reconsider: {1}",
    "Move: {0}\n\nEdit: {1}",
    "Move: {0}\n\nHmm, that breaks a pair. The other is the better choice.",
    "Move: {0}\n\nLet me double-check: I should keep it. The other it is.",
    "I'll {0}. That breaks my pair. Better to lose the other.",
    "I should {0}... although it pairs. The other then.",
    "I'll {0}, and I'll {1}.",
    "First {0}. Next, I'll {1}.",
    "I'd like to {0}. However, that may be too early.",
    "{0}... or not",
    "For example:\nMove: {0}",
    "I'll {0}, unless I can {1}.",
    "<think>I'll {0}. Final answer: {1}",
    '{{"move": ["{0}", "{1}"]}}',
    '{{"thoughts": "I will {0}", "avoid": {{"move": "{1}"}}}}',
]
RETRACTING = [
    "No, wait.",
    "Actually, that is too risky.",
    "Scratch that.",
    "On second thought, no.",
]


def spoken(move, chance):
    """The move in the present tense, with its cards in any spelling."""
    verb, _, card = move.partition(" ")
    if verb in CALLS:
        if not card:
            return chance.choice(["pass", "pass on the upcard"])
        said, card = {"gin": "go gin"}.get(verb, verb), card_phrase(card, chance)
        return chance.choice([move, f"{said} with {card}", f"discard {card} and {said}"])
    known = MOVES[action_id(move)]
    if verb == "draw":
        piles = {"stock": "draw from the stock", "discard": "take the top discard"}
        return chance.choice([move, piles[known.place]])
    if verb == "meld":
        return f"meld {meld_phrase(known.cards, chance)}"
    verb = {"layoff": "lay off"}.get(verb, verb)
    return f"{verb} {card_phrase(known.cards[0], chance)} {known.place}".strip()


def choosing(move, other, chance):
    """A reply that settles on `move`, and may speak of `other`."""
    said, rival = spoken(move, chance), spoken(other, chance)
    if chance.random() < 0.2:
        fields = [("thoughts", f"I'll {rival}"), (chance.choice(["move", "Action"]), said)]
        text = json.dumps(dict(chance.sample(fields, 2)), indent=chance.choice([None, 2]))
        return chance.choice(["{}", "```json\n{}\n```", "Here you go: {}"]).format(text)
    answer = chance.choice(CHOOSING + MARKING).format(chance.choice(DECORATING).format(said))
    before = [chance.choice(WEIGHING).format(rival) for _ in range(chance.randrange(3))]
    if chance.random() < 0.2:
        before.append(f"I'll {rival}. {chance.choice(RETRACTING)}")
    after = [chance.choice(EXPLAINING).format(rival)] * chance.randrange(2)
    return "\n\n".join([*before, answer, *after])


def not_choosing(move, other, chance):
    """A reply that speaks of moves and settles on none."""
    said = [spoken(each, chance) for each in (move, other)]
    return chance.choice(HEDGING + WEIGHING).format(*said)
