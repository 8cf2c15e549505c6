"""Seven programs that only compute, beside any other Commodore BASIC that is on PATH."""

import shutil
import tempfile
from pathlib import Path
from statistics import geometric_mean

from timing import REPEATS, command_seconds, run_here

# What the real ROMs print, and the seconds that they take.
C128 = {
    "loops": ("650", 2010),
    "mandel": ("30957", 1809),
    "maths": ("24843.7131", 1181),
    "queens": ("92", 1655),
    "sieve": ("1899", 1150),
    "sort": ("38  33757  65514", 863),
    "strings": ("2308000", 514),
}
# Each peer's options, and how often it is worth running.
PEERS = {"cbmbasic": ([], REPEATS), "pcbasic": (["--interface=none", "--quit"], 1)}


def measure() -> list[tuple[str, str]]:
    peers = {name: _start_up(name) for name in PEERS if shutil.which(name)}
    rows = []
    ratios: dict[str, list[float]] = {name: [] for name in ["the C128", *peers]}
    for name, (answer, real_seconds) in C128.items():
        path = Path(__file__).with_name("programs") / f"{name}.bas"
        run = run_here(path.read_text(encoding="ascii"))
        if run.screen.splitlines()[0].strip() != answer:
            raise RuntimeError(f"{name} printed {run.screen!r}, and not {answer}")
        result = f"{run.cpu_seconds:.3f} s; our clock {run.c128_seconds / real_seconds - 1:+.0%}"
        ratios["the C128"].append(real_seconds / run.cpu_seconds)
        for peer, start_up in peers.items():
            seconds = _seconds(peer, path) - start_up
            ratios[peer].append(seconds / run.cpu_seconds)
            result += f"; {peer} {seconds:.3f} s ({ratios[peer][-1]:.1f} times ours)"
        rows.append((f"`{path.name}`", result))
    for peer, each in ratios.items():
        label = f"times as fast as {peer}, geometric mean (least)"
        rows.append((label, f"{geometric_mean(each):,.1f} ({min(each):,.1f})"))
    return rows


def _seconds(peer: str, path: Path) -> float:
    options, repeats = PEERS[peer]
    return command_seconds([peer, path, *options], repeats)[0]


def _start_up(peer: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        empty = Path(folder, "empty.bas")
        empty.write_text("10 END\n", encoding="ascii")
        return _seconds(peer, empty)
