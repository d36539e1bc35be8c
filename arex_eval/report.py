"""Scores as JSON, tables and plots."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from arex_eval.scoring import MEASURES, Scored, estimate
from arex_eval.tables import print_table
from arex_eval.timing import latency

Summary = dict[str, Any]
Curves = Mapping[str, Sequence[tuple[float, float]]]


def summarise(scored: Sequence[Scored]) -> Summary:
    estimates = {measure: estimate(scored, measure) for measure in MEASURES}
    latencies = [one.result.latency_ms for one in scored if one.result.latency_ms is not None]
    times = {name.removesuffix("_ms"): value for name, value in latency(latencies).items()}
    return {
        "requests": len(scored),
        **{measure: found and asdict(found) for measure, found in estimates.items()},
        "latency_ms": times if latencies else None,
    }


def by_corpus(scored: Sequence[Scored]) -> dict[str, Summary]:
    corpora = sorted({one.case.corpus for one in scored})
    each = {name: summarise([one for one in scored if one.case.corpus == name]) for name in corpora}
    return {"all": summarise(scored), **(each if len(each) > 1 else {})}


def print_summaries(title: str, rows: Mapping[str, Summary]) -> None:
    def cells(summary: Summary) -> Iterable[str]:
        for one in (summary[measure] for measure in MEASURES):
            yield f"{100 * one['mean']:.1f}\n{100 * one['low']:.0f}–{100 * one['high']:.0f}" if one else "–"
        times = summary["latency_ms"]
        yield f"{times['median']:.0f}\n{times['p95']:.0f}" if times else "–"

    print_table(
        f"{title}: per cent, over its 95 % interval",
        ["", "n", *MEASURES.values(), "ms: median, p95"],
        ([name, str(summary["requests"]), *cells(summary)] for name, summary in rows.items()),
    )


def plot(path: Path, curves: Curves, x_label: str, y_label: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    for name, points in curves.items():
        if points:
            axes.plot(
                *zip(*points, strict=True),
                label=name.replace("$", r"\$"),
                marker="o" if len(points) < 10 else "",
            )
    axes.set(xlabel=x_label, ylabel=y_label, ylim=(0, 1.02))
    axes.grid(alpha=0.3)
    if axes.lines:
        axes.legend()
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=130)


def plot_precision(folder: Path, curves: Curves) -> None:
    plot(
        folder / "precision-coverage.png",
        curves,
        "share of requests asserted",
        "share of those that are right",
    )
