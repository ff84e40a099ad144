"""What the browser keeps of a site, and what a new export does to that."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from rummy_app.site import export_site
from tests.site.hosting import hosted
from tests.site.playing import HAND, IS_KEPT_OFFLINE, SAVED, follow_a_hint
from tests.table.browser.conftest import THRIFTY, _chromium
from tests.table.webdriver import wait_until


def wait_until_kept(you):
    wait_until(lambda: you.page.evaluate(IS_KEPT_OFFLINE), "the site was not kept")


def caches(you):
    return you.page.evaluate("caches.keys()")


@pytest.fixture
def own_site(site, tmp_path):
    return shutil.copytree(site, tmp_path / "games" / "rummy")


def test_after_one_visit_any_game_can_be_played_with_the_host_down(visit, host):
    you = visit(host, service_workers="allow")
    you.deal()
    assert follow_a_hint(you.page.evaluate, you.press)
    wait_until_kept(you)
    host.go_down()
    you.page.evaluate("localStorage.clear(), sessionStorage.clear()")
    you.page.goto(f"{host.url}index.html")
    you.deal("Gin", ["expert"])
    assert follow_a_hint(you.page.evaluate, you.press)


@pytest.mark.slow
def test_a_new_export_replaces_the_kept_one_and_its_bot_takes_the_seat(visit, own_site):
    with hosted(own_site) as host:
        you = visit(host, service_workers="allow", **json.loads(SAVED))
        wait_until_kept(you)  # with no move made
        (old,) = caches(you)
        you.page.evaluate("caches.open('the rest of the host')")
        export_site("easy", own_site)
        you.page.reload()
        expect(you.page.locator("#opponents")).to_contain_text("Easy")
        assert (len(caches(you)), old in caches(you)) == (2, False)
    you.page.reload()
    expect(you.page.locator("#opponents")).to_contain_text("Easy")
    assert you.hand() == HAND
    assert follow_a_hint(you.page.evaluate, you.press)


@pytest.mark.slow
def test_an_export_that_is_half_uploaded_leaves_the_kept_one(visit, own_site):
    try_to_update = """async () => {
        const { installing } = await (await navigator.serviceWorker.ready).update();
        await new Promise((done) => (installing.onstatechange = done));
        return installing.state;
    }"""
    with hosted(own_site) as host:
        you = visit(host, service_workers="allow")
        wait_until_kept(you)
        export_site("easy", own_site)
        next(own_site.rglob("*.bin")).unlink()
        assert you.page.evaluate(try_to_update) == "redundant"
        you.page.reload()
        you.deal(others=["expert"])
        you.expect_hand_size(10)


@pytest.mark.slow
def test_chromium_would_install_it(browser, host, tmp_path):
    kind = browser.browser_type
    options = {"executable_path": _chromium(kind.executable_path), "args": THRIFTY}
    # It installs nothing from a private window, which every other profile here is.
    with kind.launch_persistent_context(tmp_path, **options) as profile:
        page = profile.new_page()

        def objections(url):
            page.goto(url)
            answer = profile.new_cdp_session(page).send("Page.getInstallabilityErrors")
            return [error["errorId"] for error in answer["installabilityErrors"]]

        assert objections(host.url) == []
        assert "no-manifest" in objections(f"{host.url}../")
