"""Writing a run, and reading one in any of its forms."""

import codecs
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import orjson

from arex_eval.arex_format import read_title_lists, write_title_lists
from arex_eval.records import read_records
from arex_eval.request_sets import Case, file_id
from arex_eval.trec import read_run, write_run
from assistant.events import Answer, to_json
from assistant.log import read_log
from corpus_tools.errors import UserError
from corpus_tools.files import open_bytes, reading
from corpus_tools.jsonl import read_objects
from corpus_tools.terms import term_key

_ANSWERS = "answers.jsonl"


@dataclass(frozen=True)
class Result:
    """What scoring needs of an answer. A bare ranking asserts nothing."""

    titles: Sequence[str] = ()
    is_asserted: bool = False
    expansion: str | None = None
    """Of the best meaning, asserted or not."""
    confidence: float = 0
    latency_ms: float | None = None


Results = dict[str, Result]
"""By each request's `key`."""


class _Page(msgspec.Struct):
    title: str


class _Meaning(msgspec.Struct):
    expansion: str | None = None


class _Answer(msgspec.Struct):
    id: str | int | float
    pages: list[_Page]
    status: str | None = None
    expansion: str | None = None
    meanings: list[_Meaning] | None = None
    confidence: float | None = None
    latency_ms: float | None = None


def write_answers(folder: Path, answers: Sequence[dict[str, Any]], name: str) -> None:
    """`answers.jsonl`, `run.trec` and `titles/`."""
    (folder / _ANSWERS).write_bytes(b"".join(orjson.dumps(answer) + b"\n" for answer in answers))
    ranked = {file_id(a["id"]): [(page["title"], page["score"]) for page in a["pages"]] for a in answers}
    write_run(folder / "run.trec", ranked, name)
    write_title_lists(folder / "titles", {key: [t for t, _ in pages] for key, pages in ranked.items()})


def results_of(answers: Iterable[dict[str, Any]]) -> Results:
    return _results(msgspec.convert(answer, _Answer) for answer in answers)


def read_results(path: Path, cases: Sequence[Case]) -> Results:
    """A run's folder or its answers, a meeting's log, a folder of title lists, or a TREC run."""
    if (path / _ANSWERS).is_file():
        path /= _ANSWERS
    if path.is_dir():
        results = {file_id(name): Result(titles) for name, titles in read_title_lists(path).items()}
    elif not _is_json(path):
        results = {
            file_id(name): Result([document.replace("_", " ") for document, _ in documents])
            for name, documents in read_run(path).items()
        }
    elif next(read_objects(path))[1].get("type") == "log":
        results = results_of(_from_log(path, cases))
    else:
        results = _results(answer for _, answer in read_records(path, _Answer))
    if results.keys().isdisjoint(case.key for case in cases):
        raise UserError(f"{path} answers none of these requests: their ids differ")
    return results


def _is_json(path: Path) -> bool:
    with reading(path), open_bytes(path) as stream:
        return stream.read(2**12).removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")


def _results(answers: Iterable[_Answer]) -> Results:
    return {
        file_id(str(answer.id)): Result(
            [page.title for page in answer.pages],
            answer.status == "answered",
            answer.meanings[0].expansion if answer.meanings else answer.expansion,
            answer.confidence or 0,
            answer.latency_ms,
        )
        for answer in answers
    }


def _from_log(path: Path, cases: Sequence[Case]) -> Iterator[dict[str, Any]]:
    """A log knows no ids, so the nth request for a term gets the nth card that was asked for it."""
    final = {e.request_id: e for e in read_log(path) if isinstance(e, Answer) and e.trigger != "suggested"}
    cards: defaultdict[str, list[Answer]] = defaultdict(list)
    for answer in final.values():
        cards[term_key(answer.term)].append(answer)
    for case in cases:
        if cards[case.acronym]:
            yield {"id": case.id, **(to_json(cards[case.acronym].pop(0)) or {})}
