"""A glossary's file as rows: CSV, TSV or a workbook."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from assistant.glossary.columns import HEADER_SEARCH_ROWS, Layout, Row, find_header, guess_layout
from corpus_tools.errors import UserError
from corpus_tools.files import read_text

WORKBOOKS = (".xlsx", ".xlsm")
MAX_ROWS = 200_000
_DELIMITERS = ",;\t|"
_NEW_HEADER = ("term", "expansion", "definition", "url")


@dataclass(frozen=True, slots=True)
class Table:
    """Every row of a file or sheet, with its titles and the columns that we do not use."""

    rows: list[Row]
    layout: Layout
    delimiter: str = ","
    newline: str = "\n"

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline).writerows(self.rows)
        return for_spreadsheet(text.getvalue())

    def with_header(self) -> "Table":
        """Name columns that were only guessed, since a changed table might be guessed another way."""
        if find_header(self.rows):
            return self
        at = self.layout.header + 1
        rows = [*self.rows[:at], list(_NEW_HEADER), *self.rows[at:]]
        return replace(self, rows=rows, layout=replace(self.layout, header=at))


def for_spreadsheet(text: str) -> bytes:
    """UTF-8, with the byte-order mark where Excel would garble the text without it."""
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")


def new_table(path: Path) -> Table:
    layout = Layout(0, {name: column for column, name in enumerate(_NEW_HEADER)})
    return Table([list(_NEW_HEADER)], layout, "\t" if path.suffix.lower() == ".tsv" else ",")


def read_tables(path: Path) -> list[Table]:
    return _read_workbook(path) if path.suffix.lower() in WORKBOOKS else [read_delimited(path)]


def read_delimited(path: Path) -> Table:
    """The delimiter is the one under which the first rows make a glossary."""
    text = read_text(path)
    if not text.strip():
        return new_table(path)
    tops = {delimiter: _top_rows(text, delimiter) for delimiter in _DELIMITERS}
    for find in (find_header, guess_layout):
        for delimiter, top in tops.items():
            if layout := find(top):
                rows = _all_rows(text, delimiter, path)
                _rejoin_last_column(rows, layout, delimiter)
                return Table(rows, layout, delimiter, "\r\n" if "\r\n" in text else "\n")
    raise _no_header(path)


def _split(text: str, delimiter: str, strict: bool) -> Iterator[Row]:
    return csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )


def _top_rows(text: str, delimiter: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):  # reported, with its row, if this proves to be the delimiter
        rows.extend(islice(_split(text, delimiter, strict=False), HEADER_SEARCH_ROWS))
    return rows


def _all_rows(text: str, delimiter: str, path: Path) -> list[Row]:
    rows: list[Row] = []
    try:
        rows.extend(islice(_split(text, delimiter, strict=True), MAX_ROWS + 1))
    except csv.Error as error:
        cause = "a cell is too long" if "limit" in str(error) else "a quotation mark is out of place"
        raise UserError(f"{path}, row {len(rows) + 1}: {cause} ({error})") from error
    if len(rows) > MAX_ROWS:
        raise UserError(f"{path} has more than the limit of {MAX_ROWS:,} rows")
    return rows


def _rejoin_last_column(rows: list[Row], layout: Layout, delimiter: str) -> None:
    """People who type a CSV file leave commas unquoted in the definition that ends the line."""
    width = len(rows[layout.header]) if layout.header >= 0 else 0
    if width - 1 not in (layout.columns.get("expansion"), layout.columns.get("definition")):
        return
    for row in rows[layout.header + 1 :]:
        if any(row[width:]):
            row[width - 1 :] = [f"{delimiter} ".join(filter(None, row[width - 1 :]))]


def _read_workbook(path: Path) -> list[Table]:
    from assistant.glossary.workbook import read_sheets

    sheets = read_sheets(path)
    for find in (find_header, guess_layout):
        if tables := [Table(rows, layout) for rows in sheets if (layout := find(rows))]:
            return tables
    raise _no_header(path)


def _no_header(path: Path) -> UserError:
    return UserError(
        f"{path} has no header row with a 'term' column and an 'expansion' or 'definition' column"
    )
