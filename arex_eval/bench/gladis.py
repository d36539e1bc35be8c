"""`arex-eval bench gladis`."""

from arex_eval.commands.options import DataOption, LargeIndexOption


def command(data: DataOption, index: LargeIndexOption) -> None:
    """The ranker of senses beside AcroBERT, on GLADIS's three test sets and their own dictionaries."""
    from arex_eval.ranking.gladis import ACROBERT, accuracy
    from arex_eval.tables import print_table
    from corpus_tools.index.reader import open_index

    pages = open_index(index)
    found = {name: accuracy(data / "benchmarks" / "gladis", name, pages) for name in ACROBERT}
    rows = ([name, str(count), f"{ours:.1f}", str(ACROBERT[name])] for name, (ours, count) in found.items())
    print_table("GLADIS: accuracy, per cent", ["set", "sentences", "ours", "AcroBERT, published"], rows)
