"""`arex-eval compare`."""

from pathlib import Path
from typing import Annotated

import typer

from arex_eval.commands.options import RequestsArgument, TitlesIndexOption
from assistant.cli.options import JsonOption


def command(
    requests: RequestsArgument,
    first: Annotated[Path, typer.Argument(help="Any run that `score` takes.")],
    second: Annotated[Path, typer.Argument(help="The run to beat.")],
    index: TitlesIndexOption = None,
    rank: Annotated[int, typer.Option(min=1, help="Compare at each rank down to this.")] = 8,
    as_json: JsonOption = False,
) -> None:
    """Two runs head to head, by AREX's relative mean average precision."""
    import json
    from dataclasses import asdict

    from arex_eval.arex_format import load_requests
    from arex_eval.comparison import compare
    from arex_eval.runs import read_results
    from arex_eval.scoring import Titles
    from arex_eval.tables import print_table
    from corpus_tools.index.reader import open_index

    cases, titles = load_requests(requests), Titles(open_index(index) if index else None)
    ours, theirs = read_results(first, cases), read_results(second, cases)
    rows = [compare(cases, ours, theirs, titles, depth) for depth in range(1, rank + 1)]
    if as_json:
        print("\n".join(json.dumps(asdict(row)) for row in rows))
        return
    print_table(
        f"{first} against {second}, on {rows[0].requests} requests",
        ["rank", "MAP of first", "MAP of second", "gain", "p", "unjudged pages"],
        (
            [
                str(row.rank),
                f"{row.first_map:.3f}",
                f"{row.second_map:.3f}",
                "–" if row.gain_percent is None else f"{row.gain_percent:+.1f} %",
                f"{row.p_value:.3f}",
                f"{row.first_unjudged:.0%}, {row.second_unjudged:.0%}",
            ]
            for row in rows
        ),
    )
