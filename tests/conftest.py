import pytest


@pytest.fixture(scope="session", autouse=True)
def tables_outside_the_home_folder(tmp_path_factory):
    """Any `rummy play` that a test starts saves its tables here."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RUMMY_TABLES", str(tmp_path_factory.mktemp("tables")))
        yield
