"""The rules in words, for the tables' help and for a language model's prompt."""

from rummy_env.rules import PRESETS, Rules
from rummy_env.view import View

_RESTOCKS = {
    "shuffle": "When the stock runs out, the pile is shuffled to make a new one.",
    "turn_over": "When the stock runs out, the pile is turned over unshuffled to make a new one. "
    "Everyone then knows its order, and you may look through it.",
    "end": "When the stock runs out, the round ends with nobody out.",
}
_RESTOCKS_IN_BRIEF = {
    "shuffle": "the pile is reshuffled",
    "turn_over": "the pile is turned over",
    "end": "one stock only",
}
_SETS_AND_RUNS = "a set (3 or 4 cards of one rank) or a run (3 or more in a row of one suit)"


def summary(rules: Rules) -> str:
    goal = f"First to {rules.target_score} points" if rules.target_score else "One round"
    house_rules = {
        "hand_size": f"{rules.hand_size or 10} cards each",
        "ace_points": f"an ace counts {rules.ace_points}",
        "rummy_multiplier": f"rummy scores {_times(rules.rummy_multiplier)}",
        "must_discard": "discard to go out" if rules.must_discard else "no discard needed for gin",
        "meld_first": "meld before laying off",
        "restock": _RESTOCKS_IN_BRIEF[rules.restock],
        "undercut_bonus": f"an undercut earns {rules.undercut_bonus}",
        "wall": f"a wall of {rules.wall}" if rules.wall else "no wall",
        "first_offer": "the first upcard is offered" if rules.first_offer else "no first offer",
    }
    if not rules.knock_limit:
        del house_rules["undercut_bonus"]  # gin cannot be undercut
    usual = PRESETS["gin" if rules.knocking else "basic"]
    changes = [text for name, text in house_rules.items() if vars(rules)[name] != vars(usual)[name]]
    aces = f"aces {'high or low' if rules.ace_high else 'low'}"
    knock = [knock_needs(rules)] if rules.knocking else []
    return ", ".join([goal, *knock, aces, *changes])


def knock_needs(rules: Rules) -> str:
    return f"knock with {rules.knock_limit} or less" if rules.knock_limit else "gin only"


def is_at_the_wall(view: View) -> bool:
    """Whether the stock is too low for another turn to begin."""
    return view.rules.restock == "end" and view.stock_size <= view.rules.wall


def last_cards(count: int) -> str:
    return "its last card" if count == 1 else f"its last {count} cards"


def rulebook(rules: Rules) -> dict[str, list[str]]:
    """Sentences under headings."""
    if rules.knocking:
        return {"Rules": _gin_play(rules), "Scoring": _gin_scoring(rules), "Tips": _gin_tips(rules)}
    return {"Rules": _play(rules), "Scoring": _scoring(rules), "Tips": _tips(rules)}


def bar_to_laying_off(view: View) -> str | None:
    """Why the mover may lay off nothing, even a card that fits."""
    own_moves = (event.kind for event in view.history if event.seat == view.seat)
    if view.rules.must_discard and len(view.hand) == 1:
        return "your last card must be discarded"
    if view.rules.meld_first and "meld" not in own_moves:
        return "make a meld of your own before you lay off"
    return None


def _times(multiplier: int) -> str:
    return {2: "double", 3: "triple"}.get(multiplier, f"{multiplier} times over")


def _drawing(rules: Rules) -> list[str]:
    lines = ["Draw one card, from the stock or from the top of the discard pile."]
    if rules.first_offer:
        lines.append(
            "The first upcard is offered to each player in turn: take it, or pass. "
            "If all pass, the first player draws from the stock."
        )
    return lines


def _aces(rules: Rules) -> str:
    if rules.ace_high:
        return "Aces are high or low: A-2-3 and Q-K-A are runs, but K-A-2 is not."
    return "Aces are low: A-2-3 is a run, but Q-K-A is not."


def _card_values(rules: Rules) -> str:
    return f"ace {rules.ace_points}, 2 to 10 their number, and J, Q, K 10"


def _end_of_stock(rules: Rules) -> str:
    if rules.wall:
        return f"When the stock is down to {last_cards(rules.wall)}, the wall, the round is void."
    return _RESTOCKS[rules.restock]


