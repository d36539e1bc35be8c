"""The corpora of meetings: JSON Lines, with a meeting a line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from arex_eval.records import read_records
from corpus_tools.errors import UserError


class Turn(Struct, frozen=True):
    text: str
    speaker: str | None = None


class Recorded(Struct, frozen=True):
    turns: list[Turn]
    meeting: str | int = ""
    """Its name."""


class Labelled(Struct, frozen=True):
    """A few turns, and the term that the last one asks about, if it does."""

    turns: Annotated[list[Turn], Meta(min_length=1)]
    term: str | None


def read_meetings(corpus: Path) -> Iterator[Recorded]:
    is_empty = True
    for _, meeting in read_records(corpus, Recorded):
        is_empty = is_empty and not meeting.turns
        yield meeting
    if is_empty:
        raise UserError(f"{corpus} holds no turns")


def corpora_in(folder: Path) -> list[Path]:
    if corpora := sorted(folder.glob("*.jsonl.gz")):
        return corpora
    raise UserError(f"{folder} holds no corpus of meetings, such as ami.jsonl.gz")
