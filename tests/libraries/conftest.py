import subprocess

import filelock
import pytest

from examples.make_venv import FOLDER, ready_python


@pytest.fixture(scope="session")
def libraries_python():
    """Runs the Python that has the other libraries, building it first if need be."""
    with filelock.FileLock(f"{FOLDER}.lock"):  # several test processes may want it at once
        python = ready_python()

    def run(*arguments, cwd, status=0):
        done = subprocess.run(
            [python, *arguments], cwd=cwd, capture_output=True, encoding="utf-8", timeout=900
        )
        assert done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stderr if status else done.stdout

    return run
