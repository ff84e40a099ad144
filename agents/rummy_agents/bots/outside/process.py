"""A child process that answers in lines of JSON, within a time limit, and never outlives us."""

import contextlib
import errno
import json
import os
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping, Sequence
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeAlias

import psutil

from rummy_env import RummyError

KEPT_OUTPUT_BYTES = 2000

_MAX_LINE_BYTES = 4_000_000  # a longer line is read in pieces, and so is no answer
_SECONDS_TO_EXIT = 1.0
_SHORTAGES = errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN
# Our end of its input closes however we end, even by SIGKILL. It then kills its process group.
_KEEPER = "/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"
# An answer must not wait in a buffer, and each of many processes should keep to one core.
_DEFAULT_ENVIRONMENT = {"PYTHONUNBUFFERED": "1", "OMP_NUM_THREADS": "1"}

_Requests: TypeAlias = SimpleQueue[tuple[bytes, str] | None]
_Answers: TypeAlias = SimpleQueue[dict[str, Any] | None]


class Fault(RummyError):  # noqa: N818
    """A bot's failure, with its `cause` in one word."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(cause, detail)
        self.cause, self.detail = cause, detail

    def __str__(self) -> str:
        return self.detail


class ChildProcess:
    """A running command. It and all that it started end with `stop`, or with this object.

    Args:
        command: The program and its arguments.
        environment: Variables to set, besides those that it inherits.
    """

    def __init__(self, command: Sequence[str], environment: Mapping[str, str] = {}) -> None:
        self._requests: _Requests = SimpleQueue()
        self._answers: _Answers = SimpleQueue()
        self._output = bytearray()
        try:
            self._process, keeper = _start(command, {**os.environ, **environment})
        except OSError as error:
            detail = f"cannot start {command[0]}: {error.strerror}"
            if error.errno in _SHORTAGES:  # no fault of the bot's
                raise RummyError(f"{detail}. Raise the system's limit, or run fewer") from error
            raise Fault("load", detail) from error
        self._end = weakref.finalize(self, _end, self._process, keeper, self._requests)
        # Threads do the waiting, since a pipe has no time limit that works on every system.
        talking = self._process, self._requests, self._answers, self._output
        listening = self._process.stderr, self._output
        threading.Thread(target=_talk, args=talking, daemon=True).start()
        self._listener = threading.Thread(target=_listen, args=listening, daemon=True)
        self._listener.start()

    def ask(self, request: bytes, key: str, seconds: float) -> Any:
        """Send a request, and wait for a line with a JSON object that has this key.

        Args:
            request: What to write to its input.
            key: Lines without it are the process's own printing, and are passed over.
            seconds: How long to wait.

        Returns:
            The key's value.

        Raises:
            Fault: If it ends or takes too long. Stop it then, since a late answer may yet come.
        """
        self._requests.put((request, key))
        try:
            answer = self._answers.get(timeout=seconds)
        except Empty:
            if self._process.poll() is None:
                lacking = f'no line of JSON with "{key}" in {seconds:g} s'
                raise Fault("timeout", f"it gave {lacking}, or did not flush it") from None
            answer = None  # it has ended, but a child of its own holds the pipe open
        if answer is None:
            raise self._ending()
        return answer[key]

    def stop(self) -> str:
        """Kill it, from any thread. Returns the end of all that it printed, less its answers."""
        self._end()
        self._answers.put(None)
        self._listener.join(_SECONDS_TO_EXIT)
        return self._output.decode(errors="replace").strip()

    def _ending(self) -> Fault:
        try:
            status = self._process.wait(_SECONDS_TO_EXIT)
        except subprocess.TimeoutExpired:
            return Fault("exit", "it closed its input or its output")
        if status < 0:
            return Fault("crash", f"it was ended by signal {-status} ({signal.strsignal(-status)})")
        return Fault("crash" if status else "exit", f"it exited with status {status}")


def _start(
    command: Sequence[str], environment: dict[str, str]
) -> tuple["subprocess.Popen[bytes]", "subprocess.Popen[bytes] | None"]:
    """The process, and the keeper that leads its group. Windows has no such groups."""
    pipe, keeper = subprocess.PIPE, None
    if sys.platform != "win32":
        nowhere = subprocess.DEVNULL
        keeper = subprocess.Popen(
            _KEEPER, stdin=pipe, stdout=nowhere, stderr=nowhere, process_group=0
        )
    try:
        process = subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env=_DEFAULT_ENVIRONMENT | environment,
            process_group=keeper.pid if keeper else None,
        )
    except BaseException:
        if keeper:
            keeper.communicate()
        raise
    return process, keeper


def _end(
    process: "subprocess.Popen[bytes]",
    keeper: "subprocess.Popen[bytes] | None",
    requests: _Requests,
) -> None:
    descendants = []  # some may have left the group
    if process.poll() is None:
        with contextlib.suppress(psutil.Error):
            descendants = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for descendant in descendants:
        with contextlib.suppress(psutil.Error):
            descendant.kill()
    if keeper:
        # The group's number cannot have passed to another, since its leader is not yet waited for.
        with contextlib.suppress(OSError):
            os.killpg(keeper.pid, signal.SIGKILL)
        keeper.communicate()
    process.wait()
    requests.put(None)


def _talk(
    process: "subprocess.Popen[bytes]", requests: _Requests, answers: _Answers, output: bytearray
) -> None:
    assert process.stdin
    assert process.stdout
    with contextlib.suppress(OSError), process.stdin, process.stdout:
        while request := requests.get():
            message, key = request
            with contextlib.suppress(OSError):  # if it has ended, read its last words
                process.stdin.write(message)
                process.stdin.flush()
            answers.put(_next_answer(process.stdout, key, output))


def _next_answer(lines: IO[bytes], key: str, output: bytearray) -> dict[str, Any] | None:
    while line := lines.readline(_MAX_LINE_BYTES):
        printed, brace, rest = line.partition(b"{")  # printing need not have ended its line
        with contextlib.suppress(ValueError, RecursionError):
            if brace and key in (answer := json.loads(brace + rest)):
                _keep(output, printed)
                return dict(answer)
        _keep(output, line)
    return None


def _listen(errors: IO[bytes], output: bytearray) -> None:
    with errors:
        while printed := os.read(errors.fileno(), 1 << 16):
            _keep(output, printed)


def _keep(output: bytearray, printed: bytes) -> None:
    output += printed
    del output[:-KEPT_OUTPUT_BYTES]
