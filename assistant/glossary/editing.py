"""Changes to a glossary's file, which keep its titles, its other columns and its delimiter."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from assistant.glossary.columns import Row, as_cell, make_entry, read_entries
from assistant.glossary.entries import Entry
from assistant.glossary.loading import glossary_path
from assistant.glossary.tables import MAX_ROWS, WORKBOOKS, Table, new_table, read_delimited
from corpus_tools.errors import UserError
from corpus_tools.files import check_size
from corpus_tools.saving import changing, replace_file
from corpus_tools.terms import term_key

MAX_FIELD_LENGTH = 10_000


def add_entry(path: Path | None, entry: Entry) -> bool:
    """Save one entry, and say whether that changed the glossary. None is the usual glossary."""
    return bool(add_entries(path, [entry]))


def add_entries(path: Path | None, entries: Iterable[Entry]) -> list[Entry]:
    """Add new senses, and new details to senses already there. Returns the entries that changed the file."""
    wanted = [_checked(entry) for entry in entries]
    changed = []
    with _editing(path) as table:
        held = {
            (term_key(entry.term), entry.sense): (table.rows[number], entry)
            for number, entry in read_entries(table.rows, table.layout)
        }
        for entry in wanted:
            key = (term_key(entry.term), entry.sense)
            if key in held:
                row, old = held[key]
                entry = old.updated(entry)
                if entry == old:
                    continue
            else:
                row = []
                table.rows.append(row)
            _fill(table, row, entry)
            held[key] = (row, entry)
            changed.append(entry)
    return changed


def remove_entries(path: Path | None, term: str, expansion: str | None = None) -> list[Entry]:
    """Remove one sense of a term, or all of them. Returns what was removed."""
    key, sense = term_key(term), expansion and Entry("", expansion).sense
    with _editing(path) as table:
        senses = {at: e for at, e in read_entries(table.rows, table.layout) if term_key(e.term) == key}
        removed = {at: entry for at, entry in senses.items() if sense in (None, entry.sense)}
        if not removed:
            has = "; ".join(entry.expansion for entry in senses.values())
            raise UserError(f"{term} means only: {has}" if has else f"{term} is not in {glossary_path(path)}")
        for at in senses.keys() - removed.keys():
            _name_row(table, at, senses[at].term)
        table.rows[:] = [row for at, row in enumerate(table.rows) if at not in removed]
    return list(removed.values())


@contextmanager
def _editing(path: Path | None) -> Iterator[Table]:
    path = glossary_path(path)
    if path.suffix.lower() in WORKBOOKS:
        raise UserError(
            f"{path} is a workbook, and saving it could lose its formatting and formulas: "
            "change it in your spreadsheet program, or copy it to a CSV glossary with `glossary import`"
        )
    with changing(path):
        table = read_delimited(path).with_header() if path.exists() else new_table(path)
        before = table.to_bytes()
        yield table
        if (after := table.to_bytes()) != before:
            check_size(len(after), f"the changed {path}")
            if len(table.rows) > MAX_ROWS:
                raise UserError(f"{path} would have more than the limit of {MAX_ROWS:,} rows")
            replace_file(path, after)


def _checked(entry: Entry) -> Entry:
    """The entry as it will be read back."""
    fields = [" ".join(text.replace("\0", "").split()) for text in asdict(entry).values()]
    if max(map(len, fields)) > MAX_FIELD_LENGTH:
        raise UserError(f"an entry's fields may hold {MAX_FIELD_LENGTH:,} characters each")
    made = make_entry(*fields)
    if made is None or not term_key(made.term):
        raise UserError(f"an entry needs a term and its meaning, not {entry.term!r} and {entry.expansion!r}")
    if entry.url and not made.url:
        raise UserError(f"a link must start with https:// or http://, unlike {entry.url!r}")
    return made


def _name_row(table: Table, at: int, term: str) -> None:
    """Give its term to a row that leaned on the one above."""
    row, column = table.rows[at], table.layout.columns["term"]
    row += [""] * (len(table.rows[table.layout.header]) - len(row))
    row[column] = row[column].strip() or as_cell(term)


def _fill(table: Table, row: Row, entry: Entry) -> None:
    """Write an entry into a row. The table gains any column that the entry needs."""
    columns, fields = table.layout.columns, asdict(entry)
    if "expansion" not in columns:
        with_one_column = make_entry(entry.term, "", entry.definition or entry.expansion, entry.url)
        if with_one_column == entry:
            fields |= {"expansion": "", "definition": entry.definition or entry.expansion}
        else:  # beside that column, a definition alone is no longer a sense of the term above
            for at, held in list(read_entries(table.rows, table.layout)):
                _name_row(table, at, held.term)
    header = table.rows[table.layout.header]
    for field, text in fields.items():
        if text and field not in columns:
            columns[field] = max(map(len, table.rows))
            header += [""] * (columns[field] - len(header)) + [field]
    row += [""] * (len(header) - len(row))
    for field, text in fields.items():
        if text:
            row[columns[field]] = as_cell(text)
