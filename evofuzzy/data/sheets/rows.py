"""From a grid of cells to a table, without the lines that are not rows."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evofuzzy.amounts import NUMERAL
from evofuzzy.data.cells import BLANK, typed
from evofuzzy.data.grid import Grid
from evofuzzy.data.sheets.layout import Layout
from evofuzzy.data.sheets.totals import without_totals
from evofuzzy.data.table import Reading, Table, mistake, naming
from evofuzzy.data.times import LIKE_A_TIME
from evofuzzy.errors import InputError


def tabulate(
    grid: Grid, layout: Layout, reading: Reading, source: str, *, expects_comma: bool = False
) -> Table:
    width = len(layout.names)
    empty, asides = _not_rows(grid.cells.select(range(width)), layout)
    is_row = np.ones(len(grid.lines), bool)
    is_row[[*empty, *asides]] = False
    if not is_row.any():
        raise InputError(f"{source}: the file has no rows")
    end = len(is_row) - is_row[::-1].argmax()
    if width == 1:  # then an empty line is a missing cell
        is_row[[place for place in empty if place < end]] = True
    for place, count in sorted(_ragged(grid, width).items()):
        if is_row[place] or (count > width and place not in asides):
            cause = f"{count} values, where the table has {width} columns"
            if place - 1 in empty:
                cause += f": if a table starts here, give --header {grid.lines[place]}"
            raise mistake(source, grid.lines[place], cause)
    cells, lines = grid.cells.slice(0, end), grid.lines[:end]
    if not is_row[:end].all():
        cells, lines = cells.filter(is_row[:end]), lines[is_row[:end]]
    columns = dict(zip(layout.names, cells.columns, strict=False))
    table = typed(columns, lines, reading, source, expects_comma=expects_comma)
    gaps = grid.lines[[place for place in empty if place < end and not is_row[place]]].tolist()
    left_out = grid.lines[asides].tolist()
    captions = range(layout.header_line + 1, layout.first_line) if layout.header_line else ()
    notes = [f"left out {naming(left_out)}: remarks, or the header again"] if asides else []
    return without_totals(
        replace(
            table,
            notes=(*layout.notes, *notes, *table.notes),
            has_header=bool(layout.header_line),
            skipped=tuple(sorted([*captions, *gaps, *left_out])),
            gaps=tuple(gaps),
        )
    )


def _ragged(grid: Grid, width: int) -> dict[int, int]:
    """The rows with too few values, or with one past the last column."""
    counts = {p: n for p, n in grid.ragged.items() if not width <= n <= grid.cells.num_columns}
    for count, cells in enumerate(grid.cells.columns[width:], width + 1):
        filled = pc.indices_nonzero(pc.not_equal(pc.utf8_trim(cells, BLANK), ""))
        counts |= dict.fromkeys(filled.to_pylist(), count)
    return counts


def _not_rows(cells: pa.Table, layout: Layout) -> tuple[list[int], list[int]]:
    """The places of the empty lines; and of the remarks, and the headers of stacked tables."""
    width, n_lines = cells.num_columns, len(cells)
    headers = {(*line, *[""] * width)[:width] for line in layout.above.values()}
    places = pa.array(np.arange(n_lines))
    # Past the first column, such a line has only empty cells or a header's. That leaves few.
    for column in reversed(range(width > 1, width)):
        texts = pa.array(["", None, *(header[column] for header in headers)])
        left = cells[column] if len(places) == n_lines else cells[column].take(places)
        places = pc.filter(places, pc.is_in(pc.utf8_trim(left, BLANK), texts))
        if not len(places):
            return [], []
    empty, repeated, lone = set(), set(), {}
    for *texts, place in zip(
        *cells.take(places).to_pydict().values(), places.to_pylist(), strict=True
    ):
        first, *rest = line = tuple((text or "").strip(BLANK) for text in texts)
        if not any(line):
            empty.add(place)
        elif line in headers:
            repeated.add(place)
        elif not (any(rest) or NUMERAL.match(first) or LIKE_A_TIME.fullmatch(first)):
            lone[place] = first
    return sorted(empty), sorted(repeated | _remarks(lone, empty, repeated, n_lines))


def _remarks(lone: dict[int, str], empty: set[int], headers: set[int], n_lines: int) -> set[int]:
    """A text that is alone on its line may be a row that was cut short. It is a remark only if it
    is marked as one, or heads a stacked table, or is set off below the last row."""
    end_of_rows = n_lines
    while end_of_rows - 1 in empty or end_of_rows - 1 in headers or end_of_rows - 1 in lone:
        end_of_rows -= 1
    footer = min((place for place in empty if place >= end_of_rows), default=n_lines)
    heads = set(headers)
    for place in sorted([*empty, *lone], reverse=True):
        if place + 1 in heads and (place in empty or place - 1 in empty or " " in lone[place]):
            heads.add(place)
    return {
        place
        for place, text in lone.items()
        if text.startswith(("# ", "//", "```")) or place in heads or place > footer
    }
