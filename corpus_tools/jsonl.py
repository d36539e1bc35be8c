"""JSON Lines, plain or compressed."""

import codecs
from collections.abc import Iterator
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from typing import Any

import orjson

from corpus_tools.errors import UserError
from corpus_tools.files import open_bytes, reading

MAX_LINE_BYTES = 32 * 2**20


def read_objects(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line number. Blank lines are skipped."""
    with reading(path), open_bytes(path) as stream:
        yield from parse_objects(stream, str(path))


def parse_objects(stream: BufferedIOBase, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """`read_objects` for an open stream, which errors call `name`."""
    for number, line in enumerate(iter(partial(stream.readline, MAX_LINE_BYTES + 1), b""), 1):
        if len(line) > MAX_LINE_BYTES:
            raise UserError(f"{name}, line {number}: longer than {MAX_LINE_BYTES >> 20} MB")
        line = line.removeprefix(codecs.BOM_UTF8)
        if not line.strip():
            continue
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            raise UserError(f"{name}, line {number}: not JSON in UTF-8 ({error.msg})") from error
        if not isinstance(value, dict):
            raise UserError(f"{name}, line {number}: expected a JSON object")
        yield number, value
