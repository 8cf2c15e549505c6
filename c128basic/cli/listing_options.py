"""The arguments of the commands that read listings."""

import argparse
import os

from c128basic.listing.case import Case


def example_or_file(name: str) -> str:
    """A bundled program's name gives its file, or the user's copy of that."""
    if "." in name or os.path.lexists(name):
        return name
    from c128basic.library import find_example

    example = find_example(name)
    return str(example.listing) if example else name


def add_case_option(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--case",
        choices=[case.value for case in Case],
        help="what a capital means in a text listing: a shifted letter (lower, as in petcat), a "
        "plain one (upper), or shifted only in strings (mixed); detected by default",
    )
