"""Install this clone and the examples' libraries in .venv-libraries, and print its Python."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv-libraries"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
REQUIREMENTS = ROOT / "examples" / "requirements.txt"


def ready_python() -> Path:
    """The environment's Python. Installs only if what it needs has changed since the last time."""
    needs = REQUIREMENTS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    digest, stamp = hashlib.sha256(needs).hexdigest(), FOLDER / "installed"
    if not PYTHON.exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", FOLDER], check=True)
    if not stamp.exists() or stamp.read_text() != digest:
        install = [PYTHON, "-m", "pip", "install", "-r", REQUIREMENTS, "-e", f"{ROOT}[train]"]
        subprocess.run(install, check=True, stdout=sys.stderr)
        stamp.write_text(digest)
    return PYTHON


if __name__ == "__main__":
    print(ready_python())
