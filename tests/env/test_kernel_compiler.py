"""The kernels' own compiler gives what numba's does, with less work."""

import numba
import numpy as np
import pytest
from numba.core import event

from rummy_env.cards import cards_in
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.backends.cpu_compiler import KernelCompiler
from rummy_env.engine.bits import DECK, nth_card
from rummy_env.engine.jit import OPTIONS, inner, per_game

uncached_kernel = numba.njit(pipeline_class=KernelCompiler, **OPTIONS)


@inner
def scaled(number, times=100):
    return number * times


@inner
def twice_scaled(number):
    return scaled(scaled(number), times=-2)


def mixed(small, large):
    return scaled(small[0]), scaled(7, large), twice_scaled(small[1]), twice_scaled(large)


def test_a_function_is_compiled_once_for_all_its_callers_and_widths():
    arguments = np.array([127, -128], np.int8), 1 << 40
    with event.install_recorder("numba:run_pass") as passes:
        answer = uncached_kernel(mixed)(*arguments)
    started = [each.data for _, each in passes.buffer if each.is_start]
    lowered = [each["qualname"] for each in started if each["name"].startswith("native_lowering")]
    assert sorted(lowered) == ["mixed", "scaled", "twice_scaled"]
    assert answer == numba.njit(mixed)(*arguments) == (12_700, 7 << 40, 25_600, -200 << 40)


def test_a_mistake_in_an_inner_function_is_named():
    @inner
    def mistaken(number):
        return number.cards

    with pytest.raises(numba.TypingError, match="Unknown attribute 'cards'"):
        uncached_kernel(lambda number: mistaken(number))(1)


def test_other_code_keeps_all_of_numba():
    uncached_kernel(lambda: min(1, 2))()

    @numba.njit
    def squares(count):
        return (np.array([number * number for number in range(count)]) + 1).sum()

    assert squares(4) == 18


@per_game
def pick(cards: int, n: int) -> int:
    return nth_card(cards, n)


def test_the_nth_card_of_any_set_of_cards():
    sets = [DECK, *(np.random.default_rng(1).integers(1 << 62, size=20) & DECK).tolist()]
    cases = [(cards, *each) for cards in sets for each in enumerate(cards_in(cards))]
    cards, places, expected = np.array(cases).T.copy()
    found = np.empty_like(expected)
    CPU.run(pick, cards, places, out=[found])
    assert found.tolist() == expected.tolist()
