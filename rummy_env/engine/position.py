"""What the sizes of the hands and the pile tell of a round's past."""

from collections.abc import Sequence

from rummy_env.engine.jit import inner


@inner
def laid_down(dealt: int, held: int, has_drawn: bool) -> int:
    """How many cards a seat has put on the table. Each of its turns drew one and discarded one."""
    return dealt + int(has_drawn) - held


@inner
def earliest_turn(
    dealt: int, hand_sizes: Sequence[int], mover: int, has_drawn: bool, pile_size: int
) -> int:
    """The first turn in which a table can look like this. `pile_size` is from before the draw."""
    count, turns_before = len(hand_sizes), max(pile_size - 1, 0)
    for seat in range(count):
        if not (seat == mover and has_drawn) and hand_sizes[seat] < dealt:
            turns_before = max(turns_before, (mover - seat) % count or count)
    return 1 + turns_before
