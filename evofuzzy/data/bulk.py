"""A large text table at pandas' speed, wherever that gives what reading by lines would."""

import io
import re
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from evofuzzy.data.cells import MISSING, is_blank
from evofuzzy.data.dialect import Dialect
from evofuzzy.data.table import Reading

_MISREAD = re.compile(r'[\r\n]|\0 +"')
"""A cell of several lines puts line numbers off, and a late padded cell keeps its quotes."""


class Body(NamedTuple):
    frame: pd.DataFrame
    """Indexed by line number."""
    empty: list[int]
    """The lines that have nothing but delimiters."""


def read_at_once(file: Path | bytes, dialect: Dialect, reading: Reading) -> Body | None:
    """From a file, or from the bytes of its rows alone.

    None unless it is UTF-8, and every line is a whole row or empty.
    """
    names, _, first_line, _ = dialect.layout
    nominal = {place: str for place, name in enumerate(names) if name in reading.nominal}
    try:
        frame = _parse(file, dialect, dtype=nominal or None)
    except ValueError:
        return None
    if frame.shape[1] != len(names):
        return None
    if doubtful := _doubtful(frame, dialect):
        frame[doubtful] = _parse(file, dialect, dtype=str, usecols=doubtful)
    for place in frame.select_dtypes("integer"):
        frame[place] = frame[place].astype(float)
    frame.columns, frame.index = names, pd.RangeIndex(first_line, first_line + len(frame))
    texts = [cells.dropna().unique() for _, cells in frame.items() if cells.dtype.kind == "O"]
    if any(_MISREAD.search("\0".join(["", *cells])) for cells in texts):
        return None
    last = frame.iloc[:, -1]
    if last.dtype.kind == "O" and any(map(is_blank, last.dropna().unique())):
        return None
    if last.notna().all():
        return Body(frame, [])
    if dialect.delimiter == dialect.decimal:  # then delimiters cannot be counted
        return None
    if isinstance(file, Path):
        return _without_padding(
            frame, file.read_bytes().splitlines()[first_line - 1 :], dialect.delimiter
        )
    return _without_padding(frame, file.splitlines(), dialect.delimiter)


def _parse(file: Path | bytes, dialect: Dialect, **options: Any) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        return pd.read_csv(
            file if isinstance(file, Path) else io.BytesIO(file),
            sep=r"\s+" if dialect.delimiter == " " else dialect.delimiter,
            decimal=dialect.decimal or ".",
            header=None,
            skiprows=dialect.layout.first_line - 1 if isinstance(file, Path) else 0,
            na_values=MISSING,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=dialect.is_padded,  # it makes parsing a third slower
            **options,
        )


def _doubtful(frame: pd.DataFrame, dialect: Dialect) -> list[int]:
    """Columns to read again as text.

    pandas types each chunk of rows apart, so 01 may be 1 in half of a column. And where the first
    rows have no decimal mark, a later 2,5 changes what 1.250 means.
    """
    texts = [place for place, cells in frame.items() if cells.dtype.kind == "O"]
    mixed = [place for place in texts if pd.api.types.infer_dtype(frame[place]) != "string"]
    is_unsettled = texts and dialect.decimal is None
    return sorted([*mixed, *(frame.select_dtypes(float) if is_unsettled else ())])


def _without_padding(frame: pd.DataFrame, lines: list[bytes], delimiter: str) -> Body | None:
    """pandas pads a short line in silence. Drop the empty ones; None if another is short."""
    width, mark = frame.shape[1], delimiter.encode()
    is_empty = frame.isna().all(axis=1)
    empty = {number: lines[number - frame.index[0]] for number in frame.index[is_empty]}
    if width == 1 or any(line.strip(b" " + mark) for line in empty.values()):
        return None
    rows = frame[~is_empty] if empty else frame
    if delimiter == " ":
        return Body(rows, []) if rows.iloc[:, -1].notna().all() else None
    body = b"".join(lines)
    texts = (cells.dropna() for _, cells in rows.items() if cells.dtype.kind == "O")
    quoted = sum("".join(cells.tolist()).count(delimiter) for cells in texts) if b'"' in body else 0
    marks = body.count(mark) - quoted - sum(line.count(mark) for line in empty.values())
    gaps = [number for number, line in empty.items() if mark in line]
    return Body(rows, gaps) if marks == len(rows) * (width - 1) else None
