"""Running the scripts in this folder against a site's modules."""

import json
import subprocess
from pathlib import Path

from tests.portable.node import program


def answer(site, script, given):
    (modules,) = site.glob("*/js/local")
    # Node reads a .js file as a module only where a package says so.
    (site.parent / "package.json").write_text('{"type": "module"}')
    done = subprocess.run(
        [program("node"), Path(__file__).with_name(script), modules.as_uri()],
        input=json.dumps(given),
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
