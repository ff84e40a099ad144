import json
import shutil

import pytest

from rummy_agents.export.portable.folder import LISTING
from rummy_app.site import export_site
from rummy_app.site.tabulating import Question, Row, tabulate
from rummy_env import RummyError
from tests.export.bots import random_bot


def test_ones_own_bot_replaces_an_earlier_export_and_leaves_nothing_of_it(site, tmp_path):
    out = shutil.copytree(site, tmp_path / "site")
    (out / "CNAME").write_text("mine")
    random_bot().save(file := tmp_path / f"my\t{'very ' * 30}best.safetensors")
    written = {*export_site(file, out), out / "CNAME", out / LISTING}
    folders = {folder for path in written for folder in path.parents if out in folder.parents}
    assert set(out.rglob("*")) == written | folders

    (exported,) = out.glob("*/js/local/exported.js")
    menu = json.loads(exported.read_text().splitlines()[0].partition(" = ")[2].rstrip(";"))
    assert (menu["bots"][0]["title"], menu["bots"][0]["group"]) == ("myvery very very ver", "own")
    assert str(tmp_path) not in exported.read_text()


@pytest.mark.slow
def test_a_page_that_no_export_wrote_is_not_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(RummyError, match=r"would overwrite .*index\.html"):
        export_site("easy", tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_table_of_sentences_asks_only_what_matters_and_leaves_numbers_blank():
    def speak(facts):
        if facts["wall"] > 0:
            yield f"a wall of {facts['wall']}"
        yield "play on" if facts["tired"] else "play on"  # noqa: RUF034

    assert tabulate(speak, {"wall": range(3), "tired": [False, True]}) == [
        Row("a wall of {wall}", Question("wall", (((1, 2), True),))),
        Row("play on", True),
    ]
