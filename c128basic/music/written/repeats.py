"""The order in which a voice is played: its repeats, numbered endings and parts."""

from collections.abc import Iterator, Sequence

from c128basic.music.written.events import (
    BarLine,
    Ending,
    Harmony,
    PartLabel,
    Played,
    ScoreEvent,
    ScoreMark,
    Turn,
)


def in_playing_order(
    events: Sequence[ScoreEvent], order: str, takes_repeats: bool
) -> Iterator[Played | Turn]:
    """`order` names the parts to play. Without one, all is played as it stands."""
    parts: dict[str, list[ScoreEvent]] = {"": []}
    label = ""
    for event in events:
        if isinstance(event, PartLabel):
            label = event.label
        parts.setdefault(label, []).append(event)
    if order:
        for label in filter(parts.__contains__, ["", *order]):
            yield from _unfold(parts[label], takes_repeats)
    else:
        yield from _unfold(events, takes_repeats)


def _unfold(events: Sequence[ScoreEvent], takes_repeats: bool) -> Iterator[Played | Turn]:
    start, leads_to_ending = 0, _bars_before_endings(events)
    while start < len(events):
        body, endings, start = _section(events, start, leads_to_ending)
        turns = max((max(ending.turns) for ending, _ in endings), default=1)
        first = 1 if takes_repeats else turns
        for turn in range(first, turns + 1):
            if first < turns and turn in (first, turns):
                yield Turn.FIRST if turn == first else Turn.LAST
            yield from body
            yield from next((music for ending, music in endings if turn in ending.turns), [])


_Music = list[Played]


def _section(
    events: Sequence[ScoreEvent], start: int, leads_to_ending: set[int]
) -> tuple[_Music, list[tuple[Ending, _Music]], int]:
    """The next stretch that repeats as a whole: its body, its endings, and where it stops.

    A repeat without `|:` goes back to the last double bar or repeat. A plain repeat has one
    empty ending, for its second turn.
    """
    body: _Music = []
    endings: list[tuple[Ending, _Music]] = []
    music, opened = body, False
    for at in range(start, len(events)):
        event = events[at]
        if isinstance(event, Played):
            music.append(event)
        elif isinstance(event, Ending):
            if any(event.turns & ending.turns for ending, _ in endings):
                return body, endings, at
            music = []
            endings.append((event, music))
        elif event is BarLine.START_REPEAT:
            if at > start:
                return body, endings, at
            opened = True
        elif at in leads_to_ending:
            continue
        elif event is BarLine.END_REPEAT:
            return body, [*endings, (Ending({2}), [])], at + 1
        elif endings or (event is BarLine.DOUBLE and not opened):
            return body, endings, at + 1
    return body, endings, len(events)


def _bars_before_endings(events: Sequence[ScoreEvent]) -> set[int]:
    """The places of bar lines that have nothing but signs between them and a numbered ending."""
    places, ending_follows = set(), False
    for at, event in reversed(list(enumerate(events))):
        if event is BarLine.DOUBLE or event is BarLine.END_REPEAT:
            if ending_follows:
                places.add(at)
        elif not isinstance(event, ScoreMark | Harmony):
            ending_follows = isinstance(event, Ending)
    return places
