"""CSV, TSV and whitespace text."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import pandas as pd

from evofuzzy.data.cells import is_blank
from evofuzzy.data.grid import Text, holds, split_rows
from evofuzzy.data.sheets.dialect import find_delimiter
from evofuzzy.data.sheets.layout import HEAD_ROWS, find_layout
from evofuzzy.data.sheets.rows import tabulate
from evofuzzy.data.table import Reading, Table, mistake
from evofuzzy.errors import InputError


def parse_delimited(text: Text, reading: Reading, source: str) -> Table:
    n_head = HEAD_ROWS + (reading.header or 0)
    sample = list(islice((line for line in text.lines() if not is_blank(line)), n_head))
    if any("\0" in line for line in sample):
        raise InputError(f"{source}: not a text table, for it has NUL characters")
    delimiter = reading.delimiter or find_delimiter(sample, reading)
    if delimiter == " ":
        text = text.edited(_single_spaced)
    elif text.has(b'"') and (text.has(b' "') or text.has(b' \0"')):
        text = text.edited(lambda whole: _quotes_unpadded(whole, delimiter))
    records = _records(text.lines(), delimiter, source)
    head = dict(islice((each for each in records if not all(map(is_blank, each[1]))), n_head))
    layout = find_layout(head, reading, source, may_name_rows=_may_name_rows(sample, delimiter))
    widths = Counter(len(cells) for number, cells in head.items() if number >= layout.first_line)
    width = max(widths.most_common(1)[0][0], len(layout.names))

    def split(row: str) -> list[str]:
        cells = next(csv.reader([row[: csv.field_size_limit()]], delimiter=delimiter), [])
        return cells[:width] if all(map(is_blank, cells[width:])) else cells

    grid = split_rows(
        text, layout.first_line, width, split, source, delimiter=delimiter, newlines_in_values=True
    )
    if text.has(b'"') and any(holds(cells, b"\r\n") for cells in grid.cells.columns):
        # A cell of several lines puts the count off, and may be a quotation mark left open.
        starts = [n for n, _ in _records(text.lines(), delimiter, source) if n >= layout.first_line]
        grid = grid._replace(lines=pd.Index(starts, name="line"))
    table = tabulate(grid, layout, reading, source, expects_comma=delimiter == ";")
    if not table.gaps:
        return table
    blank = {number for number, line in enumerate(text.lines(), 1) if delimiter not in line}
    return replace(table, gaps=tuple(line for line in table.gaps if line not in blank))


def _may_name_rows(sample: list[str], delimiter: str) -> bool:
    """Whether lines start with text or count up. Before a comma, a count may be half a decimal."""
    counts = [int(found[0]) for line in sample[-10:] if (found := re.match(r" *-?\d{1,18}", line))]
    return not counts or (delimiter != "," and counts == sorted(counts))


def _quotes_unpadded(text: str, delimiter: str) -> str:
    """The parsers see a quotation mark only at the very edge of a cell."""
    for edge in delimiter, "\n":
        text = re.sub(f'{re.escape(edge)} +"', lambda found: found[0][0] + '"', text)
        text = re.sub(f'" +{re.escape(edge)}', lambda found: '"' + found[0][-1], text)
    return text.lstrip(" ")


def _single_spaced(text: str) -> str:
    text = text.replace("\t", " ")
    while "  " in text:  # many times quicker than a regular expression
        text = text.replace("  ", " ")
    return text.replace("\n ", "\n").replace(" \n", "\n").strip(" ")


def _records(lines: Iterable[str], delimiter: str, source: str) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line, and its stripped cells."""
    reader, number = csv.reader(lines, delimiter=delimiter, strict=True), 1
    try:
        for cells in reader:
            yield number, [cell.strip() for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        raise mistake(source, number, f"a quotation mark is out of place ({error})") from None
