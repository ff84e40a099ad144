import signal

import pytest


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_heeded():
    """A shell's background job ignores Ctrl-C, and so would every process that a test starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def tables_outside_the_home_folder(tmp_path_factory):
    """Any `rummy play` that a test starts saves its tables here."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RUMMY_TABLES", str(tmp_path_factory.mktemp("tables")))
        yield
