"""What a reader finds in a file, and how it gets the times that the file leaves out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from corpus_tools.utterance import Utterance

WORDS_PER_SECOND = 2.5  # the usual 150 words a minute of conversation
MAX_TURN_LENGTH = 10_000  # about twelve minutes of speech
_PIECE = re.compile(r".{1,600}(?:[.?!] |$)|.{1,600} |.{1,600}")


@dataclass(frozen=True, slots=True)
class Turn:
    text: str
    speaker: str = ""
    start: float | None = None
    end: float | None = None


def with_times(turns: Iterable[Turn]) -> Iterator[Utterance]:
    """Turns with no start share the time up to the next one that has, in proportion to their words."""
    run: list[Turn] = []
    for turn in chain.from_iterable(map(_pieces, turns)):
        if turn.start is not None:
            yield from _spread(run, until=turn.start)
            run = []
        run.append(turn)
    yield from _spread(run, until=None)


def _pieces(turn: Turn) -> Iterator[Turn]:
    """The turn on one line, or in pieces if it is a whole talk with no line breaks."""
    text, speaker = " ".join(turn.text.split()), " ".join(turn.speaker.split())
    if len(text) > MAX_TURN_LENGTH:
        for number, piece in enumerate(_PIECE.findall(text)):
            yield Turn(piece.strip(), speaker, None if number else turn.start)
    elif text:
        yield Turn(text, speaker, turn.start, turn.end)


def _spread(run: Sequence[Turn], until: float | None) -> Iterator[Utterance]:
    """Time a run of turns of which only the first may have a start."""
    if not run:
        return
    clock = run[0].start or 0.0
    lengths = [(turn.text.count(" ") + 1) / WORDS_PER_SECOND for turn in run]
    scale = 1.0 if until is None or until < clock else (until - clock) / sum(lengths)
    for turn, length in zip(run, lengths, strict=True):
        end = clock + length * min(scale, 1.0) if turn.end is None else max(clock, turn.end)
        yield Utterance(turn.text, turn.speaker, round(clock, 3), round(end, 3))
        clock = end if turn.end is not None and until is None else clock + length * scale
