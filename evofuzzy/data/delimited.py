"""CSV, TSV and whitespace text."""

import csv
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import clevercsv
import pandas as pd

from evofuzzy.data.cells import MISSING, decimal_mark, is_blank, typed
from evofuzzy.data.layout import HEAD_ROWS, Layout, find_layout
from evofuzzy.data.table import Reading, Table, decode, mistake
from evofuzzy.errors import InputError

_MARKS = [",", ";", "\t", "|"]
_SPACED_CELL = re.compile(r'"([^"]*)"|(\S+)')
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class _Dialect(NamedTuple):
    delimiter: str
    decimal: str | None
    layout: Layout


def read_delimited(path: Path, head: str, reading: Reading) -> Table:
    """`head` is the text of the file's first lines."""
    source = str(path)
    dialect = _dialect(_with_plain_ends(head, source), reading, source)
    if (frame := _read_at_once(path, dialect, reading)) is None:
        return parse_delimited(decode(path.read_bytes(), source), reading, source)
    return _table(frame, dialect, reading, source)


def parse_delimited(text: str, reading: Reading, source: str) -> Table:
    text = _with_plain_ends(text, source)
    dialect = _dialect(text, reading, source)
    frame, gaps = _read_by_lines(text, dialect, source)
    return _table(frame, dialect, reading, source, gaps)


def _table(
    frame: pd.DataFrame,
    dialect: _Dialect,
    reading: Reading,
    source: str,
    gaps: tuple[int, ...] = (),
) -> Table:
    frame = typed(frame.rename_axis("line"), dialect.decimal, reading, source)
    has_header = dialect.layout.header_line is not None
    return Table(source, frame, notes=dialect.layout.notes, has_header=has_header, gaps=gaps)


def _with_plain_ends(text: str, source: str) -> str:
    if "\0" in text:
        raise InputError(f"{source}: not a text table, for it has NUL characters")
    return text.replace("\r\n", "\n").replace("\r", "\n")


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


def _read_at_once(path: Path, dialect: _Dialect, reading: Reading) -> pd.DataFrame | None:
    """At pandas' speed, for a UTF-8 file in which every line is one whole row. Otherwise None."""
    delimiter, decimal, (names, _, first_line, _) = dialect
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                path,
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
    if frame.shape[1] != len(names):
        return None
    if (is_open := frame.iloc[:, -1].isna()).any():  # pandas pads a short line in silence
        cells = path.read_bytes().split(b"\n", first_line - 1)[-1].count(delimiter.encode())
        is_whole = delimiter != " " and cells == len(frame) * (len(names) - 1)
        if not is_whole or frame[is_open].isna().all(axis=1).any():
            return None
    return frame.set_axis(names, axis=1).set_axis(
        pd.RangeIndex(first_line, first_line + len(frame))
    )


def _read_by_lines(
    text: str, dialect: _Dialect, source: str
) -> tuple[pd.DataFrame, tuple[int, ...]]:
    """The rows and the `Table.gaps`. It skips empty trailing cells, and names a misfit line."""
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
    last = max(rows)
    frame = pd.DataFrame(list(rows.values()), list(rows), layout.names, object)
    return frame, tuple(number for number in empty if number < last)
