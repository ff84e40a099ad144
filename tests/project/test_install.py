"""Installing as a user would: into a new virtual environment, used from another folder."""

import json
import os
import re
import stat
import subprocess
import sys
import urllib.request
import venv
from pathlib import Path

import pytest

from rummy_agents import DIFFICULTIES

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
# Root may write to read-only files, unless it gives that power up.
AS_A_USER = (
    ("setpriv", "--bounding-set=-dac_override") if os.name == "posix" and os.geteuid() == 0 else ()
)


class Install:
    def __init__(self, folder):
        self.venv, self.work = folder / "venv", folder / "work"
        self.scripts = self.venv / ("Scripts" if os.name == "nt" else "bin")
        venv.create(self.venv, with_pip=True)
        self.work.mkdir()

    def pip_install(self, requirement):
        command = [self.scripts / "python", "-m", "pip", "install", "--quiet", requirement]
        subprocess.run([*command, "-c", ROOT / "constraints.txt"], check=True, cwd=self.work)

    def set_writable(self, writable):
        for package in self.venv.glob("**/site-packages/rummy_*"):
            for path in [package, *package.rglob("*")]:
                mode = path.stat().st_mode
                path.chmod(mode | stat.S_IWUSR if writable else mode & ~0o222)

    def start(self, *arguments):
        environment = os.environ | {"XDG_CACHE_HOME": str(self.work / "cache")}
        for inherited in ("PYTHONPATH", "NUMBA_CACHE_DIR"):
            environment.pop(inherited, None)
        return subprocess.Popen(
            [*AS_A_USER, self.scripts / "rummy", *arguments],
            cwd=self.work,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def rummy(self, *arguments, status=0):
        process = self.start(*arguments)
        output, errors = process.communicate(timeout=600)
        assert process.returncode == status, errors
        assert "Traceback" not in errors
        return output if status == 0 else errors

    def check_playing(self):
        result = json.loads(self.rummy("eval", *DIFFICULTIES, "--deals", "5", "--json"))
        assert [bot["name"] for bot in result["bots"]] == list(DIFFICULTIES)
        assert "expert" in self.rummy("bots")
        with self.start("play", "--no-browser", "--port", "0") as server:
            try:
                address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
                with urllib.request.urlopen(address, timeout=60) as page:
                    script = re.search(r'src="/?([^"]+\.js)"', page.read().decode())[1]
                with urllib.request.urlopen(f"{address}/{script}", timeout=60) as module:
                    assert b"import" in module.read()
            finally:
                server.kill()

    def check_training(self):
        self.rummy("train", "--config", "demo", "--steps", "1", "--out", "run")
        result = json.loads(self.rummy("eval", "run", "guide", "--deals", "5", "--json"))
        assert result["bots"][0]["games"] == 10


def test_a_wheel_plays_without_torch_and_trains_with_the_extra_while_read_only(tmp_path):
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", tmp_path, ROOT]
    subprocess.run(build, check=True)
    (wheel,), install = tmp_path.glob("*.whl"), Install(tmp_path)
    install.pip_install(str(wheel))
    assert not list(install.venv.glob("**/site-packages/torch"))

    install.set_writable(False)
    install.check_playing()
    assert 'pip install "rummy-env[train]"' in install.rummy("train", status=1)
    assert "rummy-env[export]" in install.rummy("export", "easy", "--out", "easy.onnx", status=1)
    for kind, name in (("js", "module.js"), ("site", "index.html")):
        install.rummy("export", "easy", "--to", kind, "--out", kind)
        assert (install.work / kind / name).is_file()
    assert not list(install.venv.glob("**/site-packages/rummy_*/**/*.nbi"))

    install.set_writable(True)
    install.pip_install(f"{wheel}[train]")
    install.set_writable(False)
    install.check_training()
    install.set_writable(True)


def test_an_install_from_git_trains_and_plays(tmp_path):
    install = Install(tmp_path)
    # Older versions of pip take an address with no host for a path.
    address = ROOT.as_uri().replace("file://", "file://localhost", 1)
    install.pip_install(f"rummy-env[train] @ git+{address}")
    install.check_training()
    install.check_playing()
