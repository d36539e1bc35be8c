"""TREC's runs, relevance judgments and measures."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from io import StringIO
from pathlib import Path

import ir_measures

from corpus_tools.errors import UserError
from corpus_tools.files import read_text

Run = Mapping[str, Sequence[tuple[str, float]]]
"""For each query, its documents and their scores, best first."""
Qrels = dict[str, dict[str, int]]

_MEASURES = {"nDCG@10": ir_measures.nDCG @ 10, "MRR": ir_measures.RR, "P@10": ir_measures.P @ 10}
_TIE_STEP = 1e-5
_MAX_GRADE = 1000  # trec_eval takes memory for every grade up to the highest


def untied(documents: Sequence[tuple[str, float]]) -> dict[str, float]:
    """Each document once, with a strictly falling score: trec_eval ignores ranks, and breaks ties by name."""
    scores: dict[str, float] = {}
    ceiling = float("inf")
    for document, score in documents:
        if document not in scores:
            scores[document] = min(score, ceiling)
            ceiling = scores[document] - _TIE_STEP * max(abs(scores[document]), 0.01)
    return scores


def write_run(path: Path, run: Run, name: str) -> None:
    lines = (
        f"{_token(query)} Q0 {_token(document)} {rank} {score:.9g} {_token(name)}\n"
        for query, documents in run.items()
        for rank, (document, score) in enumerate(untied(documents).items(), 1)
    )
    path.write_text("".join(lines), encoding="utf-8")


def read_run(path: Path) -> Run:
    """In order of score, as trec_eval reads it. Ties keep the file's order."""
    run: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
    try:
        lines = list(ir_measures.read_trec_run(StringIO(read_text(path), newline=None)))
    except ValueError as error:
        raise UserError(f"{path} is not a TREC run of “QUERY Q0 TITLE RANK SCORE NAME” lines") from error
    for line in sorted(lines, key=lambda line: -line.score):
        if math.isnan(line.score):
            raise UserError(f"{path}: the score of {line.doc_id} for {line.query_id} is not a number")
        run[line.query_id].append((line.doc_id, line.score))
    return run


def read_qrels(path: Path) -> Qrels:
    """TREC's `QUERY 0 DOCUMENT GRADE`, or BEIR's `QUERY DOCUMENT GRADE` under a header."""
    qrels: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for number, line in enumerate(read_text(path).splitlines(), 1):
        fields = [cell.strip(' "') for cell in line.split("\t" if "\t" in line else None) if cell.strip(' "')]
        if not fields or (not qrels and not any(map(str.isdigit, line))):
            continue
        try:
            query, document, grade = fields[:1] + fields[2:] if len(fields) == 4 else fields
            qrels[query][document] = int(grade.removesuffix(".0"))
        except ValueError as error:
            raise UserError(
                f"{path}, line {number}: expected a query, a document and a grade, between tabs or spaces"
            ) from error
        if abs(qrels[query][document]) > _MAX_GRADE:
            raise UserError(f"{path}, line {number}: the last column must be a grade of at most {_MAX_GRADE}")
    if not qrels:
        raise UserError(f"{path} holds no judgments")
    return dict(qrels)


def measure(run: Run, qrels: Qrels) -> dict[str, float]:
    """Means over the run's judged queries. One with no documents scores 0."""
    asked = {query: qrels[query] for query in run if query in qrels}
    scores = {query: untied(documents) for query, documents in run.items() if documents}
    means = ir_measures.calc_aggregate(list(_MEASURES.values()), asked, scores)
    return {name: round(means[one], 4) for name, one in _MEASURES.items()}


def _token(text: str) -> str:
    return "_".join(text.split())
