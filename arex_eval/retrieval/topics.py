"""A test collection's topics, as BEIR, SimpleText and TREC write them."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from assistant.retrieval.topic import Topic
from corpus_tools.errors import UserError
from corpus_tools.files import read_text
from corpus_tools.jsonl import parse_objects

_IDS = ("query_id", "_id", "qid", "id")
_TEXTS = ("query_text", "query", "text")
_HEADER_SEARCH_ROWS = 10
_TREC_FIELD = re.compile(r"<(num|title|desc)>\s*(?:(?:Number|Topic|Description):)?([^<]*)")
_TREC_NAMES = {"num": "query_id", "title": "query", "desc": "topic_text"}


@dataclass(frozen=True, slots=True)
class Query:
    id: str
    topic_id: str
    """SimpleText asks several queries about one article. Elsewhere this is `id`."""
    topic: Topic


def read_topics(path: Path) -> list[Query]:
    queries: dict[str, Query] = {}
    for number, row in enumerate(_rows(read_text(path).strip("\ufeff \r\n"), path), 1):
        place = f"{path}, query {number}"
        if not isinstance(row, dict):
            raise UserError(f"{place}: expected a JSON object")
        name, text = _field(row, _IDS), _field(row, _TEXTS)
        if not name or not text:
            raise UserError(f"{place}: expected an id ({', '.join(_IDS)}) and words ({', '.join(_TEXTS)})")
        if name in queries:
            raise UserError(f"{place}: the id {name!r} was used before")
        topic = Topic(text, _field(row, ("topic_text",)), _field(row, ("context", "article")))
        queries[name] = Query(name, _field(row, ("topic_id",)) or name, topic)
    if not queries:
        raise UserError(f"{path} holds no queries")
    return list(queries.values())


def _field(row: dict[str, Any], names: tuple[str, ...]) -> str:
    values = (row.get(name) for name in names)
    return next((" ".join(str(value).split()) for value in values if isinstance(value, str | int)), "")


def _rows(text: str, path: Path) -> Iterator[object]:
    try:
        if text.startswith("["):
            yield from orjson.loads(text)
        elif text.startswith("{"):
            yield from (row for _, row in parse_objects(io.BytesIO(text.encode()), str(path)))
        elif text.startswith("<top>"):
            for block in text.split("<top>")[1:]:
                yield {_TREC_NAMES[tag]: words for tag, words in _TREC_FIELD.findall(block)}
        else:
            yield from _table_rows(text, path)
    except (ValueError, csv.Error) as error:
        raise UserError(f"cannot read the topics in {path}: {error}") from error


def _table_rows(text: str, path: Path) -> Iterator[dict[str, str]]:
    """A table under a header, or Anserini's `ID<tab>QUERY` with none."""
    lines = io.StringIO(text, newline=None).readlines()
    for at, line in enumerate(lines[:_HEADER_SEARCH_ROWS]):
        for delimiter in ";,\t|":
            header = ["_".join(cell.strip(' "\n').lower().split()) for cell in line.split(delimiter)]
            if set(header) & set(_IDS) and set(header) & set(_TEXTS):
                rows = csv.reader(lines[at + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True)
                for row in rows:
                    if "".join(row[len(header) :]).strip():
                        raise UserError(
                            f"{path}, line {at + 1 + rows.line_num}: more cells than the header has"
                        )
                    if "".join(row).strip():
                        yield dict(zip(header, row, strict=False))
                return
    if any(line.strip().count("\t") != 1 for line in lines if line.strip()):
        raise UserError(
            f"{path} has no header with query_id and query_text, and its lines are not ID<tab>QUERY"
        )
    yield from (
        dict(zip(("id", "query"), line.strip().split("\t"), strict=True)) for line in lines if line.strip()
    )
