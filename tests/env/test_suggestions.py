"""What "did you mean" offers."""

import pytest

from rummy_env._support.checks import unknown

NAMES = "ace_high target_score max_turns out_bonus hand hand_sizes discard_pile demo muon rgb_array"


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("ace_hihg", "ace_high"),
        ("Aces-High", "ace_high"),
        ("dmeo", "demo"),
        ("mun", "muon"),
        ("hands", "hand"),
        ("target", "target_score"),
        ("discards", "discard_pile"),
        ("rgb", "rgb_array"),
    ],
)
def test_a_slip_or_a_part_of_a_name_is_offered_the_name(given, meant):
    assert f"did you mean {meant!r}? " in str(unknown("key", given, NAMES.split()))


@pytest.mark.parametrize(
    "given", ["jokers", "max_players", "batch_size", "knock", "x", "", 7, None]
)
def test_an_unrelated_name_is_offered_only_the_list(given):
    assert str(unknown("key", given, NAMES.split())) == (
        f"unknown key {given!r}: Choose from {NAMES.replace(' ', ', ')}"
    )
