"""That everything fits the screen and has a name."""

import re

from playwright.sync_api import expect

from tests.table.browsing import DESKTOP, PHONE
from tests.table.deals import ace_fits_both_ends, crowded, eleven_cards

SIZES = [PHONE["viewport"], {"width": 640, "height": 360}, DESKTOP["viewport"]]
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"

MISFITS = """() => {
    const inside = (part, area) => {
        const box = part.getBoundingClientRect();
        return box.left >= area.left - 1 && box.right <= area.right + 1
            && box.top >= area.top - 1 && box.bottom <= area.bottom + 1;
    };
    const shown = (selector) => [...document.querySelectorAll(selector)]
        .filter((part) => part.checkVisibility());
    const screen = new DOMRect(0, 0, innerWidth, innerHeight);
    const melds = document.querySelector("#melds").getBoundingClientRect();
    return [
        ...shown("button, select, .card").filter((part) => !inside(part, screen)),
        ...shown(".meld").filter((meld) => !inside(meld, melds)),
        ...shown("html, .body, #prompt, .tool").filter(
            (part) => part.scrollHeight > part.clientHeight + 1
                || part.scrollWidth > part.clientWidth + 1
        ),
    ].map((part) => part.outerHTML.slice(0, 80));
}"""


def nameless_controls(you):
    outline = you.page.locator("body").aria_snapshot()
    return re.findall(r"- '?(?:button|textbox|combobox|radio|switch)\b(?! \").*", outline)


def test_full_hands_and_crowded_tables_fit_without_scrolling(serve, visit):
    deals = iter([eleven_cards, ace_fits_both_ends, crowded])
    you = visit(serve(lambda *table: next(deals)(*table)).url)
    you.page.get_by_placeholder("Your name").fill("W" * 20)
    for card, others in [("7H", ["guide"]), ("AH", ["guide"]), ("7H", ["counter"] * 3)]:
        if you.page.locator("#table").is_visible():
            you.button("Menu").click()
            you.button("Leave").click()
            you.button("Leave").click()
        you.deal("Match", others, countdown=300)
        you.card(card).click()
        for size in SIZES:
            you.page.set_viewport_size(size)
            you.page.evaluate(NEXT_FRAME)
            assert you.page.evaluate(MISFITS) == [], size
        assert nameless_controls(you) == []


def test_the_deal_screen_and_a_result_for_four_fit_a_phone(serve, visit):
    you = visit(serve(crowded).url, PHONE)
    you.page.get_by_role("radio", name="4 players").check()
    assert you.page.evaluate(MISFITS) == []
    assert nameless_controls(you) == []
    you.deal("Match", ["guide"] * 3)
    you.press("a")
    you.expect_hand_size(1)
    you.card("2H").tap()
    you.button("Discard").tap()
    expect(you.dialog).to_contain_text("You went out")
    assert you.page.evaluate(MISFITS) == []
