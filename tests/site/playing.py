"""Playing on a site in any browser, by doing what its hints say."""

from pathlib import Path

from tests.table.webdriver import wait_until

# A match's second round. A bot played one of Ann's turns, and she has now taken the 9H.
SAVED = Path(__file__).with_name("tables_v1.json").read_text()
HAND = ["AS", "3S", "JS", "9H", "4D", "5D"]

# The same deals and the same moves by the bots each time.
SEEDED = """{
    let state = 1;
    const next = () => (state = (state * 48271) % 2147483647);
    crypto.getRandomValues = (words) => {
        const bytes = new Uint8Array(words.buffer);
        bytes.set(bytes.map(next));
        return words;
    };
}"""

IS_KEPT_OFFLINE = "Boolean(navigator.serviceWorker.controller)"

_KEYS = {
    "draw": " ",
    "pass": " ",
    "take": "d",
    "meld": "Enter",
    "lay": "Enter",
    "discard": "Backspace",
    "knock": "k",
    "go": "k",
}
_SCREEN = """({
    version: document.querySelector("#table").dataset.version,
    prompt: document.querySelector("#prompt").textContent,
    mayAsk: Boolean(document.querySelector(".tool[title$='(H)'][aria-disabled=false]")),
    isOver: Boolean(document.querySelector("dialog[open] .results")),
})"""


def follow_a_hint(evaluate, press):
    """Whether the round was still going."""

    def see(condition):
        wait_until(lambda: condition(evaluate(_SCREEN)), "the table has stopped")
        return evaluate(_SCREEN)

    if see(lambda screen: screen["mayAsk"] or screen["isOver"])["isOver"]:
        return False
    press("h")
    hinted = see(lambda screen: screen["prompt"].startswith("Hint: "))
    press(_KEYS[hinted["prompt"].split()[1].rstrip(",")])
    see(lambda screen: screen["version"] != hinted["version"])
    return True


def play_the_round(evaluate, press):
    while follow_a_hint(evaluate, press):
        pass
