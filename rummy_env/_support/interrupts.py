"""Making Ctrl-C wait for work that must not stop half way."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from types import FrameType


@contextlib.contextmanager
def interrupts_held() -> Iterator[None]:
    """A Ctrl-C in this block takes effect when the block ends. Also usable as a decorator."""
    handler = signal.getsignal(signal.SIGINT)
    # Python runs a handler only in the main thread, so other threads are never interrupted.
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    interrupted: list[FrameType | None] = []
    signal.signal(signal.SIGINT, lambda _, frame: interrupted.append(frame))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if interrupted:
            handler(signal.SIGINT, interrupted[0])
