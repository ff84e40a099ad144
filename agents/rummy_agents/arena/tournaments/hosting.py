"""A Python object in a process of its own, and calls of its methods.

Calls go down as pickles. Answers come back as JSON, since reading a pickle can run its code.
"""

import contextlib
import json
import os
import pickle
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any

from numba.core import event

from rummy_agents.bots.outside.process import ChildProcess, Fault
from rummy_agents.bots.protocol import Forfeit
from rummy_env import RummyError
from rummy_env._support.checks import brief

_KEY = "rummy answer"
_COMPILING, _COMPILED = "compiling", "compiled"
_CAUSES = "crash", "exit", "unreadable", "resigned"


class Hosted:
    """Stands for an object that has been sent to a new process.

    Args:
        guest: The object.
        compiling: The seconds, in all, for which numba may stop the clock. It loads or compiles
            each kernel on first use, which a guest that uses ours cannot help.
    """

    def __init__(self, guest: object, compiling: float) -> None:
        # With -P and our own path, the process imports what this one would.
        command = sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"
        path = os.pathsep.join(entry or os.curdir for entry in sys.path)
        self._process = ChildProcess(command, {"PYTHONPATH": path})
        self._unsent = pickle.dumps(guest)
        self._compiling = compiling

    def call(self, seconds: float, method: str, *arguments: object) -> Any:
        """What the method returns, as JSON values. A `Fault` if it fails or takes too long."""
        request, self._unsent = self._unsent + pickle.dumps((method, arguments)), b""
        try:
            answer = self._answer_to(request, time.monotonic() + seconds)
        except Fault as fault:
            if fault.cause == "timeout":
                raise Fault("timeout", f"it gave no answer in {seconds:g} s") from None
            raise
        match answer:
            case {"value": value}:
                return value
            case {"cause": str(cause), "detail": str(detail)} if cause in _CAUSES:
                raise Fault(cause, detail)
        raise Fault("unreadable", f"its process answered {brief(answer)}")

    def stop(self) -> str:
        """End the process. Returns the last that it printed."""
        return self._process.stop()

    def _answer_to(self, request: bytes, deadline: float) -> Any:
        answer = self._process.ask(request, _KEY, max(deadline - time.monotonic(), 0))
        while answer in (_COMPILING, _COMPILED):
            now, grace = time.monotonic(), self._compiling if answer == _COMPILING else 0
            answer = self._process.ask(b"", _KEY, max(deadline + grace - now, 0))
            paused = min(time.monotonic() - now, grace)
            deadline, self._compiling = deadline + paused, self._compiling - paused
        return answer


def serve() -> None:
    """The other end: answer calls until there are no more."""
    # The pipes move to new numbers, out of the way of whatever the guest prints or reads.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(answer: object) -> None:
        answers.write(f"{json.dumps({_KEY: answer})}\n")
        answers.flush()

    event.register("numba:compiler_lock", _CompilerWatch(send))
    with contextlib.suppress(EOFError):
        guest = pickle.load(requests)
        while True:
            send(_answer(guest, *pickle.load(requests)))


class _CompilerWatch(event.Listener):
    """Says when numba begins and ends a piece of work. Pieces nest."""

    def __init__(self, send: Callable[[str], None]) -> None:
        self._send, self._depth = send, 0

    def on_start(self, _: object) -> None:
        self._depth += 1
        if self._depth == 1:
            self._send(_COMPILING)

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._send(_COMPILED)


def _answer(guest: object, method: str, arguments: tuple[object, ...]) -> dict[str, Any]:
    try:
        return {"value": getattr(guest, method)(*arguments)}
    except Fault as fault:
        return {"cause": fault.cause, "detail": fault.detail}
    except Forfeit as forfeit:
        return {"cause": "resigned", "detail": str(forfeit)}
    except BaseException as error:
        if isinstance(error, RummyError) and error.__cause__:  # ours, around the guest's own
            error = error.__cause__
        traceback.print_exception(error)
        cause = "exit" if isinstance(error, SystemExit) else "crash"
        return {"cause": cause, "detail": f"{type(error).__name__}: {error}"}
