"""What the cross-encoder is fine-tuned on. As a file, it can go to a machine that has a GPU and no index."""

import gzip
import json
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec

from corpus_tools.errors import UserError

VERSION = 1


@dataclass(frozen=True)
class Example:
    """A query, written once for each layout, and its candidates in the index's order."""

    query: list[str]
    candidates: list[str]
    grades: dict[str, int]
    is_held_out: bool


@dataclass(frozen=True)
class Examples:
    markers: list[str]
    documents: dict[str, list[str]]
    """By id, each written once for each layout."""
    queries: list[Example]

    def save(self, path: Path) -> None:
        path.write_bytes(gzip.compress(json.dumps({"version": VERSION, **asdict(self)}).encode()))


def load_examples(path: Path) -> Examples:
    try:
        stored = msgspec.json.decode(gzip.decompress(path.read_bytes()), type=dict)
        if stored.get("version") == VERSION:
            return msgspec.convert(stored, Examples)
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError) as error:
        raise UserError(f"{path} is not a file that --save-examples wrote") from error
    raise UserError(f"{path} is from another version: write it again with --save-examples")
