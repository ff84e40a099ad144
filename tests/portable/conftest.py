import functools

import pytest

import rummy_training


@pytest.fixture(scope="session")
def package_of(tmp_path_factory):
    """A bot's JavaScript package, with the module that ships."""

    @functools.cache
    def exported(bot):
        folder = tmp_path_factory.mktemp("js") / "rummy"
        rummy_training.export(bot, folder, to="js")
        return folder

    return exported
