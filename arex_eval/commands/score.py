"""`arex-eval score`."""

from pathlib import Path
from typing import Annotated

import typer

from arex_eval.commands.options import RequestsArgument, TitlesIndexOption
from assistant.cli.options import JsonOption


def command(
    requests: RequestsArgument,
    runs: Annotated[
        list[Path], typer.Argument(help="A run's folder, a TREC run, title lists or a meeting's log.")
    ],
    index: TitlesIndexOption = None,
    plots: Annotated[
        Path | None, typer.Option(help="A folder for the plot of precision against coverage.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure runs against the requests' labels."""
    import json

    from arex_eval.arex_format import load_requests
    from arex_eval.report import by_corpus, plot_precision, print_summaries
    from arex_eval.runs import read_results
    from arex_eval.scoring import Titles, precision_by_coverage, score
    from corpus_tools.index.reader import open_index

    cases, titles = load_requests(requests), Titles(open_index(index) if index else None)
    scored = {str(run): score(cases, read_results(run, cases), titles) for run in runs}
    for name, one in scored.items():
        if as_json:
            print(json.dumps({"run": name, "corpora": by_corpus(one)}))
        else:
            print_summaries(name, by_corpus(one))
    if plots:
        plot_precision(plots, {name: precision_by_coverage(one) for name, one in scored.items()})
