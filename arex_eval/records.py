"""The files of data sets, with their fields checked as they are read."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from corpus_tools.errors import UserError
from corpus_tools.files import read_text
from corpus_tools.jsonl import read_objects

Record = TypeVar("Record")


def packed_or_plain(folder: Path, name: str) -> Path:
    packed = folder / f"{name}.gz"
    return packed if packed.exists() else folder / name


def read_json(path: Path, kind: type[Record]) -> Record:
    try:
        return msgspec.json.decode(read_text(path), type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{path}: {error}") from error


def read_records(path: Path, kind: type[Record]) -> Iterator[tuple[int, Record]]:
    """Each of JSON Lines, with its line number. Other fields are ignored."""
    for number, row in read_objects(path):
        try:
            yield number, msgspec.convert(row, kind)
        except msgspec.ValidationError as error:
            raise UserError(f"{path}, line {number}: {error}") from error
