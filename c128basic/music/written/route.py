"""Which of a score's signs for going back are obeyed."""

from typing import NamedTuple


class Route(NamedTuple):
    takes_repeats: bool = True  # if not, each passage is played once, with its last ending
    takes_jumps: bool = True  # D.C. and D.S.
    repeats_after_jump: bool = True  # as dance musicians do, and classical ones do not


WHOLE_ROUTE = Route()
