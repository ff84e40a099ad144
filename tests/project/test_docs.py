"""The README and the docs: their Python runs, and their links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from docs import make_reference

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def text(page):
    return page.read_text(encoding="utf-8")


def python_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


# The tutorial's Python needs its commands too, and test_tutorial.py runs both.
WITH_PYTHON = [name for name in PAGES if python_blocks(PAGES[name]) and name != "tutorial.md"]


@pytest.mark.slow
@pytest.mark.parametrize("name", WITH_PYTHON)
def test_a_pages_python_runs(name, tmp_path):
    (tmp_path / "page.py").write_text("\n".join(python_blocks(PAGES[name])), encoding="utf-8")
    result = subprocess.run(
        [sys.executable, "page.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("name", PAGES)
def test_a_pages_links_lead_somewhere(name):
    page, broken = PAGES[name], []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_reference_is_current_and_complete():
    assert text(PAGES["reference.md"]) == make_reference.text(), "run python docs/make_reference.py"
    assert make_reference.MISSING not in text(PAGES["reference.md"]), "write the missing docstring"


def test_the_reference_lists_a_docstrings_arguments_and_results():
    doc = (
        "Deal.\n\nArgs:\n    seats: [game]: who is\n        dealt to.\n    **options: Any.\n\n"
        "Returns:\n    The hands,\n    sorted.\n\nRaises:\n    RummyError: If over.\n\nIt is fair."
    )
    points = [
        "- `seats`: [game]: who is dealt to.",
        "- `**options`: Any.",
        "- *Returns:* The hands, sorted.",
        "- *Raises* `RummyError`: If over.",
    ]
    assert make_reference._markdown(doc) == "\n".join(["Deal.", "", "It is fair.", "", *points])
    assert make_reference._item("deal", doc) == "\n  ".join(
        ["- `deal`: Deal. It is fair.", *points]
    )


def test_the_readme_lists_every_page():
    unlisted = [name for name in PAGES if f"(docs/{name})" not in text(ROOT / "README.md")]
    assert unlisted == ["README.md"]
