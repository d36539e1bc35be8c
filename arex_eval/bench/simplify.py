"""`arex-eval bench simplify`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from arex_eval.commands.options import BenchmarksArgument
from assistant.cli.simplify import ModelOption
from assistant.plain.methods import SimplifyMethod


def command(
    benchmarks: BenchmarksArgument,
    method: Annotated[
        list[SimplifyMethod] | None, typer.Option(help="Repeatable. By default, tuned.")
    ] = None,
    language_model: ModelOption = None,
    every: Annotated[int, typer.Option(min=1, metavar="N", help="Use only every Nth sentence.")] = 1,
    check: Annotated[bool, typer.Option(help="Add a row for each method after the check.")] = True,
) -> None:
    """SARI, BLEU and FKGL on ASSET's test set, with and without the check, beside published systems."""
    from arex_eval.plain.datasets import asset, lines, turkcorpus
    from arex_eval.plain.measures import bleu, fkgl, sari
    from arex_eval.tables import print_markdown
    from assistant.plain.simplify import Simplifier

    rows, turk = asset(benchmarks / "asset", "test")[::every], turkcorpus(benchmarks / "turkcorpus")[::every]
    sources = [row.source for row in rows]

    def systems() -> Iterator[tuple[str, list[str]]]:
        yield "copying", sources
        yield "ACCESS", lines(benchmarks / "turkcorpus" / "system_outputs", "ACCESS")[::every]
        for one in method or [SimplifyMethod.tuned]:
            for checked in (False, True) if check else (False,):
                simplifier = Simplifier(one, language_model, checked, keep_replies=True)
                outputs = [simplifier.rewrite(source).text for source in sources]
                yield f"{one}, {'checked' if checked else 'unchecked'}", outputs

    def cells(outputs: list[str]) -> list[str]:
        references = [row.references for row in rows]
        return [
            f"{sari(sources, outputs, references):.2f}",
            f"{bleu(outputs, references):.1f}",
            f"{fkgl(outputs):.1f}",
            f"{sum(map(str.__eq__, sources, outputs)) / len(rows):.0%}",
            f"{sari([row.source for row in turk], outputs, [row.references for row in turk]):.2f}",
        ]

    print(f"{len(rows)} sentences\n")
    print_markdown(
        ["system", "SARI", "BLEU", "FKGL", "unchanged", "SARI on TurkCorpus"],
        ([name, *cells(outputs)] for name, outputs in systems()),
    )
