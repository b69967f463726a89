"""The plain rules that turn cells into numbers, levels and missing values."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evofuzzy.data.numerals import (
    LIMIT,
    NUMERAL,
    Mark,
    decimal_mark,
    plain_numbers,
    written_numbers,
)
from evofuzzy.data.table import Reading, Table
from evofuzzy.levels import Spelling, level_name

MISSING = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "NULL", "null", "<null>")
BLANK = " \t\r\n\xa0,;"
"""A spreadsheet that was saved twice leaves cells of nothing but separators."""


def is_blank(cell: str) -> bool:
    return not cell.strip(BLANK)


def typed(
    columns: Mapping[str, pa.ChunkedArray],
    index: pd.Index,
    reading: Reading,
    source: str,
    *,
    expects_comma: bool = False,
) -> Table:
    """Numbers become floats, and other text categories.

    A column of numbers with some text in it stays mixed, for whoever uses it to refuse.
    """
    telling = [c for name, c in columns.items() if name not in (*reading.nominal, *reading.drop)]
    mark = decimal_mark(telling, reading, source, expects_comma=expects_comma)
    frame, notes = {}, []
    for name, cells in columns.items():
        if name in reading.nominal:
            frame[name] = levels(*distinct(cells, [*MISSING, *reading.missing]))
            continue
        frame[name], unit = _numbers_or_levels(cells, mark or ".", reading.missing)
        notes += [f"read column {name!r} as numbers in {unit}"] * bool(unit)
    return Table(
        source,
        pd.DataFrame(frame, index, copy=False),
        notes=tuple(notes),
        spelling=Spelling(tuple(reading.missing), mark),
    )


def table_of(frame: pd.DataFrame, reading: Reading, source: str) -> Table:
    """From columns that have types already. Only text is read further."""
    texts = {
        name: _as_text(cells)
        for name, cells in frame.items()
        if cells.dtype.kind == "O" and cells.dtype != "category"
    }
    table = typed(texts, frame.index, reading, source)
    columns = {
        name: table.frame[name] if name in texts else adjusted(cells, reading)
        for name, cells in frame.items()
    }
    return replace(table, frame=pd.DataFrame(columns, copy=False))


def adjusted(cells: pd.Series, reading: Reading) -> pd.Series:
    """Apply a user's options to a column that has a type."""
    if cells.dtype.kind in "fiu" and reading.missing:
        cells = cells.mask(cells.isin(_numbers_among(reading.missing)))
    if cells.name not in reading.nominal and cells.dtype.kind not in "bO":
        return cells
    codes, values = pd.factorize(cells.mask(cells.isin([*MISSING, *reading.missing])))
    return pd.Series(levels(codes, values), cells.index, name=cells.name)


def distinct(cells: pa.ChunkedArray, missing: Sequence[str]) -> tuple[NDArray[np.intp], pd.Index]:
    """Each cell's place among the different texts, without their padding; or -1 if missing."""
    encoded = cells.dictionary_encode().combine_chunks()
    places, texts = pd.factorize(tidied(encoded.dictionary, missing).to_pandas())
    return np.append(places, -1)[encoded.indices.fill_null(-1).to_numpy()], texts


def tidied(cells: pa.ChunkedArray, missing: Sequence[str]) -> pa.ChunkedArray:
    cells = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(cells, pa.array(missing)), pa.scalar(None, pa.string()), cells)


def levels(codes: NDArray[np.intp], values: pd.Index) -> pd.Categorical:
    names = pd.Series(values if values.dtype == "string" else map(level_name, values), dtype="str")
    # A million times or ids are spared a closer look: long ASCII text is its own name.
    unusual = names[names.str.contains(r"^.{0,5}$|[^ -~]")]
    names[unusual.index] = [level_name(name) for name in unusual]
    named = pd.Categorical(names.mask(names.str.strip(BLANK) == ""))
    return named.take(codes, allow_fill=True)


def _as_text(cells: pd.Series) -> pa.ChunkedArray:
    """A column of objects may hold decimals, dates and lists."""
    texts = cells.map(str, na_action="ignore") if cells.dtype == object else cells
    return pa.table({"text": texts})["text"].cast(pa.string())


def _numbers_or_levels(
    cells: pa.ChunkedArray, mark: Mark, also_missing: Sequence[str]
) -> tuple[NDArray[np.generic] | pd.Categorical, str]:
    """And the unit, if one is written beside the numbers."""
    missing, unit = [*MISSING, *also_missing], ""
    values = plain_numbers(cells, mark)
    if values is None and plain_numbers(tidied(cells[:20], missing), mark) is not None:
        values = plain_numbers(tidied(cells, missing), mark)
    if values is not None:
        return _masked(values, also_missing), unit
    codes, texts = distinct(cells, missing)
    if not texts.str.match(NUMERAL.pattern).any():
        return levels(codes, texts), ""
    numbers, unit = written_numbers(pa.array(texts.to_numpy(object), pa.string()), mark)
    is_number = ~np.isnan(numbers)
    is_text = ~is_number & (texts.str.strip(BLANK) != "")
    is_word = is_text & ~texts.str.fullmatch(LIMIT.pattern)
    counts = np.bincount(codes + 1)[1:]
    if counts[is_word].sum() > counts[~is_word].sum() and is_word.sum() >= is_number.sum():
        return levels(codes, texts), ""
    numbers = _masked(numbers, also_missing)
    mixed = np.where(is_text, texts.to_numpy(object), numbers) if is_text.any() else numbers
    return np.append(mixed, np.nan)[codes], unit


def _masked(values: NDArray[np.float64], missing: Sequence[str]) -> NDArray[np.float64]:
    return np.where(np.isin(values, _numbers_among(missing)), np.nan, values) if missing else values


def _numbers_among(spellings: Sequence[str]) -> list[float]:
    return [written_numbers(pa.array([s]), "," if "," in s else ".")[0][0] for s in spellings]
