"""`arex-eval train pairs`."""

import json
from pathlib import Path
from typing import Annotated

import typer


def command(
    english: Annotated[Path, typer.Argument(help="English Wikipedia's pages: a file or a folder.")],
    simple: Annotated[Path, typer.Argument(help="Simple English Wikipedia's pages.")],
    asset_folder: Annotated[
        Path, typer.Option("--asset", metavar="DIR", help="ASSET, whose sentences are kept out.")
    ],
) -> None:
    """Print sentence pairs aligned from the two Wikipedias, for `train simplifier`."""
    from arex_eval.indexing.corpora import pages_in
    from arex_eval.plain.datasets import asset
    from arex_eval.plain.pairs import aligned_pairs

    held_out = [row.source for split in ("valid", "test") for row in asset(asset_folder, split)]
    for pair in aligned_pairs(pages_in(english), pages_in(simple), held_out):
        print(json.dumps(pair._asdict()))
