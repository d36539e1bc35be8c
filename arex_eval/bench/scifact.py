"""`arex-eval bench scifact`."""

import json
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Annotated

import typer

from arex_eval.commands.options import BeirOption, BuiltIndexOption
from assistant.cli.search import CrossEncoderOption, LanguageModelOption

if TYPE_CHECKING:
    from arex_eval.retrieval.topics import Query
    from assistant.retrieval.rankers import Searcher

_FAST = ("bm25", "cerrf", "hybrid")
_SLOW = ("bi-encoder", "cross-encoder", "pairwise-context", "pairwise")
"""These ask a language model."""


def command(
    data: BeirOption,
    index: BuiltIndexOption = None,
    ranker: Annotated[list[str] | None, typer.Option(help="Only this ranker. Repeatable.")] = None,
    validation: Annotated[
        bool, typer.Option(help="Use the held-out training queries, not the test's.")
    ] = False,
    subset: Annotated[
        int, typer.Option(min=1, help="Queries for the rankers that ask a language model.")
    ] = 100,
    timed: Annotated[int, typer.Option(min=0, help="Queries on which to time each ranker.")] = 8,
    quality: Annotated[bool, typer.Option(help="--no-quality only times the rankers.")] = True,
    language_model: LanguageModelOption = None,
    cross_encoder: CrossEncoderOption = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the runs here.")] = None,
) -> None:
    """nDCG@10, MRR, P@10 and time per query for BM25, SimpleText's five rankers and our hybrid."""
    from arex_eval.retrieval.beir import corpus_index, judged_queries
    from arex_eval.retrieval.runs import as_run, run_ranker, write_runs
    from arex_eval.trec import measure
    from assistant.retrieval.rankers import Searcher, ranker_name

    names = [ranker_name(name) for name in ranker or (*_FAST, *_SLOW)]
    queries, qrels = judged_queries(data, validation)
    if out:
        out.mkdir(parents=True, exist_ok=True)
    with corpus_index(data, index) as corpus:
        searcher = Searcher(corpus, language_model, cross_encoder)
        for place, name in enumerate(names):
            row: dict[str, object] = {"ranker": name}
            if timed:
                # Each is timed on queries of its own, or it would find the others' replies in the cache.
                row["median_ms"] = _median_ms(
                    searcher, name, (queries[place :: len(names)] or queries)[: timed + 1]
                )
            if quality:
                asked = queries[:subset] if name in _SLOW else queries
                hits = run_ranker(replace(searcher, keep_replies=True), name, asked)
                run = as_run(hits)
                row |= {"queries": len(asked), **measure(run, qrels)}
                if len(asked) > subset:
                    row[f"first_{subset}"] = measure({q.id: run[q.id] for q in asked[:subset]}, qrels)
                if out:
                    write_runs(out, name, asked, hits)
            print(json.dumps(row), flush=True)


def _median_ms(searcher: "Searcher", name: str, queries: Sequence["Query"]) -> int:
    """The first query loads the models, and does not count. No page is embedded beforehand."""
    from assistant.retrieval.bi_encoder import page_vector
    from assistant.retrieval.rankers import RANKERS

    times = []
    for query in queries:
        page_vector.cache_clear()
        start = time.perf_counter()
        RANKERS[name](searcher, query.topic)
        times.append(time.perf_counter() - start)
    return round(median(times[1:] or times) * 1000)
