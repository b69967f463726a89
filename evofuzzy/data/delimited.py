"""CSV, TSV and whitespace text."""

import pandas as pd

from evofuzzy.data.bulk import Body, read_at_once
from evofuzzy.data.cells import is_blank, typed
from evofuzzy.data.dialect import Dialect, find_dialect, records
from evofuzzy.data.table import Reading, Table, mistake
from evofuzzy.errors import InputError

_LARGE = 200_000


def parse_delimited(text: str, reading: Reading, source: str) -> Table:
    text = _with_plain_ends(text, source)
    dialect = find_dialect(text, reading, source)
    rows = read_at_once(text.encode(), dialect, reading) if len(text) > _LARGE else None
    frame, empty = rows or _read_by_lines(text, dialect, source)
    return Table(
        source,
        typed(frame.rename_axis("line"), dialect.decimal, reading, source),
        notes=dialect.layout.notes,
        has_header=dialect.layout.header_line is not None,
        gaps=tuple(number for number in empty if number < frame.index[-1]),
    )


def _with_plain_ends(text: str, source: str) -> str:
    if "\0" in text:
        raise InputError(f"{source}: not a text table, for it has NUL characters")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _read_by_lines(text: str, dialect: Dialect, source: str) -> Body:
    """It skips empty trailing cells, and names a line that does not fit."""
    delimiter, _, layout = dialect
    width, rows, empty = len(layout.names), {}, []
    for number, cells in records(text, delimiter, source):
        if number < layout.first_line:
            continue
        is_lone_missing_cell = width == 1 and cells == [""] and delimiter != " "
        if is_lone_missing_cell or not all(map(is_blank, cells)):
            if len(cells) < width or not all(map(is_blank, cells[width:])):
                raise mistake(
                    source, number, f"{len(cells)} values, where the table has {width} columns"
                )
            rows[number] = cells[:width]
        elif len(cells) > 1:
            empty.append(number)
    return Body(pd.DataFrame(list(rows.values()), list(rows), layout.names, object), empty)
