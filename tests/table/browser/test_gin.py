"""Gin in Chromium."""

from playwright.sync_api import expect

from rummy_env import Rules
from tests.table.browsing import PHONE, holding
from tests.table.deals import at_the_wall, bot_will_knock, may_go_gin, may_knock, will_be_undercut

CLASSIC_HOUSE_RULES = '{"format":1,"houseRules":{"restock":"turn_over","meld_first":true}}'


def test_a_knock_on_a_phone(serve, visit):
    you = visit(serve(may_knock).url, PHONE)
    deadwood = you.page.locator("#deadwood strong")
    you.deal("Gin")
    expect(deadwood).to_have_text("5")
    assert " ".join(you.hand()) == "7D 7H 7S 2C 3C 4C 9S TS JS 5H"
    assert you.cards_in("#hand .slot:not([data-melded])") == ["5H"]
    you.page.locator("#stock").tap()
    expect(you.toast).to_have_text("First take the upcard, or pass.")
    you.button("Take").tap()
    expect(deadwood).to_have_text("1")
    you.button("Undo").tap()
    you.button("Pass").tap()
    expect(you.prompt).to_have_text("All passed: draw from the stock")
    you.page.locator("#stock").tap()
    expect(you.button("Knock queen of hearts")).to_be_enabled()
    expect(you.button("Auto")).to_be_hidden()
    assert you.misfits() == []

    you.card("7D").tap()
    expect(deadwood).to_have_text("29")
    you.button("Knock").tap(force=True)
    expect(you.toast).to_have_text(
        "Cannot knock by discarding 7: that leaves 29 deadwood, and a knock needs 10 or less."
    )
    you.button("Hint").tap()
    expect(you.page.locator("#actions [data-hinted]")).to_contain_text("Knock")
    assert not you.toast.is_visible()
    you.card("5H").tap()
    you.button("Knock 5 of hearts").tap()
    expect(you.dialog.get_by_role("heading")).to_have_text("You knocked")
    expect(you.dialog.locator("li").first).to_contain_text("Deadwood 35 \N{MINUS SIGN} 10 = 25+25")
    assert you.cards_in("dialog figure:has-text('Laid off')") == ["5C", "QS"]
    assert (len(you.cards_in("dialog")), you.misfits()) == (20, [])
    you.button("Next round").tap()
    expect(you.page.locator("#about")).to_have_text("Round 2 · to 100")


def test_an_undercut_a_bots_gin_and_a_won_match(serve, visit):
    games = [
        will_be_undercut(),
        bot_will_knock(),
        may_go_gin(Rules.load("gin").replace(out_bonus=50)),
    ]
    you = visit(serve(lambda *_: games.pop(0)).url)
    title = you.dialog.get_by_role("heading")
    you.deal("Gin")
    you.press("d")
    you.expect_hand_size(11)
    you.press("k")
    expect(title).to_have_text("Guide undercut the knock")

    you.abandon_the_match()
    you.press("Space")
    expect(title).to_have_text("Guide went gin")
    expect(you.page.locator("#log li")).to_have_text(
        ["Guide took 7, went gin, discarding 5", "You passed"]
    )

    you.abandon_the_match()
    you.press("d")
    expect(you.prompt).to_have_text("You can go gin!")
    you.press("h")
    expect(you.prompt).to_contain_text("Hint: go gin, discarding 5")
    you.press("k")
    expect(title).to_have_text("You win the match!")
    expect(you.dialog).to_contain_text("Deadwood 50 + bonus 50 = 100")
    assert you.stored("statistics")["tables"]["gin/2"]["won"] == 1


def test_a_hint_and_a_review_fit_the_screen_and_tell_the_lay_offs(serve, visit):
    you = visit(serve(may_knock, hint_bot="expert").url, PHONE)
    you.deal("Gin")
    you.press("d")
    you.expect_hand_size(11)
    you.press("h")
    expect(you.page.locator("#coach")).to_contain_text("undercut")
    assert you.misfits() == []
    you.press("ArrowDown", "k")
    you.button("Review").tap()
    commentary = you.review.locator(".commentary")
    expect(commentary).to_be_visible()
    you.press("End")
    expect(commentary).to_contain_text("Guide laid off 5 Q. Player 1 scored: deadwood 35")
    you.press("ArrowLeft")
    expect(commentary).to_contain_text("knocked, discarding 5")
    for size in (PHONE["viewport"], {"width": 1280, "height": 800}):
        you.page.set_viewport_size(size)
        assert you.misfits() == [], size


def test_a_shared_device_keeps_nothing_of_a_covered_hand(serve, visit):
    device = visit(serve(lambda *_: may_knock(Rules.load("gin").replace(knock_limit=0))).url)
    device.deal("Gin", ["person"])
    device.uncover()
    expect(device.prompt).to_contain_text("or pass")
    device.press("Enter")
    expect(device.toast).to_have_text("First take the upcard, or pass.")
    device.press("d")
    device.expect_hand_size(11)
    device.press("k")
    expect(device.toast).to_contain_text("Cannot go gin by discarding 5: that leaves 1 deadwood")
    device.card("5H").click()
    device.press("Backspace")
    expect(device.page.get_by_role("heading", name="Pass the device to Player 2")).to_be_visible()
    assert device.page.locator("#deadwood").text_content() == ""


def test_the_last_turn_before_the_wall_is_announced(serve, visit):
    you = visit(serve(at_the_wall).url, PHONE)
    you.deal("Gin")
    expect(you.prompt).to_have_text("Last turn: a discard voids the round")
    assert you.misfits() == []
    you.card("2D").tap()
    you.button("Discard").tap()
    expect(you.dialog.get_by_role("heading")).to_have_text("Nobody knocked")


def test_gin_has_two_seats_and_house_rules_of_its_own(serve, visit):
    you = visit(serve().url, PHONE, script=holding("preferences", CLASSIC_HOUSE_RULES))
    you.page.get_by_role("radio", name="4 players").check()
    you.button("House rules 2").tap()
    expect(you.dialog.get_by_label("Knock limit")).to_have_count(0)
    you.button("Done").tap()
    you.page.get_by_role("radio", name="Gin").check()
    expect(you.page.get_by_role("radio", name="players")).to_have_count(1)
    you.button("House rules").tap()
    expect(you.dialog.get_by_label("Meld before laying off")).to_have_count(0)
    you.dialog.get_by_label("Knock limit").select_option(label="Gin only")
    you.dialog.get_by_label("If the stock runs out").select_option(label="Shuffle")
    refusal = "“Cards never drawn” needs “If the stock runs out” set to “End round”."
    expect(you.dialog.get_by_role("alert")).to_have_text(refusal)
    assert you.misfits() == []
    you.button("Done").tap()
    you.button("Deal").tap()
    expect(you.toast).to_have_text(refusal)

    you.button("House rules 2").tap()
    you.dialog.get_by_label("Cards never drawn").select_option(label="None")
    you.button("Done").tap()
    you.button("Deal").tap()
    expect(you.page.locator("#deadwood")).to_contain_text("Gin only")
    assert you.stored("preferences")["houseRules"] == {"restock": "turn_over", "meld_first": True}
