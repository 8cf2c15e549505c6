"""A progress bar for long work. It shows only on a terminal, and leaves nothing behind."""

import os
import sys
import time
from typing import Self

from c128basic.cli.messages import printable

_PATIENCE_SECONDS = 0.3
_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 24


class Progress:
    def __init__(self, label: str, total: float) -> None:
        self.label = label
        self._total = total
        self._on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._next_draw = time.monotonic() + _PATIENCE_SECONDS
        self._drawn_width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()

    def update(self, done: float) -> None:
        now = time.monotonic()
        if not self._on_terminal or now < self._next_draw:
            return
        self._next_draw = now + _REDRAW_SECONDS
        share = min(done / self._total, 1) if self._total else 1
        bar = ("█" * int(share * _BAR_WIDTH)).ljust(_BAR_WIDTH, "░")
        line = f"{bar} {share:4.0%} {printable(self.label)}".replace("\n", " ")
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        self._draw(line[: columns - 1])

    def clear(self) -> None:
        """Make room for a message. The next update draws the bar again."""
        if self._drawn_width:
            self._draw("")

    def _draw(self, line: str) -> None:
        print(line.ljust(self._drawn_width), end="\r", file=sys.stderr, flush=True)
        self._drawn_width = len(line)
