"""The plain rules that turn cells into numbers, levels and missing values."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from evofuzzy.data.table import Reading
from evofuzzy.errors import InputError
from evofuzzy.levels import level_name

MISSING = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<null>")


NUMBER = re.compile(r"[+\-−]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][+-]?\d+)?")  # noqa: RUF001
_WRITTEN_WITH = {
    ".": re.compile(r"[+-]?(?:\d{1,3}(?:,\d{3})+|\d*)\.\d+(?:[eE][+-]?\d+)?"),
    ",": re.compile(r"[+-]?(?:\d{1,3}(?:\.\d{3})+|\d*),\d+(?:[eE][+-]?\d+)?"),
}
_PLAIN = {mark: re.compile(rf"-?\d+(?:[{mark}]\d+)?") for mark in ".,"}
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def is_blank(cell: str) -> bool:
    """A spreadsheet that was saved twice leaves cells of nothing but separators."""
    return not cell.strip(" \t\xa0,;")


def decimal_mark(cells: Iterable[str], reading: Reading, source: str) -> str | None:
    """The mark that some number can only have as its decimal mark. None if no number has any."""
    if reading.decimal:
        return reading.decimal
    found = [
        (mark, cell)
        for cell in cells
        for mark, form in _WRITTEN_WITH.items()
        if form.fullmatch(cell)
    ]
    certain = Counter(mark for mark, cell in found if not _MAYBE_THOUSANDS.fullmatch(cell))
    if certain:
        return certain.most_common(1)[0][0]
    for mark, cell in found:
        if mark == ",":
            raise InputError(
                f"{source}: is {cell} a decimal or thousands? Give --decimal , or --decimal ."
            )
    return "." if found else None


def typed(frame: pd.DataFrame, decimal: str | None, reading: Reading, source: str) -> pd.DataFrame:
    """Numbers become floats, and other text categories.

    A column of numbers with some text in it stays mixed, for whoever uses it to refuse.
    """
    columns = {name: _without_missing(cells, reading) for name, cells in frame.items()}
    texts = [
        name
        for name, cells in columns.items()
        if cells.dtype == object and name not in reading.nominal
    ]
    if decimal is None:
        distinct = (cell for name in texts for cell in columns[name].dropna().unique()[:5000])
        decimal = decimal_mark(
            (cell for cell in distinct if isinstance(cell, str)), reading, source
        )
    for name, cells in columns.items():
        if name in reading.nominal or cells.dtype.kind == "b":
            columns[name] = _levels(cells)
        elif name in texts:
            columns[name] = _numbers_or_levels(cells, decimal or ".", reading)
    return pd.DataFrame(columns, copy=False)


def adjusted(frame: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Apply a user's options to columns whose types a file declares."""
    for name, cells in frame.items():
        cells = _without_missing(cells, reading) if cells.dtype.kind == "f" else cells
        frame[name] = _levels(cells) if name in reading.nominal else cells
    return frame


def _without_missing(cells: pd.Series, reading: Reading) -> pd.Series:
    if cells.dtype.kind in "fiu":
        return (
            cells.mask(cells.isin(_missing_numbers(reading.missing))) if reading.missing else cells
        )
    if cells.dtype.kind in "bmM":
        return cells
    codes, distinct = pd.factorize(cells)
    missing = {*MISSING, *reading.missing}
    tidy = [cell.strip() if isinstance(cell, str) else cell for cell in distinct]
    tidy = [
        None if isinstance(cell, str) and (cell in missing or is_blank(cell)) else cell
        for cell in tidy
    ]
    return pd.Series(np.array([*tidy, None], object)[codes], cells.index, object, cells.name)


def _numbers_or_levels(cells: pd.Series, decimal: str, reading: Reading) -> pd.Series:
    codes, distinct = pd.factorize(cells)
    parsed = np.array([*(_number(cell, decimal) for cell in distinct), np.nan])[codes]
    is_text = (codes >= 0) & np.isnan(parsed)
    if 2 * is_text.sum() > (codes >= 0).sum():
        return _levels(cells)
    values = _without_missing(pd.Series(parsed, cells.index, name=cells.name), reading)
    return values.astype(object).mask(is_text, cells) if is_text.any() else values


def _number(cell: object, decimal: str) -> float:
    if not isinstance(cell, str):
        return (
            float(cell) if isinstance(cell, int | float) and not isinstance(cell, bool) else np.nan
        )
    if _PLAIN[decimal].fullmatch(cell):
        return float(cell.replace(",", "."))
    other = "," if decimal == "." else "."
    text = cell.replace("−", "-")  # noqa: RUF001
    if re.fullmatch(
        rf"[+-]?[1-9]\d{{0,2}}(?:[{other} \xa0\u202f']\d{{3}})+(?:[{decimal}]\d+)?", text
    ):
        text = re.sub(rf"[{other} \xa0\u202f']", "", text)
    if other in text or not NUMBER.fullmatch(text) or text.count(decimal) > 1:
        return np.nan
    return float(text.replace(",", "."))


def _levels(cells: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(cells)
    names = pd.Categorical([*map(level_name, distinct), None])
    return pd.Series(names.take(codes), cells.index, name=cells.name)


def _missing_numbers(spellings: Sequence[str]) -> list[float]:
    return [_number(spelling, "," if "," in spelling else ".") for spelling in spellings]
