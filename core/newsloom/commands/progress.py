"""The line on which a slow command says what it is doing. Only a terminal gets it."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from typing import Any

PATIENCE = 0.5  # seconds in which a command may end with nothing shown
_SECONDS_A_FRAME = 0.15


class StatusLine:
    """A thread of its own draws it, so that it moves through steps that report nothing."""

    def __init__(self) -> None:
        self._drawing, self._over = threading.Lock(), threading.Event()
        self._bar: Any = None
        self.tell("")

    def tell(self, doing: str, share: float | None = None, left: float | None = None) -> None:
        """What is going on now and, where known, the `share` done and the seconds `left`."""
        self._now = doing, share, left

    @contextmanager
    def showing(self, doing: str) -> Iterator[None]:
        if not (doing and sys.stderr.isatty()):
            yield
            return
        self.tell(doing)
        self._over.clear()
        (thread := threading.Thread(target=self._keep_drawing, daemon=True)).start()
        try:
            yield
        finally:
            self.end()
            thread.join()

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """Take the line away while something else is written."""
        with self._drawing:
            if self._bar is not None:
                self._bar.disable = _in_background()
                self._bar.close()
                self._bar = None
            yield

    def end(self) -> None:
        with self.lifted():
            self._over.set()

    def _keep_drawing(self) -> None:
        began = time.monotonic()
        self._over.wait(PATIENCE)
        for turn in cycle("|/-\\"):
            with self._drawing:
                if self._over.is_set():
                    return
                if not _in_background():
                    self._draw(turn, time.monotonic() - began)
            self._over.wait(_SECONDS_A_FRAME)

    def _draw(self, turn: str, seconds: float) -> None:
        from tqdm import tqdm

        if self._bar is None:
            self._bar = tqdm(total=1, bar_format=" ", leave=False, dynamic_ncols=True)
        (doing, share, left), bar = self._now, self._bar
        what = "{desc}" if share is None else "{desc:<32} {percentage:3.0f}%|{bar:12}|"
        rest = "" if left is None else f", about {left:.0f} s left"
        bar.n, bar.bar_format = share or 0, f"{turn} {what} {tqdm.format_interval(seconds)}{rest}"
        bar.set_description_str(doing)


def _in_background() -> bool:
    """As after `&`. The last line of the terminal is then the shell's prompt."""
    with suppress(OSError, AttributeError):  # Windows has no such jobs.
        return os.tcgetpgrp(sys.stderr.fileno()) != os.getpgrp()
    return False


status_line = StatusLine()
