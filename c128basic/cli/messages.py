"""What the command says on stderr."""

import sys


def printable(text: str) -> str:
    """`text` with nothing that a terminal would obey: file names and listings are untrusted."""
    return "".join(char if char.isprintable() or char == "\n" else _spelt(char) for char in text)


def warn(text: str) -> None:
    """Say something as the command."""
    report(f"c128basic: {text}")


def report(text: str) -> None:
    """Say something that names its own origin, such as `file:line:column: ...`."""
    print(printable(text), file=sys.stderr, flush=True)


def describe(error: Exception) -> str:
    """One line for a file or an argument that cannot be used."""
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror


def _spelt(char: str) -> str:
    # One character for one, so that a caret under the text stays in its place.
    return " " if char.isspace() else "\N{REPLACEMENT CHARACTER}"