def _play(rules: Rules) -> list[str]:
    return [
        f"Each player is dealt {rules.hand_size} cards."
        if rules.hand_size
        else "Two players are dealt 10 cards each, and three or four are dealt 7.",
        "Be the first to empty your hand. Each turn: draw, lay down what you like, discard.",
        *_drawing(rules),
        f"Meld {_SETS_AND_RUNS}.",
        _aces(rules),
        "Lay off a card on anyone's meld: the fourth of a set, or either end of a run."
        + (" You must first have made a meld in this round." if rules.meld_first else ""),
        "Discard one card to end your turn. "
        + (
            "It may be the one that you just took from the pile."
            if rules.rediscard
            else "It may not be the one that you just took from the pile, unless it is your last."
        ),
        "You must go out by a discard: your last card cannot be melded or laid off."
        if rules.must_discard
        else "You may go out with or without a last discard.",
        _end_of_stock(rules),
        f"A round ends with nobody out if it is stuck, or after {rules.max_turns:,} turns.",
    ]


def _scoring(rules: Rules) -> list[str]:
    lines = [f"Going out scores every card left in the other hands: {_card_values(rules)}."]
    if rules.rummy_multiplier > 1:
        lines.append(
            f"Those cards count {_times(rules.rummy_multiplier)} if you go rummy, which is going "
            "out with nothing laid down in an earlier turn."
        )
    if rules.out_bonus:
        lines.append(f"Going out also earns a bonus of {rules.out_bonus}.")
    return lines + _points_and_winning(rules, "Whoever goes out wins, whatever the points.")


def _points_and_winning(rules: Rules, in_one_round: str) -> list[str]:
    lines = []
    if rules.meld_points:
        lines.append(f"Each card of a new meld scores {rules.meld_points}.")
    if rules.layoff_points:
        lines.append(f"Each card laid off scores {rules.layoff_points}.")
    if rules.target_score:
        return [
            *lines,
            f"The highest total of {rules.target_score} or more wins the match.",
            f"A match that nobody has won after round {rules.max_rounds:,} ends with no winner.",
        ]
    return [*lines, in_one_round]


def _tips(rules: Rules) -> list[str]:
    lines = [
        "Middle cards make the most runs. Lone high cards cost the most.",
        "Watch what others take from the pile, and keep back the cards near those.",
        "Melds held in your hand give others nowhere to lay off, but count against you "
        "if someone goes out.",
    ]
    if rules.layoff_points > rules.meld_points:
        lines.append("Three cards and then a lay-off score more than four at once.")
    if rules.must_discard:
        lines.append("With two cards or fewer you can never meld again, only lay off.")
    return lines


def _gin_play(rules: Rules) -> list[str]:
    ending = (
        f"With {rules.knock_limit} deadwood or less after your discard you may knock, which shows "
        "your melds and ends the round. You never have to. A knock with no deadwood is gin."
        if rules.knock_limit
        else "With no deadwood after your discard you may go gin, which shows your melds and ends "
        "the round. There is no other knock."
    )
    return [
        f"Two players are dealt {rules.hand_size or 10} cards each. Each turn: draw, then discard.",
        f"Collect melds, and keep them in your hand. A meld is {_SETS_AND_RUNS}.",
        _aces(rules),
        f"Your deadwood is what your other cards count: {_card_values(rules)}.",
        *_drawing(rules),
        f"You may {'' if rules.rediscard else 'not '}discard the card that you just took.",
        ending,
        *([] if rules.must_discard else ["Melding every card, with no discard, is gin too."]),
        _end_of_stock(rules),
    ]


def _gin_scoring(rules: Rules) -> list[str]:
    def plus(bonus: int) -> str:
        return f", and a bonus of {bonus}" if bonus else ""

    lines = [
        "After a knock the defender melds, and lays off on the knocker's melds. The table finds "
        "the way that leaves the least deadwood.",
        "A knocker who has less deadwood scores the difference.",
        "Otherwise, even in a tie, the knock is undercut: the defender scores the difference"
        f"{plus(rules.undercut_bonus)}.",
    ]
    gin = f"Gin scores the defender's deadwood{plus(rules.out_bonus)}. Nothing is laid off on it."
    winning = _points_and_winning(rules, "Whoever scores the round wins.")
    return [*(lines if rules.knock_limit else []), gin, *winning]


def _gin_tips(rules: Rules) -> list[str]:
    lines = [
        "Middle cards make the most runs. Lone high cards cost the most.",
        "Take the discard mainly to make a meld, since taking it shows what you collect.",
        "Watch what your opponent takes from the pile, and keep back the cards near those.",
    ]
    if rules.knock_limit:
        lines.append("An early knock is seldom undercut. Late in a round, knock low or go for gin.")
    return lines
