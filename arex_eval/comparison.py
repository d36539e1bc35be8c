"""AREX's measure of two runs head to head: the relative gain in mean average precision, with graded votes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import permutation_test

from arex_eval.request_sets import Case
from arex_eval.runs import Result, Results
from arex_eval.scoring import Titles
from corpus_tools.errors import UserError


@dataclass(frozen=True)
class Comparison:
    rank: int
    first_map: float
    second_map: float
    gain_percent: float | None
    """None when the second run scores nothing."""
    p_value: float
    first_unjudged: float
    """The share of its pages, down to this rank, that nobody judged."""
    second_unjudged: float
    requests: int


def relevance(case: Case, titles: Titles) -> dict[str, float]:
    """Each judged page's grade from 0 to 1. A row with no votes is unjudged; plain labels are grades of 1."""
    if case.votes is None:
        return {titles.id(title): 1.0 for title in case.titles or () if titles.exists(title)}
    grades: dict[str, float] = {}
    for title, votes in case.votes.items():
        earned = votes.somewhat + 2 * votes.relevant
        if earned + votes.irrelevant:
            page = titles.id(title)
            grades[page] = max(grades.get(page, 0), earned / (earned + votes.irrelevant))
    return grades


def average_precision(ranked: Sequence[str], grades: dict[str, float]) -> float:
    gains = np.array([grades.get(page, 0.0) for page in ranked])
    return float(gains @ (np.cumsum(gains) / np.arange(1, len(gains) + 1)) / sum(grades.values()))


def compare(cases: Sequence[Case], first: Results, second: Results, titles: Titles, rank: int) -> Comparison:
    judged = [(case, grades) for case in cases if any((grades := relevance(case, titles)).values())]
    if not judged:
        raise UserError("no request has a relevant page to compare the runs on")
    precisions, unjudged = [], []
    for results in (first, second):
        given = (results.get(case.key, Result()).titles for case, _ in judged)
        lists = [list(dict.fromkeys(map(titles.id, ranked)))[:rank] for ranked in given]
        pairs = list(zip(lists, (grades for _, grades in judged), strict=True))
        precisions.append(np.array([average_precision(*pair) for pair in pairs]))
        unjudged.append(
            sum(page not in grades for pages, grades in pairs for page in pages)
            / max(1, sum(map(len, lists)))
        )
    by_acronym: defaultdict[str, float] = defaultdict(float)
    for (case, _), difference in zip(judged, precisions[0] - precisions[1], strict=True):
        by_acronym[case.acronym] += difference
    p_value = 1.0
    if len(by_acronym) > 1:
        differences = (np.array(list(by_acronym.values())),)
        test = permutation_test(
            differences, np.sum, permutation_type="samples", vectorized=True, random_state=0
        )
        p_value = float(test.pvalue)
    ours, theirs = (float(values.mean()) for values in precisions)
    gain = 100 * (ours - theirs) / theirs if theirs else None
    return Comparison(rank, ours, theirs, gain, p_value, unjudged[0], unjudged[1], len(judged))
