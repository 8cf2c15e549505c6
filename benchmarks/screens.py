"""Printing and drawing, against the time that the real machine takes."""

from timing import run_here

PROGRAMS = {
    "10,000 scrolling lines": '10 FOR I=1 TO 10000:PRINT "HELLO, WORLD";I:NEXT',
    "200 circles and a PAINT": (
        "10 GRAPHIC 1,1:FOR I=1 TO 200:CIRCLE 1,60+I,100,20+I/5:NEXT:PAINT 1,0,0:GRAPHIC 5"
    ),
}


def measure() -> list[tuple[str, str]]:
    runs = {label: run_here(listing) for label, listing in PROGRAMS.items()}
    return [
        (label, f"{cpu:.2f} s for {real:.0f} s of C128 time: {real / cpu:,.0f} times as fast")
        for label, (cpu, real, _) in runs.items()
    ]
