"""Each screen across a sweep of window sizes: nothing is cut off, nor any name that has room."""

import itertools

import pytest
from playwright.sync_api import expect

from rummy_env import Record
from tests.table.deals import crowded, eleven_cards, may_knock, played_by_bots
from tests.table.errands import open_file

# Both sides of each size at which the style sheets change the layout, and usual screens between.
WIDTHS = [360, 412, 540, 699, 700, 820, 899, 900, 960, 1024, 1049, 1050, 1100, 1280, 1600, 1920]
EDGES = [(700, 600), (899, 600), (900, 600), (1050, 600), (700, 759), (700, 760), (899, 760)]
ON_ITS_SIDE = [(640, 360), (740, 360), (844, 390), (932, 430), (1024, 599), (1366, 599)]
SWEEP = [*itertools.product(WIDTHS, [640, 800, 1080]), *EDGES, *ON_ITS_SIDE]

NAMES = ["Alexandra Richardson", "Bartholomew", "Mary Elizabeth", "Christopher"]

# A name has room if the space around its row would hold the row with no limit on any width.
CUT_WITH_ROOM = """() => {
    const front = document.querySelector("#review[open]") ?? document.querySelector("dialog[open]");
    const unlimited = new CSSStyleSheet();
    unlimited.replaceSync(`[data-row], [data-row] :is(:has(.name), th) {
        flex: none !important; width: max-content !important; max-width: none !important;
    }`);
    const hasRoom = (name) => {
        const row = name.closest("#opponents, #status, .rivals, table, li, .own .plate");
        const room = (row.matches("#status") ? document.querySelector("#hand") : row).offsetWidth;
        row.dataset.row = "";
        document.adoptedStyleSheets = [unlimited];
        const needed = row.offsetWidth;
        document.adoptedStyleSheets = [];
        delete row.dataset.row;
        return needed < room;
    };
    return [...(front ?? document).querySelectorAll(".name, thead th")]
        .filter((name) => name.checkVisibility() && name.scrollWidth > name.clientWidth)
        .filter(hasRoom)
        .map((name) => `${name.textContent}, in ${name.closest("[id]").id}`);
}"""

# The felt clips what leaves it, even where the window goes on.
OFF_THE_FELT = """() => {
    const felt = document.querySelector("#review[open] .board") ?? document.querySelector("#felt");
    const edge = felt.getBoundingClientRect();
    const rim = felt.clientLeft - 1;
    return [...felt.querySelectorAll(".slot .card")].filter((card) => {
        const { left, right, bottom } = card.getBoundingClientRect();
        return left < edge.left + rim || right > edge.right - rim || bottom > edge.bottom - rim;
    }).map((card) => card.ariaLabel);
}"""


def faults_by_size(you, sizes=SWEEP):
    faults = {}
    for width, height in sizes:
        you.page.set_viewport_size({"width": width, "height": height})
        found = you.misfits() + you.page.evaluate(OFF_THE_FELT) + you.page.evaluate(CUT_WITH_ROOM)
        if found:
            faults[width, height] = found
    return faults


def drawn_in_gin(rules, num_players):
    game = may_knock(rules)
    game.step("draw discard")
    return game


def share_a_device(you, rules, players):
    """Only there does the table show the player's own name."""
    you.page.get_by_placeholder("Your name").fill(NAMES[0])
    you.page.get_by_role("radio", name=f"{players} players").check()
    for seat, name in enumerate(NAMES[1:players], 2):
        you.page.get_by_role("combobox", name=f"Seat {seat}").select_option("person")
        you.page.get_by_label(f"Name for seat {seat}").fill(name)
    you.deal(rules, ["person"] * (players - 1), countdown=300)
    you.uncover()
    expect(you.page.locator("#hand .slot").first).to_be_visible()


def review_with_eleven_cards(you, rules, players):
    limits = {"hand_size": 10, "max_turns": 12, "max_rounds": 1}
    game = played_by_bots({"preset": rules, **limits}, players)
    open_file(you, Record(game, NAMES[:players]).to_text())
    expect(you.review.locator(".own .card")).to_have_count(11)


def test_the_hand_and_the_names_are_whole_in_a_middling_window(serve, visit):
    you = visit(serve(eleven_cards, hint_bot="expert").url)
    sizes = [(820, 640), (900, 800), (1000, 1080), (1100, 700)]
    review_with_eleven_cards(you, "basic", 2)
    assert faults_by_size(you, sizes) == {}
    you.press("Escape", "Escape")
    share_a_device(you, "Match", 2)
    assert faults_by_size(you, sizes) == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dealer", "rules", "players"),
    [(eleven_cards, "Match", 2), (crowded, "Match", 4), (drawn_in_gin, "Gin", 2)],
)
def test_the_table_fits_every_window(serve, visit, dealer, rules, players):
    you = visit(serve(dealer, hint_bot="expert").url)
    share_a_device(you, rules, players)
    plates = you.page.locator("#felt .plate .name")
    cut = plates.evaluate_all("names => names.map((name) => name.scrollWidth > name.clientWidth)")
    assert cut == [False] * players, "a desktop has room for every name"
    assert faults_by_size(you) == {}
    you.press("h")
    expect(you.page.locator(".coach-note")).to_be_visible()
    assert faults_by_size(you) == {}


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "players"), [("basic", 2), ("basic", 4), ("gin", 2)])
def test_the_review_fits_every_window(serve, visit, rules, players):
    you = visit(serve(hint_bot="expert").url)
    review_with_eleven_cards(you, rules, players)
    assert faults_by_size(you) == {}
    you.press("h")
    assert faults_by_size(you) == {}


@pytest.mark.slow
def test_the_deal_screen_and_a_result_fit_every_upright_window(serve, visit):
    """On a phone that is on its side, these two scroll."""
    upright = [size for size in SWEEP if size[1] >= 640] + [(360, 701), (1280, 701)]
    you = visit(serve(crowded).url)
    you.page.get_by_role("radio", name="4 players").check()
    assert faults_by_size(you, upright) == {}
    share_a_device(you, "Match", 4)
    you.press("a")
    you.expect_hand_size(1)
    you.card("2H").click()
    you.button("Discard").click()
    expect(you.dialog).to_contain_text(f"{NAMES[0]} went out")
    assert faults_by_size(you, upright) == {}
