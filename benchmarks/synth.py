"""The synthesizer's speed beside pyresidfp's, and the memory that an hour of music takes."""

import subprocess
import sys
import tempfile
import time
import wave
from collections.abc import Callable
from pathlib import Path

from pyresidfp._pyresidfp import SID, ChipModel, SamplingMethod

from c128basic.chips.sid.chip import CHIPS, CONTROLS, Write
from c128basic.chips.sid.waveforms import PULSE, TRIANGLE
from c128basic.clock import CLOCK_HZ
from c128basic.music.audio.render import play_writes
from c128basic.synth.rates import DEFAULT_RATE
from c128basic.synth.take import render_writes

RATE = 48_000
HERTZ = CLOCK_HZ["ntsc"]
TEMPO = 25
# Three voices that never rest, with 17 notes a second between them.
BAR = "V1O5IC V2O4QE V3O2HC V1O5IE G V2O4QG V1O5IE F V2O4QA V3O2HF V1O5IA G V2O4QB V1O5ID "
BARS_IN_AN_HOUR = 4500

# The child reports its own peak: `ru_maxrss` would include that of the process it came from.
_PEAK_OF_COMMAND = """
import sys
from c128basic.cli.main import main
main(sys.argv[1:])
print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""


def measure() -> list[tuple[str, str]]:
    return [*_speeds(), *(_hour() if sys.platform == "linux" else [])]


def _speeds() -> list[tuple[str, str]]:
    writes = play_writes("V1T0 V2T7 V3T5 " + BAR * 30, TEMPO)
    routed = [(0, 0x16, 80), (0, 0x17, 0x87), *(each for each in writes if each[1:] != (0x18, 15))]
    combined = [
        (cycle, register, value | PULSE | TRIANGLE if register in CONTROLS else value)
        for cycle, register, value in writes
    ]
    high_pass = [(0, 0x18, 0x4F), *routed]
    pieces = {
        "": writes,
        " through the low-pass": [(0, 0x18, 0x1F), *routed],
        " through the high-pass": high_pass,
        " with combined waveforms": combined,
    }
    rows = [
        (f"Three voices{label}, {chip}", _against_pyresidfp(piece, chip))
        for chip in CHIPS
        for label, piece in pieces.items()
    ]
    # The slowest piece again, as a file is written by default and as the timbre tests compare it.
    for method in (SamplingMethod.DECIMATE, SamplingMethod.RESAMPLE):
        label = f"The high-pass at {DEFAULT_RATE} Hz, 6581, against {method.name}"
        rows.append((label, _against_pyresidfp(high_pass, "6581", DEFAULT_RATE, method)))
    return rows


def _against_pyresidfp(
    writes: list[Write],
    chip: str,
    rate: int = RATE,
    method: SamplingMethod = SamplingMethod.DECIMATE,  # its fastest
) -> str:
    seconds = writes[-1][0] / HERTZ
    ours = seconds / _best_time(lambda: render_writes(writes, rate=rate, chip=chip))
    theirs = seconds / _best_time(lambda: _pyresidfp(writes, chip, rate, method))
    return f"{ours:.0f}x real time, pyresidfp {theirs:.0f}x: {ours / theirs:.1f} times as fast"


def _pyresidfp(writes: list[Write], chip: str, rate: int, method: SamplingMethod) -> None:
    sid, now = SID(getattr(ChipModel, f"MOS{chip}"), method, HERTZ, rate), 0
    for cycle, register, value in writes:
        sid.clock(cycle - now)
        sid.write(register, value)
        now = cycle


def _best_time(job: Callable[[], object]) -> float:
    def once() -> float:
        began = time.process_time()
        job()
        return time.process_time() - began

    return min(once() for _ in range(3))


def _hour() -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "hour.txt"), Path(folder, "hour.wav")
        source.write_text("V1T0 V2T7 V3T5\n" + (BAR + "\n") * BARS_IN_AN_HOUR)
        command = ["play", source, "--tempo", str(TEMPO), "-o", target]
        began = time.perf_counter()
        kilobytes = int(subprocess.check_output([sys.executable, "-c", _PEAK_OF_COMMAND, *command]))
        elapsed = time.perf_counter() - began
        with wave.open(str(target)) as file:
            minutes = file.getnframes() / file.getframerate() / 60
    label = f"{minutes:.0f} minutes of three voices to WAV"
    return [(label, f"{elapsed:.1f} s, {kilobytes / 1000:.0f} MB at the peak")]
