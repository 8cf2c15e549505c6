"""Repeats that lack a sign, or have one too many. Programs differ, so each gets a remark."""

from collections.abc import Sequence

from c128basic.music.score import counted
from c128basic.music.written.events import BarLine, Chord, Ending, PartLabel, ScoreEvent

_Events = list[ScoreEvent]


def mend_repeats(voices: Sequence[_Events], has_order: bool) -> list[str]:
    """Change the voices to what was most likely meant, and say what was assumed."""
    remarks = []
    if sum(_repeat_from_start(events, has_order) for events in voices):
        remarks.append("the first repeat has no |:, so it goes back to the start")
    for find, remark, noun in (
        (_close_repeats, "took the next |: for the :| of {}", "repeat"),
        (_left_open, "played {} once, as no :| closes it", "repeat"),
        (_from_double_bars, "took a double bar for the |: of {}", "repeat"),
        (_after_last_endings, "ignored the :| that closes {}", "last ending"),
        (_ties_into_later_endings, "tied {} into a later ending, as into the first", "note"),
    ):
        if count := max(find(events) for events in voices):
            remarks.append(remark.format(counted(count, noun)))
    return remarks


def _repeat_from_start(events: _Events, has_order: bool) -> bool:
    """Make a first repeat that has no |: go back to the start, past any double bars.

    ABC allows either; this is what abc2midi does. Only where the header puts the parts in
    an order does a repeat stay within its part. Returns whether a double bar is passed.
    """
    doubles, has_begun = set(), False
    for at, event in enumerate(events):
        if isinstance(event, Chord):
            has_begun = True
        elif event is BarLine.DOUBLE and has_begun:
            doubles.add(at)
        elif _closes(event):
            events[:] = [each for at, each in enumerate(events) if at not in doubles]
            return bool(doubles)
        elif event is BarLine.START_REPEAT or (
            isinstance(event, PartLabel) and has_order and has_begun
        ):
            break
    return False


def _close_repeats(events: _Events) -> int:
    """Repeats do not nest, so one that is still open ends at the next |:, as in abc2midi."""
    ends, is_open, last_chord = set(), False, None
    for at, event in enumerate(events):
        if isinstance(event, Chord):
            last_chord = at
        elif _closes(event):
            is_open = False
        elif event is BarLine.START_REPEAT:
            if is_open and last_chord is not None:
                ends.add(last_chord)
            is_open, last_chord = True, None
    events[:] = [
        each
        for at, event in enumerate(events)
        for each in ((event, BarLine.END_REPEAT) if at in ends else (event,))
    ]
    return len(ends)


def _left_open(events: _Events) -> int:
    """Only the last repeat can be."""
    has_notes = False
    for event in reversed(events):
        has_notes |= isinstance(event, Chord)
        if _closes(event) or event is BarLine.START_REPEAT:
            return int(has_notes and not _closes(event))
    return 0


def _from_double_bars(events: _Events) -> int:
    """How many repeats have no |: and so go back to a double bar."""
    count = 0
    start: BarLine | None = None
    for event in events:
        if event is BarLine.END_REPEAT:
            count += start is BarLine.DOUBLE
            start = event
        elif isinstance(event, BarLine) and start is not BarLine.START_REPEAT:
            start = event
    return count


def _after_last_endings(events: _Events) -> int:
    """How many :| close the last numbered ending, and so have no turn left to go back for."""
    signs = [event for event in events if isinstance(event, Ending | BarLine)]
    count = highest = 0
    for at, sign in enumerate(signs):
        if isinstance(sign, Ending):
            following = signs[at + 1 : at + 3]
            count += (
                following[:1] == [BarLine.END_REPEAT]
                and min(sign.turns) > highest > 0
                and not any(isinstance(each, Ending) and 1 not in each.turns for each in following)
            )
            highest = max(*sign.turns, 0 if 1 in sign.turns else highest)
    return count


def _ties_into_later_endings(events: _Events) -> int:
    """A tie that leads into a first ending also holds on the later turns."""
    count, last_tied, tied_before_first = 0, set[int](), set[int]()
    starts_later_ending = False
    for event in events:
        if isinstance(event, Ending):
            starts_later_ending = 1 not in event.turns
            if not starts_later_ending:
                tied_before_first = last_tied
        elif isinstance(event, Chord):
            if starts_later_ending:
                count += len(tied_before_first.intersection(event.pitches))
            last_tied, starts_later_ending = event.tied, False
    return count


def _closes(event: ScoreEvent) -> bool:
    return event is BarLine.END_REPEAT or isinstance(event, Ending)
