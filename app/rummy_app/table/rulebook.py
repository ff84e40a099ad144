"""A table's rules in words, for both help screens."""

from rummy_env import Rules


def summary(rules: Rules) -> str:
    goal = f"First to {rules.target_score} points" if rules.target_score else "One round"
    return f"{goal}, aces {'high or low' if rules.ace_high else 'low'}"


def rulebook(rules: Rules) -> dict[str, list[str]]:
    """Sentences under headings."""
    return {"Rules": _play(rules), "Scoring": _scoring(rules), "Tips": _tips(rules)}


def _play(rules: Rules) -> list[str]:
    return [
        "Be the first to empty your hand. Each turn: draw, lay down what you like, discard.",
        "Draw one card, from the stock or from the top of the discard pile.",
        "Meld a set (3 or 4 cards of one rank) or a run (3 or more in a row of one suit).",
        "Aces are high or low: A-2-3 and Q-K-A are runs, but K-A-2 is not."
        if rules.ace_high
        else "Aces are low: A-2-3 is a run, but Q-K-A is not.",
        "Lay off a card on anyone's meld: the fourth of a set, or either end of a run.",
        "Discard one card to end your turn. "
        + (
            "It may be the one that you just took from the pile."
            if rules.rediscard
            else "It may not be the one that you just took from the pile, unless it is your last."
        ),
        "When the stock runs out, the pile is shuffled to make a new one.",
        f"A round ends with nobody out if it is stuck, or after {rules.max_turns:,} turns.",
    ]


def _scoring(rules: Rules) -> list[str]:
    lines = [
        "Going out scores every card left in the other hands: "
        "ace 1, 2 to 10 their number, and J, Q, K 10."
    ]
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
    return lines
