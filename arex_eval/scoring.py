"""How good a run is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import ir_measures
import numpy as np

from arex_eval.request_sets import Case, title_id
from arex_eval.runs import Result, Results
from corpus_tools.errors import UserError
from corpus_tools.index.reader import Index
from corpus_tools.names import name_key

_STANDARD = {ir_measures.P @ 1: "right_first", ir_measures.RR: "mrr", ir_measures.nDCG @ 10: "ndcg"}
MEASURES = {
    "right_first": "right page first",
    "mrr": "MRR",
    "ndcg": "nDCG@10",
    "asserted": "asserts",
    "precision": "right when it asserts",
    "coverage": "asserts the right page",
}
_RESAMPLES = 2000


class Titles:
    """Which titles name one page. With an index, a redirect counts as its target."""

    def __init__(self, index: Index | None) -> None:
        self._index = index
        self._page = cache(self._find)

    def id(self, title: str) -> str:
        return self._page(title) or title_id(title)

    def exists(self, title: str) -> bool:
        """Without an index, every title is taken to."""
        return not self._index or self._page(title) is not None

    def _find(self, title: str) -> str | None:
        pages = self._index.named(title) if self._index else []
        ids = [title_id(page.title) for page in pages]
        targets = (
            own
            for own, page in zip(ids, pages, strict=True)
            if title_id(title) in map(title_id, page.redirects)
        )
        return title_id(title) if title_id(title) in ids else next(targets, None)


@dataclass(frozen=True)
class Scored:
    """One request. `values` lacks the measures that do not apply to it."""

    case: Case
    result: Result
    is_right: bool
    """Whether the best meaning, asserted or not, matches the label by its first page or its expansion."""
    values: dict[str, float]


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float
    requests: int


def score(cases: Sequence[Case], results: Results, titles: Titles) -> list[Scored]:
    """The labelled requests. One that the run left out counts as an empty answer."""
    labelled = [case for case in cases if case.titles is not None]
    if not labelled:
        raise UserError("these requests have no labels to score against")
    given = {case.key: results.get(case.key, Result()) for case in labelled}
    ranked = {request: list(dict.fromkeys(map(titles.id, one.titles))) for request, one in given.items()}
    qrels = {
        case.key: {titles.id(title): 1 for title in case.titles or () if titles.exists(title)}
        for case in labelled
    }
    qrels = {request: relevant for request, relevant in qrels.items() if relevant}
    values: defaultdict[str, dict[str, float]] = defaultdict(dict)
    run = {request: {page: -float(rank) for rank, page in enumerate(ranked[request])} for request in qrels}
    for metric in ir_measures.iter_calc(list(_STANDARD), qrels, run) if qrels else ():
        values[metric.query_id][_STANDARD[metric.measure]] = metric.value

    scored = []
    for case in labelled:
        result, own = given[case.key], values[case.key]
        is_first = not set(ranked[case.key][:1]).isdisjoint(map(titles.id, case.titles or ()))
        is_right = is_first or bool(
            case.expansion and name_key(result.expansion or "") == name_key(case.expansion)
        )
        own["asserted"] = result.is_asserted
        if result.is_asserted:
            own["precision"] = is_right
        if case.key in qrels:
            own["coverage"] = result.is_asserted and is_first
        scored.append(Scored(case, result, is_right, own))
    return scored


def estimate(scored: Sequence[Scored], measure: str) -> Estimate | None:
    """The mean, with a 95 % interval from resampling acronyms, whose requests stand or fall together."""
    groups: defaultdict[str, list[float]] = defaultdict(list)
    for one in scored:
        if measure in one.values:
            groups[one.case.acronym].append(one.values[measure])
    if not groups:
        return None
    sums, sizes = np.array([(sum(group), len(group)) for group in groups.values()], float).T
    draws = np.random.default_rng(0).integers(len(groups), size=(_RESAMPLES, len(groups)))
    low, high = np.percentile(sums[draws].sum(axis=1) / sizes[draws].sum(axis=1), [2.5, 97.5])
    return Estimate(float(sums.sum() / sizes.sum()), float(low), float(high), int(sizes.sum()))


def precision_by_coverage(scored: Sequence[Scored]) -> list[tuple[float, float]]:
    """The share of requests asserted and of those right, as the threshold on confidence falls."""
    confident = sorted(
        (one for one in scored if one.result.confidence), key=lambda one: -one.result.confidence
    )
    right = np.cumsum([one.is_right for one in confident])
    return [(count / len(scored), float(so_far / count)) for count, so_far in enumerate(right, 1)]
