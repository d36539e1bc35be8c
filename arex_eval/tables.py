"""Tables on standard output."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from assistant.printing import printable, write_out


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """For reading in a terminal. A cell may have several lines."""
    table = Table(title=Text(printable(title)), padding=(0, 0, 0, 1), box=None, title_justify="left")
    for column in columns:
        table.add_column(column, overflow="fold")  # the default would cut a figure short
    for row in rows:
        table.add_row(*(Text("\n".join(map(printable, cell.split("\n")))) for cell in row))
    with (console := Console()).capture() as drawn:
        console.print(table)
    write_out(drawn.get().removesuffix("\n"))


def print_markdown(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """For pasting into the docs. Each row is printed as it comes, since one can take minutes."""
    write_out(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for row in rows:
        write_out(f"| {' | '.join(row)} |")
