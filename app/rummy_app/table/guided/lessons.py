"""What a learner is told now. It follows from the position alone, so any move may be made."""

import functools
from typing import NamedTuple

import rummy_agents
from rummy_agents.coach.wording import face, faces, kind_of
from rummy_app.table.guided.rounds import LEARNER, OPPONENT
from rummy_app.table.knocking import arranged, chosen_move, picked_cards
from rummy_env import Game, View
from rummy_env.events import Cards
from rummy_env.notation.knocks import GIN, PASS

_GOALS = {
    False: "Be the first to empty your hand, by laying down melds: cards that go together.",
    True: "Collect melds, cards that go together, until few points are left outside them.",
}
_MELDS = {
    "set": "three or four cards of one rank",
    "run": "three or more cards in a row, in one suit",
}


class Lesson(NamedTuple):
    topic: str
    text: str
    move: str | None = None
    """What to play, if it is the learner's move."""
    lit: Cards = ()
    """The cards of the hand that the text is about."""


def lesson(game: Game, view: View) -> Lesson:
    """`view` is the learner's, as the table shows it."""
    if view.phase == "over":
        return _ending(view)
    if view.to_move != LEARNER:
        return _watching(view)
    move = taught_move(game)
    if view.phase == "draw":
        return _drawing(view, move)
    said = _under_knocking(view, move) if view.rules.knocking else _classic(game, view, move)
    if view.taken and view.history[-1].kind == "draw" and not _is_of_use(view, view.taken):
        aside = f"{face(view.taken)} makes no meld yet. Undo puts it back, or play on."
        return said._replace(text=f"{aside} {said.text}")
    return said


def taught_move(game: Game) -> str:
    """The plainest rule bot's: it lays down at once, where the coach would often hold back."""
    return chosen_move(game, lambda trial: [_teacher().act(trial.observe(LEARNER))])


@functools.cache
def _teacher() -> rummy_agents.Bot:
    return rummy_agents.load("guide", deterministic=True)


def _drawing(view: View, move: str) -> Lesson:
    top = view.discard_pile[-1]
    if move == "draw discard":
        meld = _meld_with(view, top)
        partners = tuple(card for card in meld if card != top)
        use = f"goes with {faces(partners)}" if partners else "is of use to you"
        text = f"You may draw the top discard instead of a hidden card. {face(top)} {use}: take it."
        return Lesson("Draw", text, move, partners)
    if move == PASS:
        text = f"You may take the face-up card, but {face(top)} is no use to you: press Pass."
    else:
        text = "Each turn begins with a draw. Tap the stock, the face-down pile."
        if view.rules.knocking:
            text = f"{_deadwood(view)} {text}"
    if view.history:
        return Lesson("Draw", text, move)
    return Lesson("Goal", f"{_GOALS[view.rules.knocking]} {text}", move)


def _classic(game: Game, view: View, move: str) -> Lesson:
    verb, cards = move.split()[0], picked_cards(move)
    if verb == "meld":
        topic = kind_of(cards).capitalize()
        text = f"{_defined(cards)} Select those cards, then press Meld."
    elif verb == "layoff":
        topic, meld = "Lay off", _meld_laid_on(game, move)
        text = (
            f"You may add a card to anyone's meld on the table, such as {faces(meld)}. "
            f"Select {faces(cards)}, then press Lay off."
        )
    else:
        topic, text = "Discard", _discarding(view, cards)
    if len(cards) == len(view.hand):
        topic, text = "Go out", f"This empties your hand, so you go out and win. {text}"
    return Lesson(topic, text, move, cards)


def _under_knocking(view: View, move: str) -> Lesson:
    (card,) = cards = picked_cards(move)
    kept = arranged(tuple(other for other in view.hand if other != card), view.rules)
    limit = view.rules.knock_limit
    if move in view.knocks:
        button = "Gin" if move.startswith(GIN) else "Knock"
        text = (
            f"Without {face(card)} your deadwood is {kept.deadwood}. With {limit} or less you may "
            f"go out by knocking, and the lower deadwood wins. Press {button}."
        )
        return Lesson("Knock", text, move, cards)
    discard = f"End your turn: select {face(card)}, then press Discard."
    # A view does not say which card the stock gave, so only a first meld is known to be new.
    new = [meld for meld in kept.melds if view.taken in meld or len(kept.melds) == 1]
    if not new:
        text = f"Throw away high cards that are in no meld, to get down to {limit}. {discard}"
        return Lesson("Discard", text, move, cards)
    text = f"{_defined(new[0])} It stays in your hand, and is not deadwood. {discard}"
    return Lesson(kind_of(new[0]).capitalize(), text, move, cards)


def _discarding(view: View, cards: Cards) -> str:
    how = f"Select {faces(cards)}, then press Discard."
    if len(view.hand) == 1:
        return how
    return f"A turn ends with one card thrown away, the one that you need least. {how}"


def _watching(view: View) -> Lesson:
    if view.rules.knocking:
        text = "It draws and discards, and keeps its melds hidden. Watch the pile."
    else:
        text = "It draws, may lay cards down, and discards. Watch what it leaves on the pile."
    return Lesson(f"{OPPONENT}'s turn", text)


def _ending(view: View) -> Lesson:
    result = view.last_round
    assert result is not None
    knock = result.knock
    won = (knock.scorer if knock else result.went_out) == LEARNER
    if view.rules.knocking:
        laid = f", as with {faces(knock.layoffs)} here" if knock and knock.layoffs else ""
        text = (
            f"After a knock, the other player may lay off: add cards to the knocker's melds{laid}. "
            "The lower deadwood scores the difference. No deadwood at all is gin, and earns a "
            f"bonus. A real game goes on to {view.rules.target_score} points."
        )
    else:
        text = (
            "Each turn: draw, lay down sets and runs, lay off on any meld, and discard. "
            "The first to empty their hand goes out, and wins."
        )
    return Lesson("Well played" if won else "Not this time", text)


def _is_of_use(view: View, card: str) -> bool:
    """Whether a card just drawn is in a meld, or can be laid off."""
    lay_downs = (move for move in view.legal_moves if move.startswith(("meld", "layoff")))
    return bool(_meld_with(view, card)) or any(card in picked_cards(move) for move in lay_downs)


def _meld_with(view: View, card: str) -> Cards:
    melds = arranged(tuple(sorted({*view.hand, card})), view.rules).melds
    return next((meld for meld in melds if card in meld), ())


def _meld_laid_on(game: Game, layoff: str) -> Cards:
    after = game.copy()
    after.step(layoff)
    laid = set(picked_cards(layoff))
    grown = next(meld for meld in after.view(LEARNER).melds if laid <= set(meld))
    return tuple(card for card in grown if card not in laid)


def _deadwood(view: View) -> str:
    points = arranged(view.hand, view.rules).deadwood
    return f"Cards outside melds are deadwood. Yours add up to {points}: an ace is 1, a picture 10."


def _defined(meld: Cards) -> str:
    kind = kind_of(meld)
    return f"{faces(meld)} is a {kind}: {_MELDS[kind]}."
