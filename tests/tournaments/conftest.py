import pytest


@pytest.fixture(autouse=True)
def _own_folder_and_key(tmp_path, monkeypatch):
    """Each test has a folder to itself, and the same key, so its deals never change."""
    key = tmp_path / "settings" / "rummy-env" / "tournament.key"
    key.parent.mkdir(parents=True)
    key.write_text("the tests' key\n")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    monkeypatch.chdir(tmp_path)
