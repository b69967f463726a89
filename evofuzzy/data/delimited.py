"""CSV, TSV and whitespace text."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from itertools import islice

import clevercsv
import numpy as np
import pandas as pd

from evofuzzy.data.cells import (
    HEAD_ROWS,
    MISSING,
    Layout,
    decimal_mark,
    find_layout,
    is_blank,
    typed,
)
from evofuzzy.data.table import Reading, Table, mistake
from evofuzzy.errors import InputError

_DELIMITERS = [",", ";", "\t", "|", " "]
_SPACED_CELL = re.compile(r'"([^"]*)"|(\S+)')
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def parse_delimited(text: str, reading: Reading, source: str) -> Table:
    if "\0" in text:
        raise InputError(f"{source}: not a text table")
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    delimiter = reading.delimiter or _delimiter(text)
    filled = (
        (n, cells)
        for n, cells in _records(text, delimiter, source)
        if not all(map(is_blank, cells))
    )
    head = dict(islice(filled, HEAD_ROWS + (reading.header or 0)))
    layout = find_layout(head, reading, source)
    body = [
        cell
        for n, cells in head.items()
        if n >= layout.first_line
        for name, cell in zip(layout.names, cells, strict=False)
        if name not in (*reading.nominal, *reading.drop)
    ]
    decimal = decimal_mark(body[:20_000], reading, source)
    frame = _read_at_once(text, delimiter, decimal, layout, reading)
    if frame is None:
        frame = _read_by_lines(text, delimiter, layout, source)
    frame = typed(frame.rename_axis("line"), decimal, reading, source)
    return Table(source, frame, notes=layout.notes, has_header=layout.header_line is not None)


def _delimiter(text: str) -> str:
    """From rows well below any title. Spaces that pad cells are taken out first."""
    lines = [line for line in text[:100_000].split("\n")[:HEAD_ROWS] if not is_blank(line)]
    sample = "\n".join(line.strip(" ") for line in lines[-21:-1] or lines)
    if re.search(r"[\d.]  +[\d.-]", sample):  # columns lined up with spaces, and tabs too
        sample = sample.replace("\t", " ")
    sample = re.sub(r" *([,;\t|]) *|( ) +", r"\1\2", sample)[:20_000]
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=_DELIMITERS) if sample else None
    return getattr(dialect, "delimiter", "") or ","


def _records(text: str, delimiter: str, source: str) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line, and its stripped cells."""
    lines, number = (match[0] for match in _LINE.finditer(text)), 1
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


def _read_at_once(
    text: str, delimiter: str, decimal: str | None, layout: Layout, reading: Reading
) -> pd.DataFrame | None:
    """At pandas' speed, for a table in which every line is one whole row. Otherwise None."""
    start = sum(len(line[0]) for line in islice(_LINE.finditer(text), layout.first_line - 1))
    content, width = text.encode(), len(layout.names)
    stream = io.BytesIO(content)
    stream.seek(len(text[:start].encode()))
    cells = np.frombuffer(content, np.uint8)[stream.tell() :]
    n_lines = np.count_nonzero(cells == ord("\n")) + (not text.endswith("\n"))
    if delimiter != " " and np.count_nonzero(cells == min(ord(delimiter), 255)) != n_lines * (
        width - 1
    ):
        return None
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                stream,
                sep=r"\s+" if delimiter == " " else delimiter,
                decimal=decimal or ".",
                header=None,
                dtype={
                    place: str for place, name in enumerate(layout.names) if name in reading.nominal
                },
                na_values=MISSING,
                keep_default_na=False,
                skipinitialspace=True,
            )
    except ValueError:
        return None
    is_open = frame.iloc[:, -1].isna()
    if (
        frame.shape != (n_lines, width)
        or (frame[is_open].isna().all(axis=1) | (delimiter == " ")).any()
    ):
        return None
    return frame.set_axis(layout.names, axis=1).set_axis(
        pd.RangeIndex(layout.first_line, layout.first_line + n_lines)
    )


def _read_by_lines(text: str, delimiter: str, layout: Layout, source: str) -> pd.DataFrame:
    """It skips empty rows and empty trailing cells, and names a line that does not fit."""
    width, rows = len(layout.names), {}
    for number, cells in _records(text, delimiter, source):
        if number >= layout.first_line and not all(map(is_blank, cells)):
            if len(cells) < width or not all(map(is_blank, cells[width:])):
                raise mistake(
                    source, number, f"{len(cells)} values, where the table has {width} columns"
                )
            rows[number] = cells[:width]
    return pd.DataFrame(list(rows.values()), list(rows), layout.names, object)
