"""A collection in BEIR's folder layout."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from arex_eval.records import packed_or_plain
from arex_eval.retrieval.runs import held_out, judged
from arex_eval.retrieval.topics import Query, read_topics
from arex_eval.trec import Qrels, read_qrels
from corpus_tools.index.build import build_index
from corpus_tools.index.reader import Index, open_index


def judged_queries(folder: Path, validation: bool = False) -> tuple[list[Query], Qrels]:
    """The test queries, or the training queries that fine-tuning holds out."""
    qrels = read_qrels(folder / "qrels" / ("train.tsv" if validation else "test.tsv"))
    queries = judged(read_topics(packed_or_plain(folder, "queries.jsonl")), qrels)
    return held_out(queries) if validation else queries, qrels


@contextmanager
def corpus_index(folder: Path, built: str | None) -> Iterator[Index]:
    """The index given, or one that lasts as long as the block."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        if not built:
            build_index([packed_or_plain(folder, "corpus.jsonl")], Path(scratch))
        with closing(open_index(built or scratch)) as index:
            yield index
