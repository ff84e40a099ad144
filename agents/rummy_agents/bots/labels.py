"""Short names that tell bots and runs apart."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rummy_agents.bots.loading import BotLike, bot_label, command_of, location_of


def distinct_labels(bots: Sequence[BotLike]) -> list[str]:
    """Each bot's label.

    Different files that would share one get as many folders as they need, and different programs
    get their whole commands.
    """
    labels = shortest_endings([_full_name(bot) for bot in bots])
    named = [(label, command_of(bot)) for label, bot in zip(labels, bots, strict=True)]
    meanings = Counter(label for label, _ in set(named))
    return [
        command.encode(errors="replace").decode() if command and meanings[label] > 1 else label
        for label, command in named
    ]


def numbered_labels(bots: Sequence[BotLike]) -> list[str]:
    """The same, with its place after any that is still shared."""
    labels = distinct_labels(bots)
    return [
        f"{label}-{index + 1}" if labels.count(label) > 1 else label
        for index, label in enumerate(labels)
    ]


def shortest_endings(names: Sequence[tuple[str, ...]]) -> list[str]:
    """The fewest last parts of each name that no other name ends in, joined by slashes."""

    def ending(name: tuple[str, ...]) -> str:
        others, length = {*names} - {name}, 1
        while length < len(name) and any(other[-length:] == name[-length:] for other in others):
            length += 1
        return "/".join(name[-length:]).encode(errors="replace").decode()

    return [ending(name) for name in names]


def _full_name(bot: BotLike) -> tuple[str, ...]:
    location = location_of(bot)
    folders = Path(os.path.abspath(location)).parts[1:-1] if location else ()  # noqa: PTH100
    return (*folders, bot_label(bot))
