"""Measure everything that docs/figures.md states, and print it as a Markdown table.

python benchmarks/run.py [PART...]
"""

import argparse
import platform
import sys
from importlib import import_module
from pathlib import Path

PARTS = ("language", "screens", "machine_code", "starting", "window", "synth", "live")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    sys.path.insert(1, str(Path(__file__).parents[1]))
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}\n")
    print("| part | measure | result |\n| --- | --- | --- |")
    for part in parts:
        for label, result in import_module(part).measure():
            print(f"| {part} | {label} | {result} |", flush=True)


if __name__ == "__main__":
    main()
