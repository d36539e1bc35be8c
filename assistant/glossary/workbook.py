"""The rows of an Excel workbook."""

import re
import zipfile
from io import BytesIO
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from assistant.glossary.columns import Row, find_header
from corpus_tools.errors import UserError
from corpus_tools.files import check_unpacked_size, read_bytes, reading

MAX_CELLS = 5_000_000
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,7})"[^>/]{0,80}>')


def read_sheets(path: Path) -> list[list[Row]]:
    """Each sheet that is not hidden."""
    data = read_bytes(path)
    check_unpacked_size(data, path)
    _check_extent(data, path)
    try:
        with CalamineWorkbook.from_filelike(BytesIO(data)) as workbook:
            return [
                _rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=False, load_hyperlinks=True))
                for sheet in workbook.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            ]
    except CalamineError as error:
        raise UserError(f"cannot read the workbook {path}: {error}") from error


def _check_extent(data: bytes, path: Path) -> None:
    """Calamine lays out every cell up to the farthest, so one stray cell could take gigabytes."""
    with reading(path), zipfile.ZipFile(BytesIO(data)) as archive:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and (cells := _FILLED_CELL.findall(archive.read(name))):
                letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
                width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
                height = max(int(row) for _, row in cells)
                if width * height > MAX_CELLS:
                    corner = f"{letters.decode()}{height}"
                    raise UserError(f"{path} reaches {corner}, past the limit of {MAX_CELLS:,} cells a sheet")


def _rows(sheet: CalamineSheet) -> list[Row]:
    """A link's cell may say "wiki" and hide its address, which then takes its place."""
    rows = [[_as_text(cell) for cell in row] for row in sheet.to_python()]
    if (layout := find_header(rows)) and "url" in layout.columns:
        top, left = sheet.start or (0, 0)
        for link in sheet.hyperlinks:
            row, column = link.range[0][0] - top, link.range[0][1] - left
            if link.target and column == layout.columns["url"] and layout.header < row < len(rows):
                rows[row][column] = link.target
    return rows


def _as_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
