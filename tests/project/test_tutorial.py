"""The tutorial, followed from top to bottom with small budgets."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

PAGE = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")
THRIFT = {
    "--steps 300000": "--steps 1000 --set games=16 --set eval_deals=4",
    "--deals 1000": "--deals 4",
}


@pytest.mark.slow
def test_the_tutorial_can_be_followed(tmp_path):
    def python(*arguments):
        environment = os.environ | {"PYTHONUTF8": "1", "OMP_NUM_THREADS": "1"}
        command = [sys.executable, *arguments]
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        assert result.returncode == 0, result.stderr.decode()

    blocks = re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
    assert blocks[0] == ("sh", 'pip install ".[export]"\n')  # which test_install.py does
    for language, text in blocks[1:]:
        if "class Net" in text:
            (tmp_path / "my_nets.py").write_text(text, encoding="utf-8")
        elif language == "python":
            (tmp_path / "my_nets.py").unlink()
            python("-c", f"{text}\nimport sys\nassert 'torch' not in sys.modules")
        else:
            for budget, small in THRIFT.items():
                text = text.replace(budget, small)
            program, *arguments = shlex.split(text)
            assert program == "rummy"
            python("-m", "rummy_app", *arguments)
    assert len(list(tmp_path.glob("runs/*/seed[012]/bot.safetensors"))) == 6
    assert Image.open(tmp_path / "comparison.png").width > 500
