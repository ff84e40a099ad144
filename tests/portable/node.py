"""Running the scripts in js/test against an exported package."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.table.browsing import go_without

SCRIPTS = Path(__file__).parents[2] / "js" / "test"


def program(name):
    return shutil.which(name) or go_without(f"this test needs {name}")


def node(package, *arguments, given=None):
    done = subprocess.run(
        [program("node"), *arguments],
        cwd=SCRIPTS,
        env=os.environ | {"RUMMY_PACKAGE": (package / "index.js").as_uri()},
        input=json.dumps(given),
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr
    return done.stdout


def answer(package, script, given):
    return json.loads(node(package, script, given=given))
