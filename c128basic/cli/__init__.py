"""The command line: arguments, messages and exit codes, a module per command."""

# Each is a module of this package with `configure(parser)` and `run(options) -> int`.
COMMANDS = {
    "run": "run a listing, a disk image's program or a bundled example",
    "play": "hear PLAY strings, or compile them to a file",
    "convert": "convert between listings, PRG files and disk images; import MIDI and ABC",
    "check": "find faults in listings without running them",
    "song": "add and list songs kept as DATA lines",
    "examples": "list the bundled programs, or copy one out",
}
