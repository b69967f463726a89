"""CSV, TSV and whitespace text."""

from itertools import islice
from pathlib import Path

import pandas as pd

from evofuzzy.data.bulk import Body, read_at_once
from evofuzzy.data.cells import is_blank, typed
from evofuzzy.data.dialect import Dialect, find_dialect, records
from evofuzzy.data.keel import DECLARED
from evofuzzy.data.layout import HEAD_ROWS
from evofuzzy.data.table import Reading, Table, mistake, with_plain_ends
from evofuzzy.errors import InputError

_LARGE = 200_000


def read_plain(path: Path, reading: Reading) -> Table | None:
    """A large, regular UTF-8 file straight from disk, where pandas is quickest. Otherwise None."""
    if path.stat().st_size <= _LARGE:
        return None
    try:
        with path.open(encoding="utf-8-sig") as file:
            head = "".join(islice(file, 2 * HEAD_ROWS + (reading.header or 0)))
        if "\0" in head or DECLARED.match(head):
            return None
        dialect = find_dialect(head, reading, str(path))
    except ValueError:  # the whole text may settle it
        return None
    if (dialect.layout.header_line, dialect.layout.first_line) not in ((None, 1), (1, 2)):
        return None  # pandas counts the lines above the rows in its own way
    body = read_at_once(path, dialect, reading)
    return body and _table(body, dialect, reading, str(path))


def parse_delimited(text: str, reading: Reading, source: str) -> Table:
    if "\0" in text:
        raise InputError(f"{source}: not a text table, for it has NUL characters")
    text = with_plain_ends(text)
    dialect = find_dialect(text, reading, source)
    body = None
    if len(text) > _LARGE:
        rows = text.encode().split(b"\n", dialect.layout.first_line - 1)[-1]
        body = read_at_once(rows, dialect, reading)
    return _table(body or _read_by_lines(text, dialect, source), dialect, reading, source)


def _table(body: Body, dialect: Dialect, reading: Reading, source: str) -> Table:
    frame, empty = body
    return Table(
        source,
        typed(frame.rename_axis("line"), dialect.decimal, reading, source),
        notes=dialect.layout.notes,
        has_header=dialect.layout.header_line is not None,
        gaps=tuple(number for number in empty if number < frame.index[-1]),
    )


def _read_by_lines(text: str, dialect: Dialect, source: str) -> Body:
    """It skips empty trailing cells, and names a line that does not fit."""
    delimiter, layout = dialect.delimiter, dialect.layout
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
