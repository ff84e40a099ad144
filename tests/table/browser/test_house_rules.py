"""House rules in Chromium."""

from playwright.sync_api import expect

from rummy_env import Rules
from tests.table.browsing import PHONE, holding
from tests.table.deals import eleven_cards, last_of_the_stock, one_turn_win, twelve_melds

FIRST_PREFERENCES = (
    '{"format":1,"name":"Ana","muted":true,"fourColours":true,"pace":"instant","sort":"rank"}'
)


def test_house_rules_are_chosen_remembered_and_played(serve, visit):
    you = visit(serve().url, PHONE, script=holding("preferences", FIRST_PREFERENCES))
    before = you.stored("preferences")
    you.button("House rules").tap()
    you.dialog.get_by_label("Hand size").select_option(label="3")
    you.dialog.get_by_label("If the stock runs out").select_option(label="Turn over")
    you.dialog.get_by_label("Discard to go out").check()
    assert you.misfits() == []
    chosen = {"hand_size": 3, "restock": "turn_over", "must_discard": True}
    stored = you.stored("preferences")
    assert (stored["houseRules"], stored | before) == (chosen, stored)

    you.page.reload()
    expect(you.button("House rules 3")).to_be_visible()
    you.page.get_by_role("radio", name="Printed").check()
    expect(you.button("House rules 2")).to_be_visible()  # it turns the pile over already
    you.button("How to play").tap()
    expect(you.dialog).to_contain_text("Each player is dealt 3 cards")
    you.press("Escape")
    you.deal("Printed")
    you.expect_hand_size(3)
    you.press("?")
    expect(you.dialog).to_contain_text("You must go out by a discard")
    for button in ("Close", "Menu", "Statistics"):
        you.button(button).tap()
    expect(you.dialog.get_by_role("radio", name="Custom")).to_be_checked()


def test_the_table_tells_what_each_house_rule_did(serve, visit):
    games = [
        one_turn_win(Rules.load("printed").replace(target_score=500)),
        last_of_the_stock(Rules(restock="end")),
        last_of_the_stock(Rules(restock="turn_over")),
        eleven_cards(Rules(meld_first=True)),
    ]
    you = visit(serve(lambda *_: games.pop(0)).url)
    you.deal(others=["holder"])
    you.press("d")
    you.expect_hand_size(11)
    you.press("a")
    expect(you.dialog.get_by_role("heading")).to_have_text("You went rummy")
    expect(you.dialog.locator("li").first).to_contain_text(
        "cards 58Rummy \N{MULTIPLICATION SIGN}2+116"
    )

    you.abandon_the_match()
    you.card("2S").dblclick()
    expect(you.dialog).to_contain_text("The stock ran out")

    you.press("n")
    you.card("2S").dblclick()
    you.expect_to_draw()
    expect(you.page.locator("#log")).to_contain_text("The pile was turned over")
    you.press("p")
    stock = you.messages[-1]["game"]["view"]["stock"]
    assert you.cards_in("section:has(h3:text('Stock, from the top'))") == stock
    you.press("Escape", "Space")
    expect(you.card(stock[0])).to_be_visible()
    you.press("u")
    you.expect_hand_size(10)

    you.deal_anew()
    you.card("7H").click()
    you.press("Enter")
    expect(you.toast).to_have_text("Make a meld of your own before you lay off.")


def test_four_hands_of_ten_and_all_their_melds_fit_a_phone(serve, visit):
    rules = Rules.load("printed").replace(hand_size=10)
    games = [twelve_melds(rules), one_turn_win(rules, 4)]
    you = visit(serve(lambda *_: games.pop(0)).url, PHONE)
    you.deal("Printed", ["guide"] * 3)
    you.card("AS").tap()
    assert (len(you.cards_in("#melds")), you.misfits()) == (36, [])
    you.deal_anew()
    you.expect_hand_size(10)
    assert you.misfits() == []
    you.press("d")
    you.expect_hand_size(11)
    you.press("a")
    expect(you.dialog).to_contain_text("You win the match!")
    assert (len(you.cards_in("dialog")), you.misfits()) == (30, [])
