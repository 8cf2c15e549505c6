"""Live sound from the whole command: the time from a key to its note, and dropouts under load.

The program runs in a pseudo-terminal, and ALSA's file plug-in stands in for the sound card. The
plug-in holds back one device buffer, as a card does.
"""

import os
import pty
import subprocess
import sys
import tempfile
import termios
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

RATE = 48_000
KEYS = 30
BUSY_SECONDS = 20
PIANO = '10 PLAY "T2 O5 SC"\n20 GETKEY K$:PLAY K$:GOTO 20\n'
BUSY = """\
10 FAST:POKE 54273,28:POKE 54278,240:POKE 54276,65
20 FOR I=1 TO 1E9:PRINT SQR(I)*SIN(I),:NEXT
"""
_CONFIG = 'pcm.!default {{ type file; slave.pcm {{ type null }}; file "{}"; format "raw" }}\n'


def measure() -> list[tuple[str, str]]:
    return [
        ("From a key to its note", _latency()),
        ("Dropouts beside a busy program", _dropouts()),
        ("Dropouts beside it at full speed", _dropouts("--speed", "max")),
    ]


def _latency() -> str:
    delays = []
    with _running(PIANO) as (keyboard, capture):
        for count in range(KEYS):
            time.sleep(0.9 + count % 7 / 420)  # into silence, at each point of a frame
            heard, began = capture.stat().st_size // 2, time.monotonic()
            os.write(keyboard, b"a")
            while not len(loud := np.flatnonzero(_samples(capture, heard) > 500)):
                time.sleep(0.001)
            # The block that has just left holds the note's start somewhere inside it.
            delays.append(time.monotonic() - began + loud[0] % (RATE // 200) / RATE)
    return f"{np.median(delays) * 1000:.0f} ms, at most {max(delays) * 1000:.0f} ms in {KEYS} keys"


def _dropouts(*options: str) -> str:
    with _running(BUSY, *options) as (_, capture):
        time.sleep(BUSY_SECONDS)
        tone = np.trim_zeros(_samples(capture, 0), "f")
    silent = (tone[1:] == 0) & (tone[:-1] == 0)
    return f"{np.count_nonzero(silent[1:] & ~silent[:-1])} in {len(tone) / RATE:.0f} s"


def _samples(capture: Path, first: int) -> np.ndarray:
    return np.fromfile(capture, "<i2", offset=2 * first)


@contextmanager
def _running(program: str, *options: str) -> Iterator[tuple[int, Path]]:
    """The terminal and the captured sound, from the program's first note on."""
    with tempfile.TemporaryDirectory() as folder:
        listing, config, capture = (Path(folder, name) for name in ("live.bas", "conf", "raw"))
        listing.write_text(program)
        config.write_text(_CONFIG.format(capture))
        capture.touch()
        outside, inside = pty.openpty()
        termios.tcsetwinsize(inside, (40, 120))
        child = subprocess.Popen(
            [sys.executable, "-m", "c128basic", "run", listing, "--display", "terminal", *options],
            stdin=inside,
            stdout=inside,
            env=os.environ
            | {"ALSA_CONFIG_PATH": str(config), "C128BASIC_DATA": folder, "TERM": "xterm"},
        )
        os.close(inside)
        reader = threading.Thread(target=_discard, args=(outside,))
        reader.start()
        try:
            deadline = time.monotonic() + 10
            while not _samples(capture, 0).any():
                if time.monotonic() > deadline:
                    raise RuntimeError("no sound came: this needs ALSA and PortAudio")
                time.sleep(0.05)
            yield outside, capture
        finally:
            child.kill()
            child.wait()
            reader.join()
            os.close(outside)


def _discard(terminal: int) -> None:
    with suppress(OSError):
        while os.read(terminal, 65536):
            pass
