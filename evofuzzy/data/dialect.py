"""How a text table is written: its delimiter, its decimal mark and its header."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from evofuzzy.data.cells import NUMBER, decimal_mark, is_blank
from evofuzzy.data.layout import HEAD_ROWS, Layout, find_layout
from evofuzzy.data.table import LINE, Reading, mistake

_MARKS = [",", ";", "\t", "|"]
_ALIGNED = re.compile(r"(?<!\S)-?\d[\d.]*  +-?\.?\d[\d.eE+-]*(?!\S).*")
_SPACED_CELL = re.compile(r'"([^"]*)"|(\S+)')


class Dialect(NamedTuple):
    delimiter: str
    decimal: str | None
    layout: Layout
    is_padded: bool
    """Whether the first rows have spaces before their cells."""


def find_dialect(text: str, reading: Reading, source: str) -> Dialect:
    delimiter = reading.delimiter or _delimiter(text)
    filled = (
        (n, cells) for n, cells in records(text, delimiter, source) if not all(map(is_blank, cells))
    )
    head = dict(islice(filled, HEAD_ROWS + (reading.header or 0)))
    layout = find_layout(head, reading, source)
    body = (
        cell
        for number, cells in head.items()
        for name, cell in zip(layout.names, cells, strict=False)
        if number >= layout.first_line and name not in (*reading.nominal, *reading.drop)
    )
    decimal = decimal_mark(islice(body, 20_000), reading, source)
    return Dialect(delimiter, decimal, layout, f"{delimiter} " in text[:100_000])


def _delimiter(text: str) -> str:
    """From rows well below any title. Spaces that pad cells are taken out first."""
    lines = [line for line in text[:100_000].split("\n")[:HEAD_ROWS] if not is_blank(line)]
    sample = "\n".join(line.strip(" ") for line in lines[-21:-1] or lines)
    if 2 * len(_ALIGNED.findall(sample)) > sample.count("\n"):  # then tabs only line up columns too
        sample = sample.replace("\t", " ")
    sample = re.sub(r" *([,;\t|]) *|( ) +", r"\1\2", sample)[:20_000]
    rows = re.sub(r'"[^"]*"', "x", sample).split("\n")[:20]
    if all(" " in row and all(map(NUMBER.fullmatch, row.split(" "))) for row in rows):
        return " "  # any comma is a decimal mark
    marks = [mark for mark in _MARKS if all(mark in row for row in rows)]
    if len(marks) == 1:
        return marks[0]
    import clevercsv  # slow to import

    candidates = _MARKS if marks else [*_MARKS, " "]
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=candidates) if sample else None
    return getattr(dialect, "delimiter", "") or ","


def records(text: str, delimiter: str, source: str) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line, and its stripped cells."""
    lines, number = (match[0] for match in LINE.finditer(text)), 1
    if delimiter == " ":
        for number, line in enumerate(lines, 1):
            yield number, [quoted or bare for quoted, bare in _SPACED_CELL.findall(line)]
        return
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield number, [cell.strip() for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        raise mistake(source, number, f"a quotation mark is out of place ({error})") from None
