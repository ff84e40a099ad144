"""What several browser tests do on the way to what they test."""

from tests.table.browsing import Visitor


def another_tab(you, url=None):
    """In the same browser. An error in its scripts fails the test too."""
    tab = Visitor(you.page.context)
    tab.errors = you.errors
    tab.page.emulate_media(reduced_motion="reduce")
    tab.page.goto(url or you.page.url)
    return tab


def open_file(you, content, name="a.rummy"):
    """From the deal screen, or from the list of games if that is open."""
    if not you.button("Open a file…").is_visible():
        you.button("Games").click()
    with you.page.expect_file_chooser() as chooser:
        you.button("Open a file…").click()
    data = content.encode() if isinstance(content, str) else content
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})


def win_at_once(you):
    """In the deal of `one_turn_win`."""
    you.expect_to_draw()
    you.press("d")
    you.expect_hand_size(11)
    you.press("a")
