"""A kernel whose cached files were cut short is compiled again, and kept again."""

import numba
import pytest

from rummy_env.engine.backends.cpu import kernel, on_first_compile


def doubled(number):
    return 2 * number


def has_to_compile():
    compiled = []
    with on_first_compile(lambda: compiled.append(True)):
        assert kernel(doubled)(21) == 42
    return bool(compiled)


@pytest.mark.parametrize("share_kept", [0, 0.01, 0.5])
@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"], ids=["index", "data"])
def test_a_truncated_file(monkeypatch, tmp_path, pattern, share_kept):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    numba.config.reload_config()
    try:
        assert has_to_compile()
        (path,) = tmp_path.rglob(pattern)
        path.write_bytes(path.read_bytes()[: int(share_kept * path.stat().st_size)])
        assert [has_to_compile(), has_to_compile()] == [True, False]
    finally:
        monkeypatch.undo()
        numba.config.reload_config()
