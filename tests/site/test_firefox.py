"""A site in Firefox: a round, a reload, and the host going down."""

import contextlib

import pytest

from tests.site.hosting import hosted
from tests.site.playing import IS_KEPT_OFFLINE, SEEDED, follow_a_hint, play_the_round
from tests.table.test_other_browsers import ENTER, NOTE_ERRORS, Player
from tests.table.webdriver import Firefox, wait_until

pytestmark = pytest.mark.slow

NAMED_KEYS = {"Enter": ENTER, "Backspace": "\ue003"}
HAND = "[...document.querySelectorAll('#hand [data-card]')].map((card) => card.dataset.card)"


def test_a_round_is_begun_online_and_finished_offline(site, tmp_path):
    with contextlib.ExitStack() as stack:
        host, firefox = stack.enter_context(hosted(site)), Firefox(stack, tmp_path)
        you, evaluate = Player(firefox), firefox.evaluate

        def press(key):
            you.press(NAMED_KEYS.get(key, key))

        def load(selector):
            firefox.open(host.url)
            you.see(selector)
            evaluate(f"(() => {{ {NOTE_ERRORS} {SEEDED} }})()")

        load("#deal")
        preferences = "JSON.stringify({format: 1, pace: 'instant'})"
        evaluate(f"localStorage['rummy{host.path}preferences'] = {preferences}")
        load("#deal")
        you.click("#deal .primary")
        assert follow_a_hint(evaluate, press)
        hand = evaluate(HAND)
        wait_until(lambda: evaluate(IS_KEPT_OFFLINE), "the site was not kept")
        assert (evaluate("errors"), host.missing) == ([], [])

        host.go_down()
        load("#hand [data-card]")
        assert sorted(evaluate(HAND)) == sorted(hand)
        play_the_round(evaluate, press)
        tallies = evaluate(f"JSON.parse(localStorage['rummy{host.path}statistics']).tables")
        assert (tallies["basic/2"]["played"], evaluate("errors")) == (1, [])
