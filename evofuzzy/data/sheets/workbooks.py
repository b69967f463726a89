"""Excel's and OpenDocument's workbooks."""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from evofuzzy.data.cells import decimal_mark, is_blank
from evofuzzy.data.grid import Grid, grid_of
from evofuzzy.data.sheets.layout import HEAD_ROWS, find_layout
from evofuzzy.data.sheets.rows import tabulate
from evofuzzy.data.table import Reading, Table, require_small
from evofuzzy.errors import InputError
from evofuzzy.levels import level_name

Span = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last cell of a merged range, each as a row and a column."""

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read_workbook(path: Path, reading: Reading) -> Table:
    source = str(path)
    try:
        rows, notes = _rows(path, reading)
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError) as error:
        raise InputError(
            f"{source}: not a readable workbook ({type(error).__name__}); if it is text, "
            "rename it to .csv"
        ) from None
    texts = [[_text(cell, ".") for cell in row] for row in rows]
    filled = ((n, row) for n, row in enumerate(texts, 1) if not all(map(is_blank, row)))
    layout = find_layout(dict(islice(filled, HEAD_ROWS + (reading.header or 0))), reading, source)
    width, start = len(rows[0]), layout.first_line - 1
    unnamed = [f"unnamed{place}" for place in range(len(layout.names), width)]
    layout = layout._replace(names=layout.names + unnamed, notes=notes + layout.notes)
    reading = reading.for_columns(layout.names)
    # Only numbers that were typed as text have a decimal mark. The others are written to match.
    typed_in = [
        cell
        for row in rows[start:]
        for name, cell in zip(layout.names, row, strict=True)
        if isinstance(cell, str) and name not in (*reading.nominal, *reading.drop)
    ]
    mark = decimal_mark([pa.chunked_array([typed_in], pa.string())], reading, source)
    if mark == ",":
        texts = [[_text(cell, ",") for cell in row] for row in rows]
    lines = pd.RangeIndex(start + 1, len(rows) + 1, name="line")
    grid = Grid(grid_of(texts[start:], width), lines, {})
    table = tabulate(grid, layout, replace(reading, decimal=mark or "."), source)
    return replace(table, spelling=replace(table.spelling, decimal=mark))


def _text(cell: object, mark: str) -> str:
    text = level_name(cell).strip()
    return text.replace(".", mark) if isinstance(cell, float) else text


def _rows(path: Path, reading: Reading) -> tuple[list[list[Any]], tuple[str, ...]]:
    """The sheet's cells, with merged ones filled in; and a note, if there were other sheets."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            require_small(sum(entry.file_size for entry in archive.infolist()), str(path))
    is_ods = path.suffix.lower() == ".ods"
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheets = {
            each.name: book.get_sheet_by_name(each.name, load_merged_cells=not is_ods)
            for each in book.sheets_metadata
            if each.visible == SheetVisibleEnum.Visible or each.name == reading.sheet
        }
    if not (names := [name for name, sheet in sheets.items() if sheet.height]):
        raise InputError(f"{path}: the file is empty")
    tables = [name for name in names if sheets[name].width > 1] or names  # the rest are prose
    if reading.sheet not in names and (reading.sheet is not None or len(tables) > 1):
        raise InputError(f"{path}: choose a sheet with --sheet: {', '.join(names)}")
    sheet = sheets[reading.sheet or tables[0]]
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    spans = _merged_in_ods(path, sheet.name) if is_ods else sheet.merged_cell_ranges or ()
    for (top, left), (bottom, right) in spans:
        for row, column in product(rows[top : bottom + 1], range(len(rows[0]))[left : right + 1]):
            if column == left or isinstance(rows[top][left], int | float):  # else it is a title
                row[column] = rows[top][left]
    return rows, (f"read the sheet {sheet.name!r}",) * (len(names) > 1)


def _merged_in_ods(path: Path, sheet: str) -> Iterator[Span]:
    """calamine tells the merged ranges of Excel's formats only."""
    with zipfile.ZipFile(path) as archive:
        tables = ElementTree.fromstring(archive.read("content.xml")).iter(f"{_ODS}table")

    def count(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_ODS}number-{what}", 1))

    top = 0
    for row in next(t for t in tables if t.get(f"{_ODS}name") == sheet).iter(f"{_ODS}table-row"):
        left = 0
        for cell in row:
            height, width = count(cell, "rows-spanned"), count(cell, "columns-spanned")
            if height * width > 1:
                yield (top, left), (top + height - 1, left + width - 1)
            left += count(cell, "columns-repeated")
        top += count(row, "rows-repeated")
