"""The option of every command that reads text listings."""

import argparse

from c128basic.listing.case import Case


def add_case_option(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--case",
        choices=[case.value for case in Case],
        help="what a capital means in a text listing: a shifted letter (lower, as in petcat), a "
        "plain one (upper), or shifted only in strings (mixed); detected by default",
    )
