"""What every command does around its own work."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from typing import ParamSpec

import typer

from rummy_app.commands.narrow_output import allow_any_text

P = ParamSpec("P")

INTERRUPTED = 130  # the exit status that shells report after Ctrl-C

_EXTRA_MODULES = {
    "train": {"matplotlib", "tensorboard", "torch"},
    "export": {"onnx", "onnxruntime"},
    "openspiel": {"open_spiel", "pyspiel"},
}


def guarded(command: Callable[P, None]) -> Callable[P, None]:
    """Announce compiling, and turn bad input into one line and exit status 1."""

    @functools.wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        from rummy_env import RummyError
        from rummy_env.engine.backends.cpu import on_first_compile

        allow_any_text()
        try:
            with on_first_compile(_announce_compile), _naming_missing_extras():
                command(*args, **kwargs)
        except (RummyError, OSError) as error:
            typer.echo(f"error: {error}", err=True)
            raise typer.Exit(1) from None

    return run


@contextlib.contextmanager
def _naming_missing_extras() -> Iterator[None]:
    """Name the line to install if an optional package is missing."""
    from rummy_env import RummyError

    try:
        yield
    except ModuleNotFoundError as error:
        missing = (error.name or "").partition(".")[0]
        extra = next((name for name, modules in _EXTRA_MODULES.items() if missing in modules), None)
        if extra is None:
            raise
        raise RummyError(
            f"this needs {missing}, from the '{extra}' extra. Install it with: "
            f'pip install "rummy-env[{extra}]" (in a clone: pip install ".[{extra}]")'
        ) from None


def _announce_compile() -> None:
    print("Compiling for this machine. That can take a minute, once.", file=sys.stderr, flush=True)
