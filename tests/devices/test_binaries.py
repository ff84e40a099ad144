"""When a GPU's kernel is compiled again. Keeping one needs no GPU."""

from types import SimpleNamespace

import pytest

from rummy_env.engine import many
from rummy_env.engine.backends.devices import has_cuda_extra

pytestmark = pytest.mark.skipif(not has_cuda_extra(), reason="needs the cuda extra")


@pytest.fixture
def binaries(monkeypatch, tmp_path):
    from rummy_env.engine.backends.cuda import binaries

    numbers = iter(range(1, 100))
    monkeypatch.setattr(binaries, "_compiled", lambda *_: next(numbers))
    monkeypatch.setattr(binaries, "FunctionCache", lambda _: SimpleNamespace(cache_path=tmp_path))
    return binaries


def compile_count(binaries):
    return binaries.binary_of(many.allows, [], (9, 0))


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"], ids=["index", "data"])
def test_a_truncated_file(binaries, tmp_path, pattern):
    assert compile_count(binaries) == 1
    (path,) = tmp_path.glob(pattern)
    path.write_bytes(path.read_bytes()[:-1])
    assert [compile_count(binaries), compile_count(binaries)] == [2, 2]


def test_another_compiler_or_linker(binaries, monkeypatch):
    assert "release 13." in binaries._nvvm_release()
    assert [compile_count(binaries), compile_count(binaries)] == [1, 1]
    monkeypatch.setattr(binaries, "_nvvm_release", lambda: "release 13.99")
    assert compile_count(binaries) == 2
    monkeypatch.setattr(binaries.nvjitlink, "version", lambda: (13, 99))
    assert compile_count(binaries) == 3
