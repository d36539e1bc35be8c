"""Transcripts that are still being written: a file that grows or is rewritten, or a pipe.

Each change is read with the same readers as a finished file, then compared with what was already given.
"""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import BinaryIO

from rapidfuzz.fuzz import ratio

from corpus_tools.errors import UserError
from corpus_tools.files import MAX_FILE_BYTES, check_size, read_bytes
from corpus_tools.transcripts.formats import parse_transcript
from corpus_tools.utterance import Utterance

POLL_S = 0.05
# How long a last line with no line break must rest before it counts as whole.
SENTENCE_REST_S = 1.0
FRAGMENT_REST_S = 5.0
_CLOSINGS = (b".", b"?", b"!", b"}", b"]", b">")
_REVISION_SIMILARITY = 70
_REVISION_REACH = 5


class GrowingTranscript:
    """Gives each utterance of a changing transcript once."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._given: list[Utterance] = []
        self._data = self._parsed = b""
        self._changed_at = time.monotonic()
        self._error: UserError | None = None

    def update(self, data: bytes) -> list[Utterance]:
        if data != self._data:
            self._data, self._changed_at = data, time.monotonic()
        rest_s = time.monotonic() - self._changed_at
        whole_lines = data[: data.rfind(b"\n") + 1]
        if data.startswith(b"\xff\xfe") and whole_lines:  # the other half of UTF-16's line break
            whole_lines += b"\0"
        has_rested = rest_s > (SENTENCE_REST_S if data.endswith(_CLOSINGS) else FRAGMENT_REST_S)
        settled = data if has_rested else whole_lines
        if settled != self._parsed:
            self._parsed, self._error = settled, None
            try:
                return self.finish(settled)
            except UserError as error:  # it may only be half written
                self._error = error if data.endswith(b"\n") else None
        if self._error and rest_s > FRAGMENT_REST_S:
            raise self._error
        return []

    def finish(self, data: bytes) -> list[Utterance]:
        now = parse_transcript(data, self._name)
        new = list(_additions(self._given, now))
        if new or len(now) > len(self._given):  # a file caught in mid-rewrite is short, with nothing new
            self._given = now
        return new


def follow_transcript(path: Path, stop: threading.Event) -> Iterator[Utterance]:
    """What the file holds, then what is added to it, until `stop` is set. A missing file raises at once."""
    return _follow(path, read_bytes(path), stop)


def _follow(path: Path, data: bytes, stop: threading.Event) -> Iterator[Utterance]:
    growing = GrowingTranscript(str(path))
    stopped = False
    while not stopped:
        yield from growing.update(data)
        stopped = stop.wait(POLL_S)
        with suppress(OSError), path.open("rb") as stream:  # a writer may have removed or locked it for now
            data = stream.read(MAX_FILE_BYTES + 1)
        check_size(len(data), path)
    with suppress(UserError):
        yield from growing.finish(data)


def read_pipe(stream: BinaryIO, stop: threading.Event | None = None) -> Iterator[Utterance]:
    """Utterances in any format, as they arrive, until the stream ends or `stop` is set."""
    name = "standard input"
    received, ended = bytearray(), threading.Event()

    def receive() -> None:
        source = getattr(stream, "raw", stream)  # a buffered read would wait to fill its buffer
        with suppress(OSError, ValueError):
            while len(received) <= MAX_FILE_BYTES and (chunk := source.read(2**16)):
                received.extend(chunk)
        ended.set()

    threading.Thread(target=receive, name="pipe", daemon=True).start()
    growing, count = GrowingTranscript(name), 0
    while not ended.wait(POLL_S):
        if stop and stop.is_set():
            return
        new = growing.update(bytes(received))
        count += len(new)
        yield from new
    check_size(len(received), name)
    last = growing.finish(bytes(received))
    if not count and not last:
        raise UserError(f"{name} is empty: it holds no words")
    yield from last


def _additions(before: Sequence[Utterance], now: Sequence[Utterance]) -> Iterator[Utterance]:
    """New utterances, and words added to old ones. Lines that scrolled away or were reworded give nothing."""
    same = 0
    while same < min(len(before), len(now)) and before[same].text == now[same].text:
        same += 1
    before, now = before[same:], now[same:]
    matcher = SequenceMatcher(None, [old.text for old in before], [new.text for new in now], autojunk=False)
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    is_same_meeting = same > 0 or matcher.ratio() > 0
    for _, old_from, old_to, new_from, new_to in changes:
        olds = list(before[old_from:old_to])
        for new in now[new_from:new_to]:
            old = next((old for old in olds[:_REVISION_REACH] if _revises(new, old, is_same_meeting)), None)
            if old is None:
                yield new
                continue
            olds.remove(old)
            kept = old.text.count(" ") + 1
            if added := new.text.split()[kept:]:
                yield replace(new, text=" ".join(added), start=min(max(new.start, old.end), new.end))


def _revises(new: Utterance, old: Utterance, is_same_meeting: bool) -> bool:
    """In a file that holds only the latest caption, "What is RSI?" is no revision of "What is LCD?"."""
    new_text, old_text = new.text.casefold(), old.text.casefold()
    if new_text.startswith(old_text.rstrip(".?!,")) or old_text.startswith(new_text):
        return True
    return is_same_meeting and ratio(old_text, new_text[: len(old_text) + 10]) >= _REVISION_SIMILARITY
