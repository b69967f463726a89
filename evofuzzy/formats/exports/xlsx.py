"""A model as an Excel workbook with live formulas, to paste rows into."""

import io
from datetime import datetime
from typing import Any

from xlsxwriter import Workbook

from evofuzzy.errors import InputError
from evofuzzy.formats.exports.xlsx_sheet import ROW, TABLES, Column, Sheet
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal

N_ROWS = 1_000
_MOST_FORMULAS = 200_000
"""A wider model gets fewer rows, so that the file opens quickly."""
_MOST_COLUMNS, _LONGEST_FORMULA = 16_384, 8_192
"""Excel's limits."""

_HEADER = {"bold": True, "align": "center", "text_wrap": True, "valign": "bottom", "bottom": 1}
_PASTE = {"bg_color": "#FFFBE6", "border": 1, "border_color": "#E8E2C4", "align": "center"}
_GREY = {"font_color": "#808080"}
_LOOKS: dict[str, tuple[int, dict[str, Any], dict[str, Any]]] = {
    "result": (
        15,
        {"bg_color": "#1F4E79", "font_color": "white"},
        {"bg_color": "#E3EEF8", "align": "center"},
    ),
    "doubt": (44, {"bg_color": "#E3EEF8"}, {"font_color": "#A33B00", "indent": 1}),
    "rule": (
        28,
        {"bg_color": "#F2F2F2", "bold": False, "align": "left", "valign": "top", "left": 1},
        {"align": "center"},
    ),
    "working": (12, _GREY, _GREY),
}
"""The width of each role's columns, and the formats of their header and cells."""
_GUIDE = (
    "Type or paste rows into the yellow columns of the sheet Rows. The grey names are not needed.",
    "To paste columns in another order, paste their names too. Other columns must not overrun "
    "the yellow ones.",
    "An empty cell is filled as in training. The column doubt tells of that, of unseen levels "
    "and of far-out values.",
    "Formulas are ready for {:,} rows. For more, select the whole last row and fill it down. "
    "The working is in the hidden columns after the rules.",
)


def to_xlsx(system: RuleSystem, name: str) -> bytes:
    sheet, file = Sheet(system), io.BytesIO()
    width = max(sheet.n_pasted + len(sheet.columns), len(sheet.tables))
    if width > _MOST_COLUMNS or max(len(c.formula) for c in sheet.columns) > _LONGEST_FORMULA:
        raise InputError(
            f".xlsx cannot hold this model, as Excel allows {_MOST_COLUMNS:,} columns and "
            f"{_LONGEST_FORMULA:,} characters in a formula: export .c or .py"
        )
    n_rows = min(N_ROWS, _MOST_FORMULAS // len(sheet.columns))
    with Workbook(file, {"in_memory": True}) as book:
        # With a fixed date, the same model gives the same bytes.
        book.set_properties({"title": name, "created": datetime(2000, 1, 1)})
        rows, model, tables = map(book.add_worksheet, ("Rows", "Model", TABLES))
        _write_inputs(book, rows, sheet, n_rows)
        for place, column in enumerate(sheet.columns, sheet.n_pasted):
            _write_formulas(book, rows, place, column, n_rows)
        _lay_out(rows, sheet)
        _write_model(book, model, system, n_rows)
        _write_tables(book, tables, sheet)
    return file.getvalue()


def _write_inputs(book: Any, page: Any, sheet: Sheet, n_rows: int) -> None:
    """The columns of the training table, targets last. The first row is an example."""
    system = sheet.system
    for place, name in enumerate([*system.base.position, *system.output.names]):
        is_used = place in system.base.used
        header = _HEADER | {"bg_color": "#FFE699"} | ({} if is_used else _GREY | {"bold": False})
        page.write_string(0, place, name, book.add_format(header))
        variable = system.inputs[place] if place < len(system.inputs) else None
        is_text = isinstance(variable, Nominal)  # so that 007 and =1+1 stay as they are typed
        look = book.add_format(_PASTE | ({"num_format": "@"} if is_text else {}))
        page.set_column(place, place, min(max(len(name) + 2, 10), 24), look)
        if variable and is_used:
            (page.write_string if is_text else page.write_number)(1, place, variable.fill, look)
        if isinstance(variable, Nominal) and is_used:
            levels = "=" + sheet.table(variable.name, variable.levels)
            choice = {"validate": "list", "source": levels, "show_error": False}
            page.data_validation(1, place, n_rows, place, choice)


def _write_formulas(book: Any, page: Any, place: int, column: Column, n_rows: int) -> None:
    width, header, cells = _LOOKS[column.role]
    page.write_string(0, place, column.header, book.add_format(_HEADER | header))
    width = max(width, min(len(column.header) + 2, 28)) if column.role == "result" else width
    folded = {"hidden": True, "level": 1} if column.role == "working" else {}
    page.set_column(place, place, width, None, folded)
    look = book.add_format(cells | {"num_format": column.shown_as})
    for row in range(1, n_rows + 1):
        # With no stored result, every program works the formula out on opening.
        page.write_formula(row, place, column.formula.replace(ROW, str(row + 1)), look, "")


def _lay_out(page: Any, sheet: Sheet) -> None:
    longest = max((len(c.header) for c in sheet.columns if c.role == "rule"), default=0)
    page.set_row(0, 15 * min(2 + longest // 24, 12))
    page.freeze_panes(1, 0)


def _write_model(book: Any, page: Any, system: RuleSystem, n_rows: int) -> None:
    bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True})
    page.set_column(0, 0, 130)
    page.hide_gridlines(2)
    sections = {
        "How to use it": [line.format(n_rows) for line in _GUIDE],
        f"The model of {', '.join(system.output.names)}": str(system).splitlines(),
    }
    row = 0
    for heading, lines in sections.items():
        for offset, line in enumerate([heading, *lines]):
            page.write_string(row + offset, 0, line, wrapped if offset else bold)
        row += len(lines) + 2


def _write_tables(book: Any, page: Any, sheet: Sheet) -> None:
    bold = book.add_format(_HEADER)
    for place, (header, cells) in enumerate(sheet.tables):
        page.write_string(0, place, header, bold)
        for row, cell in enumerate(cells, 1):
            (page.write_string if isinstance(cell, str) else page.write)(row, place, cell)
    for row, formula in enumerate(sheet.places, 1):
        page.write_formula(row, sheet.places_at, formula, None, "")
    page.set_column(0, len(sheet.tables), 16)
