"""`arex-eval bench faithfulness`."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import typer


def command(
    split: Annotated[Literal["test", "dev"], typer.Option(help="The check was tuned on dev.")] = "test",
    asset_folder: Annotated[
        Path | None, typer.Option("--asset", metavar="DIR", help="Also check people's rewrites from ASSET.")
    ] = None,
) -> None:
    """How many model-written planted errors the check catches, and how many good rewrites it drops."""
    from arex_eval.plain.datasets import asset
    from arex_eval.request_sets import own_set
    from assistant.plain.faithfulness import fault_in

    rows = own_set(f"planted-{split}")
    planted, caught = Counter[str](), Counter[str]()
    for row in rows:
        for kind, rewrite in row["errors"].items():
            planted[kind] += 1
            if fault_in(rewrite, row["source"]):
                caught[kind] += 1
            else:
                print(f"Missed ({kind}): {rewrite}")
    print(", ".join(f"{kind} {caught[kind]}/{count}" for kind, count in planted.most_common()))
    print(f"Caught {caught.total()} of {planted.total()} errors ({caught.total() / planted.total():.1%})")
    good = {"model-written good rewrites": [(row["good"], row["source"]) for row in rows]}
    if asset_folder:
        good["of ASSET's first references"] = [
            (r.references[0], r.source) for r in asset(asset_folder, "test")
        ]
    for name, pairs in good.items():
        dropped = sum(fault_in(*pair) is not None for pair in pairs)
        print(f"Dropped {dropped} of {len(pairs)} {name} ({dropped / len(pairs):.1%})")
