"""A program's own 6502 code, against the time that the real machine takes."""

from timing import run_here

# LDY #0; L: LDA $2000,X; STA $3000,X; INX; BNE L; DEY; BNE L; RTS
LOADER = """10 FOR I=0 TO 14:READ B:POKE 4864+I,B:NEXT
20 DATA 160,0,189,0,32,157,0,48,232,208,247,136,208,244,96
"""
PROGRAMS = {
    "a copying loop at 1 MHz": LOADER + "30 FOR I=1 TO 5:SYS 4864:NEXT",
    "the same at 2 MHz": LOADER + "30 FAST:FOR I=1 TO 5:SYS 4864:NEXT",
}


def measure() -> list[tuple[str, str]]:
    runs = {label: run_here(listing) for label, listing in PROGRAMS.items()}
    return [(label, f"{real / cpu:.1f} times as fast") for label, (cpu, real, _) in runs.items()]
