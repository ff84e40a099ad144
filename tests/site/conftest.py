import pytest

from rummy_app.site import export_site


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of expert's site, two folders deep in a host's files."""
    folder = tmp_path_factory.mktemp("host") / "games" / "my rummy"
    export_site("expert", folder)
    return folder
