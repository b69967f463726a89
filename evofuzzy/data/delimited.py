"""CSV, TSV and whitespace text."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import clevercsv
import pandas as pd

from evofuzzy.data.cells import MISSING, decimal_mark, is_blank, typed
from evofuzzy.data.layout import HEAD_ROWS, Layout, find_layout
from evofuzzy.data.table import Reading, Table, mistake
from evofuzzy.errors import InputError

_LARGE = 200_000
_MARKS = [",", ";", "\t", "|"]
_SPACED_CELL = re.compile(r'"([^"]*)"|(\S+)')
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class _Dialect(NamedTuple):
    delimiter: str
    decimal: str | None
    layout: Layout


class _Rows(NamedTuple):
    frame: pd.DataFrame
    empty: list[int]
    """The lines that have nothing but delimiters."""


def parse_delimited(text: str, reading: Reading, source: str) -> Table:
    text = _with_plain_ends(text, source)
    dialect = _dialect(text, reading, source)
    rows = _read_at_once(text.encode(), dialect, reading) if len(text) > _LARGE else None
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


def _dialect(text: str, reading: Reading, source: str) -> _Dialect:
    delimiter = reading.delimiter or _delimiter(text)
    filled = (
        (n, cells)
        for n, cells in _records(text, delimiter, source)
        if not all(map(is_blank, cells))
    )
    head = dict(islice(filled, HEAD_ROWS + (reading.header or 0)))
    layout = find_layout(head, reading, source)
    body = (
        cell
        for number, cells in head.items()
        for name, cell in zip(layout.names, cells, strict=False)
        if number >= layout.first_line and name not in (*reading.nominal, *reading.drop)
    )
    return _Dialect(delimiter, decimal_mark(islice(body, 20_000), reading, source), layout)


def _delimiter(text: str) -> str:
    """From rows well below any title. Spaces that pad cells are taken out first."""
    lines = [line for line in text[:100_000].split("\n")[:HEAD_ROWS] if not is_blank(line)]
    sample = "\n".join(line.strip(" ") for line in lines[-21:-1] or lines)
    if re.search(r"[\d.]  +[\d.-]", sample):  # columns lined up with spaces, and tabs too
        sample = sample.replace("\t", " ")
    sample = re.sub(r" *([,;\t|]) *|( ) +", r"\1\2", sample)[:20_000]
    is_marked = any(all(mark in line for line in sample.split("\n")[:20]) for mark in _MARKS)
    candidates = _MARKS if is_marked else [*_MARKS, " "]
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=candidates) if sample else None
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


def _read_at_once(content: bytes, dialect: _Dialect, reading: Reading) -> _Rows | None:
    """At pandas' speed, if every line is a whole row or empty. Otherwise None."""
    delimiter, decimal, (names, _, first_line, _) = dialect
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                io.BytesIO(content),
                sep=r"\s+" if delimiter == " " else delimiter,
                decimal=decimal or ".",
                header=None,
                skiprows=first_line - 1,
                dtype={i: str for i, name in enumerate(names) if name in reading.nominal} or None,
                na_values=MISSING,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
            )
    except ValueError:
        return None
    last_line = first_line - 1 + len(frame)
    spans_lines = b'"' in content and content.count(b"\n", 0, -1) >= last_line
    if spans_lines or frame.shape[1] != len(names):
        return None
    frame.columns, frame.index = names, pd.RangeIndex(first_line, last_line + 1)
    if frame.iloc[:, -1].notna().all():
        return _Rows(frame, [])
    return _without_padding(frame, content.split(b"\n", first_line - 1)[-1], delimiter)


def _without_padding(frame: pd.DataFrame, body: bytes, delimiter: str) -> _Rows | None:
    """pandas pads a short line in silence. Drop the empty ones; None if another is short."""
    width, mark = frame.shape[1], delimiter.encode()
    is_empty = frame.isna().all(axis=1)
    lines = body.split(b"\n") if is_empty.any() else []
    empty = {number: lines[number - frame.index[0]] for number in frame.index[is_empty]}
    if width == 1 or any(line.strip(b" " + mark) for line in empty.values()):
        return None
    rows = frame[~is_empty] if empty else frame
    if delimiter == " ":
        return _Rows(rows, []) if rows.iloc[:, -1].notna().all() else None
    marks = body.count(mark) - sum(line.count(mark) for line in empty.values())
    gaps = [number for number, line in empty.items() if mark in line]
    return _Rows(rows, gaps) if marks == len(rows) * (width - 1) else None


def _read_by_lines(text: str, dialect: _Dialect, source: str) -> _Rows:
    """It skips empty trailing cells, and names a line that does not fit."""
    delimiter, _, layout = dialect
    width, rows, empty = len(layout.names), {}, []
    for number, cells in _records(text, delimiter, source):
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
    return _Rows(pd.DataFrame(list(rows.values()), list(rows), layout.names, object), empty)
