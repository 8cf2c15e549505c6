"""The one loop of every front end: take keys, let the machine catch up, show the result."""

import time
from typing import Protocol

from c128basic.frontends.session import FULL_SPEED, Session

FRAME_SECONDS = 1 / 60
_LONGEST_CATCH_UP = 0.25  # seconds; after a longer stall, such as a laptop's sleep, time is lost
_LEAST_WORK = 0.004  # seconds in each frame, however long drawing took

# At full speed the host's clock is read after each slice. Machine code takes a hundred times as
# long to run as BASIC, so the slices' length in cycles follows what they cost.
_SHORTEST_SLICE, _LONGEST_SLICE = 1 << 12, 1 << 17
_SLICE_SECONDS = 0.002


class Display(Protocol):
    def take_input(self, seconds: float) -> None:
        """Hand keys to the machine for that long, and at least once."""

    def pass_idle_time(self, cycles: float) -> None:
        """The machine waits for a key, while that much of the host's time goes by."""

    def show(self) -> None: ...


class Loop:
    def __init__(self, session: Session, display: Display) -> None:
        self._session = session
        self._display = display
        self._slice = _SHORTEST_SLICE
        self._goal = 0.0  # the cycle that the machine should have reached

    def run(self) -> int:
        """Until the session is over. Gives its exit code."""
        session, display = self._session, self._display
        due = time.monotonic()
        while session.exit_code is None:
            hurried = session.speed == FULL_SPEED and not session.paused
            display.take_input(0 if hurried and not session.idle else due - time.monotonic())
            now = time.monotonic()
            late = max(0.0, now - due)
            frames = 1 + int(late / FRAME_SECONDS)
            due = min(due + frames * FRAME_SECONDS, now + FRAME_SECONDS)
            if not session.paused and session.exit_code is None:
                seconds = min(frames * FRAME_SECONDS, _LONGEST_CATCH_UP)
                self._advance(seconds, deadline=max(due, now + _LEAST_WORK))
                session.deliver_sound()
            display.show()
            if session.out_of_time:
                session.finish()
        return session.exit_code

    def _advance(self, seconds: float, deadline: float) -> None:
        """Do what is owed for `seconds` of the host's time, as far as the deadline allows."""
        session = self._session
        goal = self._goal + seconds * session.hertz * session.speed
        while session.cycles < goal and not session.out_of_time and session.exit_code is None:
            began = time.monotonic()
            session.run(min(self._slice, goal - session.cycles))
            if session.idle:
                # Even at full speed, a cursor blinks and a note dies away in real time.
                rest = goal - session.cycles
                self._display.pass_idle_time(
                    seconds * session.hertz if rest == FULL_SPEED else rest
                )
                break
            now = time.monotonic()
            if now - began > _SLICE_SECONDS:
                self._slice = max(_SHORTEST_SLICE, self._slice // 2)
            else:
                self._slice = min(_LONGEST_SLICE, self._slice * 2)
            if now >= deadline:
                break
        # A little may stay owed; a host that is simply too slow does not run up a debt.
        owed = goal - session.cycles
        self._goal = goal if owed < _LONGEST_CATCH_UP * session.hertz else session.cycles
