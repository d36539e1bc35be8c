"""Transcripts as data: our JSON Lines, corpora of one meeting a line, and what Whisper's programs write."""

import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from io import BytesIO
from itertools import islice
from typing import Any

import orjson

from corpus_tools.errors import UserError
from corpus_tools.jsonl import parse_objects
from corpus_tools.transcripts.choice import choose_meeting
from corpus_tools.transcripts.clock import TIME, seconds
from corpus_tools.transcripts.turns import Turn

WHISPER_TSV_HEADER = "start\tend\ttext"
# Ours; Whisper and WhisperX; whisper.cpp; Hugging Face's pipeline; AssemblyAI; Microsoft Stream.
_LISTS = ("turns", "segments", "transcription", "chunks", "utterances", "entries")
_SPEAKERS = ("speaker", "speaker_name", "speakerDisplayName")
_LATEST_S = 1e10


@dataclass(frozen=True)
class _TurnLines:
    """Parsed anew by each loop over it, because turns take several times the memory of their text."""

    data: bytes
    name: str

    def rows(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for number, row in parse_objects(BytesIO(self.data), self.name):
            yield f"{self.name}, line {number}", row

    def __iter__(self) -> Iterator[Turn]:
        is_log = any(
            row.get("type") == "utterance" or (at == 0 and "type" in row and "text" not in row)
            for at, (_, row) in enumerate(self.rows())
        )
        for place, row in self.rows():
            if not is_log or row.get("type") == "utterance":
                yield from _document(row, place)


def read_json_lines(text: str, name: str, meeting: str | None) -> Iterable[Turn]:
    """A turn or a meeting a line. Our own `--json` output and logs also read, as their utterances."""
    lines = _TurnLines(text.encode(), name)
    if not any(isinstance(row.get("turns"), list) for _, row in islice(lines.rows(), 1)):
        return lines
    places = {_label(row.get("meeting")) or str(at): place for at, (place, row) in enumerate(lines.rows(), 1)}
    chosen = places[choose_meeting(meeting, list(places), name)]
    return next(_document(row, place) for place, row in lines.rows() if place == chosen)


def read_json(text: str, name: str, meeting: str | None) -> Iterable[Turn]:
    """One JSON value, or JSON Lines under another name."""
    first_line, _, rest = text.partition("\n")
    if first_line.startswith("{") and (not rest.strip() or first_line.rstrip().endswith("}")):
        return read_json_lines(text, name, meeting)
    try:
        return _document(orjson.loads(text), name)
    except orjson.JSONDecodeError as error:
        raise UserError(f"{name}, line {error.lineno}: not JSON ({error.msg})") from error


def read_whisper_tsv(text: str, name: str) -> list[Turn]:
    turns = []
    for number, line in enumerate(text.splitlines()[1:], 2):
        if row := re.match(r"(\d{1,12})\t(\d{1,12})\t", line):
            turns.append(Turn(line[row.end() :], "", int(row[1]) / 1000, int(row[2]) / 1000))
        elif line.strip():
            raise UserError(f"{name}, line {number}: expected a start and an end in milliseconds, then text")
    return turns


def _document(value: Any, place: str) -> list[Turn]:
    unit_s = 1.0
    if isinstance(value, dict):
        key = next((key for key in _LISTS if isinstance(value.get(key), list)), None)
        if key is None:
            return [_turn(value, place, unit_s)]
        unit_s = 0.001 if "audio_duration" in value and key == "utterances" else 1.0
        value = value[key]
    if not isinstance(value, list):
        raise UserError(f"{place}: expected a list of segments")
    return [_turn(row, f"{place}, segment {number}", unit_s) for number, row in enumerate(value, 1)]


def _turn(row: Any, place: str, unit_s: float) -> Turn:
    if isinstance(row, dict) and "text" not in row:
        row = {key.lower(): value for key, value in row.items()}
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise UserError(f'{place}: expected an object with "text"')
    speaker = next((_label(row[key]) for key in _SPEAKERS if row.get(key) is not None), "")
    match row:
        case {"offsets": {"from": start, "to": end}}:
            unit_s = 0.001
        case {"timestamp": [start, end]}:
            pass
        case _:
            start, end = _edge(row, "start"), _edge(row, "end")
    return Turn(row["text"], speaker, _time(start, unit_s, place), _time(end, unit_s, place))


def _label(value: Any) -> str:
    """A speaker's or a meeting's name or number."""
    return str(value) if isinstance(value, str | int | float) else ""


def _edge(row: Mapping[str, Any], edge: str) -> Any:
    return next((row[key] for key in (edge, f"{edge}_time", f"{edge}Offset") if key in row), None)


def _time(value: Any, unit_s: float, place: str) -> float | None:
    if value is None or value == "":
        return None
    if isinstance(value, str) and re.fullmatch(TIME, value):
        return seconds(value)
    if isinstance(value, str) and re.fullmatch(r"\d{1,10}(?:\.\d+)?", value):
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not -60 < value * unit_s < _LATEST_S:
        raise UserError(f"{place}: {reprlib.repr(value)} is not a time in seconds")
    return max(0.0, float(value) * unit_s)
