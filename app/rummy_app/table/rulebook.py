"""A table's rules in words, for both help screens."""

from rummy_env import Rules, View

_RESTOCKS = {
    "shuffle": "When the stock runs out, the pile is shuffled to make a new one.",
    "turn_over": "When the stock runs out, the pile is turned over unshuffled to make a new one. "
    "Everyone then knows its order, and you may look through it.",
    "end": "When the stock runs out, the round ends with nobody out.",
}


def summary(rules: Rules) -> str:
    goal = f"First to {rules.target_score} points" if rules.target_score else "One round"
    house_rules = {
        "hand_size": f"{rules.hand_size} cards each",
        "ace_points": f"an ace counts {rules.ace_points}",
        "rummy_multiplier": f"rummy scores {_times(rules.rummy_multiplier)}",
        "must_discard": "discard to go out",
        "meld_first": "meld before laying off",
        "restock": "one stock only" if rules.restock == "end" else "the pile is turned over",
    }
    aces = f"aces {'high or low' if rules.ace_high else 'low'}"
    return ", ".join([goal, aces, *(house_rules[name] for name in rules.house_rules)])


def rulebook(rules: Rules) -> dict[str, list[str]]:
    """Sentences under headings."""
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


def _play(rules: Rules) -> list[str]:
    return [
        f"Each player is dealt {rules.hand_size} cards."
        if rules.hand_size
        else "Two players are dealt 10 cards each, and three or four are dealt 7.",
        "Be the first to empty your hand. Each turn: draw, lay down what you like, discard.",
        "Draw one card, from the stock or from the top of the discard pile.",
        "Meld a set (3 or 4 cards of one rank) or a run (3 or more in a row of one suit).",
        "Aces are high or low: A-2-3 and Q-K-A are runs, but K-A-2 is not."
        if rules.ace_high
        else "Aces are low: A-2-3 is a run, but Q-K-A is not.",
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
        _RESTOCKS[rules.restock],
        f"A round ends with nobody out if it is stuck, or after {rules.max_turns:,} turns.",
    ]


def _scoring(rules: Rules) -> list[str]:
    lines = [
        "Going out scores every card left in the other hands: "
        f"ace {rules.ace_points}, 2 to 10 their number, and J, Q, K 10."
    ]
    if rules.rummy_multiplier > 1:
        lines.append(
            f"Those cards count {_times(rules.rummy_multiplier)} if you go rummy, which is going "
            "out with nothing laid down in an earlier turn."
        )
    if rules.out_bonus:
        lines.append(f"Going out also earns a bonus of {rules.out_bonus}.")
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
    return [*lines, "Whoever goes out wins, whatever the points."]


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
