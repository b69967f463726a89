"""The plain rules that turn cells into numbers, levels and missing values."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evofuzzy.amounts import (
    LIMIT,
    NUMERAL,
    WRITTEN_WITH,
    Mark,
    plain_numbers,
    written_numbers,
)
from evofuzzy.data.grid import holds
from evofuzzy.data.table import Reading, Table
from evofuzzy.errors import InputError
from evofuzzy.levels import FEW_LEVELS, MISSING, Spelling, level_name, matching

BLANK = " \t\r\n\xa0,;"
"""A spreadsheet that was saved twice leaves cells of nothing but separators."""
_RANK = r"\(\d+\)|\d+-"
"""A column of nothing else holds labels, and not an accountant's losses."""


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
    reading = reading.for_columns(columns)
    nominal = matching(columns, reading.nominal)
    telling = [cells for name, cells in columns.items() if name not in (*nominal, *reading.drop)]
    mark = decimal_mark(telling, reading, source, expects_comma=expects_comma)
    spelling, frame, units = Spelling(tuple(reading.missing), mark), {}, {}
    for name, cells in columns.items():
        if name in nominal:
            usual = () if reading.expected else MISSING  # a model knows whether NA is a level
            frame[name] = levels(*distinct(cells, ["", *usual, *reading.missing]))
            continue
        frame[name], unit = _numbers_or_levels(cells, spelling)
        if unit and name not in reading.drop:
            units[name] = unit
        if name in units and name not in reading.numeric:
            reading.fallback.require_unit(name, unit)
    kept = {name: columns[name].to_pandas().array for name in matching(columns, reading.keep)}
    notes = [
        f"read column {name!r} as numbers in {unit}{', so 48% is 0.48' * (unit == '%')}"
        for name, unit in units.items()
    ]
    is_guess = expects_comma and mark == "." and not reading.fallback.decimal
    if (
        is_guess
        and decimal_mark(telling, replace(reading, fallback=Spelling((), ",")), source) == ","
    ):
        notes.append("took points for decimal marks: if they mark thousands, give --decimal ,")
    return Table(
        source,
        pd.DataFrame(frame, index, copy=False),
        notes=tuple(notes),
        spelling=replace(spelling, units=tuple(units.items())),
        written=pd.DataFrame(kept, index),
    )


def decimal_mark(
    columns: list[pa.ChunkedArray], reading: Reading, source: str, *, expects_comma: bool = False
) -> Mark | None:
    """The mark without which the most numbers cannot be read. None if no number has a mark."""
    if reading.decimal:
        return "," if reading.decimal == "," else "."
    marked = [cells for cells in columns if holds(cells, b".,")]
    if not marked:
        return None
    for length in 200, None:
        chunks = [chunk for column in marked for chunk in column.slice(0, length).chunks]
        # Arrow compiles a pattern anew for each chunk, and a wide table has thousands.
        joined = pa.table({"cells": pa.chunked_array(chunks, pa.string())}).combine_chunks()
        cells = pc.utf8_trim_whitespace(joined["cells"])
        point, comma = (pc.match_substring_regex(cells, WRITTEN_WITH[mark]) for mark in ".,")
        if lead := len(cells.filter(point)) - len(cells.filter(comma)):
            return "." if lead > 0 else ","
    either = cells.filter(pc.and_(pc.or_(point, comma), pc.match_substring_regex(cells, "[.,]")))
    if not len(either) or reading.fallback.decimal:
        return reading.fallback.decimal
    # A lone point is a decimal mark, and a comma after $ or £ is none, unless more speaks against.
    wholes = (pc.any(pc.match_substring_regex(cells, r"^ *-?\d+ *$")).as_py() for cells in columns)
    is_doubtful = expects_comma and (reading.expected or len(marked) < 2 or any(wholes))
    usual = "^$" if is_doubtful else r"^[^,€]*$|[$£]\d"
    for cell in either.filter(pc.invert(pc.match_substring_regex(either, usual)))[:1]:
        raise InputError(
            f"{source}: is {cell} a decimal or thousands? Give --decimal , or --decimal ."
        )
    return "."


def table_of(frame: pd.DataFrame, reading: Reading, source: str) -> Table:
    """From columns that have types already. Only text is read further."""
    reading = reading.for_columns(frame)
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
        cells = cells.mask(pd.isna(Spelling(tuple(reading.missing)).masked(cells.to_numpy())))
    if cells.name not in reading.nominal and cells.dtype.kind not in "bO":
        return cells
    codes, values = pd.factorize(cells.mask(cells.isin([*MISSING, *reading.missing])))
    return pd.Series(levels(codes, values), cells.index, name=cells.name)


def distinct(cells: pa.ChunkedArray, missing: Sequence[str]) -> tuple[NDArray[np.intp], pd.Index]:
    """Each cell's place among the different texts, without their padding; or -1 if missing."""
    encoded = cells.dictionary_encode().combine_chunks()
    places, texts = pd.factorize(_tidied(encoded.dictionary, missing).to_pandas())
    return np.append(places, -1)[encoded.indices.fill_null(-1).to_numpy()], texts


def bare_numbers(
    cells: pa.ChunkedArray, mark: Mark, missing: Sequence[str]
) -> NDArray[np.float64] | None:
    """The quick way, for a column of nothing but numbers and missing cells."""
    values = plain_numbers(cells, mark)
    if values is None and plain_numbers(_tidied(cells[:20], missing), mark) is not None:
        return plain_numbers(_tidied(cells, missing), mark)
    return values


def _tidied(cells: pa.ChunkedArray, missing: Sequence[str]) -> pa.ChunkedArray:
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
    cells: pa.ChunkedArray, spelling: Spelling
) -> tuple[NDArray[np.generic] | pd.Categorical, str]:
    """And the unit, if one is written beside the numbers."""
    missing, mark = [*MISSING, *spelling.missing], spelling.decimal or "."
    if (values := bare_numbers(cells, mark, missing)) is not None:
        return spelling.masked(values), ""
    codes, texts = distinct(cells, missing)
    if not texts.str.match(NUMERAL.pattern).any() or texts.str.fullmatch(_RANK).all():
        return levels(codes, texts), ""
    numbers, unit = written_numbers(texts.to_numpy(object), mark)
    is_number = ~np.isnan(numbers)
    is_text = ~is_number & (texts.str.strip(BLANK) != "")
    is_word = is_text & ~texts.str.fullmatch(LIMIT.pattern)
    counts = np.bincount(codes + 1)[1:]
    is_mostly_words = (
        counts[is_word].sum() > counts[~is_word].sum() and is_word.sum() >= is_number.sum()
    )
    # As with `10 mg` and `placebo`. A slip or a stray remark does not recur.
    are_groups = unit and is_word.any() and len(texts) <= FEW_LEVELS and counts.min() > 1
    if is_mostly_words or are_groups:
        return levels(codes, texts), ""
    numbers = spelling.masked(numbers)
    mixed = np.where(is_text, texts.to_numpy(object), numbers) if is_text.any() else numbers
    return np.append(mixed, np.nan)[codes], unit
