"""Printing to a stream that lacks some letters, as a pipe or a file on Windows does."""

import codecs
import io
import sys

_HANDLER = "rummy_app.stand_ins"
_STAND_INS = dict(zip("♣♦♥♠▁▂▃▄▅▆▇█", "CDHS__--==##", strict=True)) | {"±": "+-", "…": "..."}


def allow_any_text() -> None:
    """From now on, a letter that standard output lacks gets a stand-in and raises no error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        codecs.register_error(_HANDLER, _stand_ins)
        if not codecs.lookup(sys.stdout.encoding).name.startswith("utf"):
            sys.stdout.reconfigure(errors=_HANDLER)


def _stand_ins(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_STAND_INS.get(letter, "?") for letter in lacking), error.end
