"""Rows that sum up other rows, as people add them to a table."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.data.table import Table, naming

LEAST_ROWS = 5
"""Among fewer, a row may equal the others' sum or mean by chance."""
MOST_BARE_ROWS = 3

Column = NDArray[np.float64]
Statistic = Callable[[Column], Any]

_TOTAL = (
    r"(?i)(?:.* )?(?:(?:sub-?)?tota(?:l[es]?|al|ux)|sum|summe|suma|somme|gesamt|итого|合计|合計)"
    r"(?:[ :(].*)?"
)
_IN_TOTALS: list[Statistic] = [np.sum, np.mean, np.max, len]
"""A row of totals has the mean or the peak of a rate."""
_STATISTICS: dict[str, list[Statistic]] = {
    _TOTAL: _IN_TOTALS,
    r"(?i)(mean|average|avg|mittelwert|moyenne|media|promedio)\W*": [np.mean],
    r"(?i)median\W*": [np.median],
    r"(?i)min(imum)?\W*": [np.min],
    r"(?i)max(imum)?\W*": [np.max],
    r"(?i)(sd|std|st\w*\.? ?dev\w*)\W*": [np.std, partial(np.std, ddof=1)],
    r"(?i)count\W*": [len],
}


def without_totals(table: Table) -> Table:
    """A row goes only if its numbers bear it out. A label alone is no proof."""
    frame, notes = table.frame, list(table.notes)
    texts = frame.select_dtypes(exclude="number")
    labelled = _labelled_as_totals(texts)
    lines = sorted(frame.index[list(_totals(frame, texts, labelled))])
    kept = frame.index[labelled].difference(lines)
    if len(kept) == 1 or (len(kept) and lines):  # else it is a level, such as a brand's name
        notes.append(f"kept {naming(kept)}: called a total, but not the sum of the rows above")
    if lines:
        frame = frame.drop(lines).infer_objects()
        for name in frame.select_dtypes("category"):
            frame[name] = frame[name].cat.remove_unused_categories()
        notes.append(f"left out {naming(lines)}: totals of other rows")
    return replace(
        table,
        frame=frame,
        notes=tuple(notes),
        skipped=tuple(sorted([*table.skipped, *lines])),
        gaps=tuple(line for line in table.gaps if line < frame.index[-1]),
    )


def _labelled_as_totals(texts: pd.DataFrame) -> NDArray[np.bool_]:
    labelled = np.zeros(len(texts), bool)
    for _, cells in texts.items():
        words = cells.cat.categories if cells.dtype == "category" else pd.Index(cells.unique())
        if (is_label := words.astype(str).str.fullmatch(_TOTAL, na=False)).any():
            labelled |= cells.isin(words[is_label]).to_numpy()
    return labelled


def _totals(frame: pd.DataFrame, texts: pd.DataFrame, labelled: NDArray[np.bool_]) -> Iterator[int]:
    """The places of subtotals, of statistics below the rows, and of a total above or below them."""
    numbers = _Numbers(frame)
    labelled = labelled | _blank_subtotals(numbers, texts)
    end = len(frame)  # of the rows above any that are called a statistic
    while end and _named_statistics(texts.iloc[end - 1]):
        end -= 1
    if end > LEAST_ROWS and not labelled.any():
        yield from _bare_totals(numbers, end)
    ordinary, start = np.flatnonzero(~labelled[:end]), 0
    for place in [*np.flatnonzero(labelled[:end]), *range(end, len(frame))]:
        is_apart = place >= end or not place
        is_odd = is_apart and len(ordinary) >= LEAST_ROWS and _is_new(texts, place, ordinary)
        if labelled[place]:
            sections = [slice(start, place), *[ordinary] * bool(is_apart or start == place)]
            adds_up = any(numbers.agree(place, rows) for rows in sections)
            if adds_up or (is_odd and numbers.is_out_of_date(place, ordinary)):
                yield place
        elif is_odd and numbers.agree(place, ordinary, _named_statistics(texts.iloc[place])):
            yield place
        start = place + 1


class _Numbers:
    """A table's numeric columns. Each method sets the row at `place` beside some other `rows`."""

    def __init__(self, frame: pd.DataFrame) -> None:
        numeric = (cells for _, cells in frame.items() if cells.dtype != "category")
        parsed = (c if c.dtype.kind == "f" else pd.to_numeric(c, errors="coerce") for c in numeric)
        self._columns: list[Column] = [cells.to_numpy(float) for cells in parsed]

    def agree(self, place: int, rows: Any, statistics: Sequence[Statistic] = (np.sum,)) -> bool:
        """Whether most of its numbers are one of these statistics of theirs."""
        filled = self._filled(place)
        return 2 * sum(_is_among(v[place], v[rows], statistics) for v in filled) > len(filled)

    def is_bare_total(self, place: int, rows: Any) -> bool:
        """With no label, it must also stand out in a column that it is the sum of."""
        sums = (_is_among(v[place], v[rows], [np.sum]) for v in self._outlying(place, rows))
        return any(sums) and self.agree(place, rows, _IN_TOTALS)

    def is_out_of_date(self, place: int, rows: Any) -> bool:
        """A total that no longer adds up still stands out in most of its numbers."""
        return 2 * len(self._outlying(place, rows)) >= max(len(self._filled(place)), 1)

    def _filled(self, place: int) -> list[Column]:
        return [values for values in self._columns if np.isfinite(values[place])]

    def _outlying(self, place: int, rows: Any) -> list[Column]:
        return [values for values in self._columns if _stands_out(values[place], values[rows])]


def _blank_subtotals(numbers: _Numbers, texts: pd.DataFrame) -> NDArray[np.bool_]:
    """Rows with no text are subtotals if each of them sums the rows since the one before."""
    blank = np.flatnonzero(texts.isna().all(axis=1) if texts.shape[1] else [])
    starts = np.append(0, blank + 1)[:-1]
    groups = np.column_stack([starts, blank])[blank > starts + 1]
    add_up = len(groups) > 1 and all(numbers.agree(end, slice(start, end)) for start, end in groups)
    return np.isin(np.arange(len(texts)), blank if add_up else [])


def _bare_totals(numbers: _Numbers, end: int) -> Iterator[int]:
    """Totals without a label: the first row, or some of the last before `end`."""
    if numbers.is_bare_total(0, slice(1, end)):
        yield 0
    last = range(max(end - MOST_BARE_ROWS, LEAST_ROWS), end)
    if first := next((place for place in last if numbers.is_bare_total(place, slice(place))), 0):
        yield from (p for p in range(first, end) if numbers.agree(p, slice(first), _IN_TOTALS))


def _is_new(texts: pd.DataFrame, place: int, rows: Any) -> bool:
    """A real row would share a level with some other."""
    return not any((cells.iloc[rows] == cells.iloc[place]).any() for _, cells in texts.items())


def _named_statistics(cells: pd.Series) -> list[Statistic]:
    return [
        statistic
        for label, statistics in _STATISTICS.items()
        if any(re.fullmatch(label, str(cell)) for cell in cells)
        for statistic in statistics
    ]


def _stands_out(value: float, others: Column) -> bool:
    """Whether it lies far outside values that vary, as their sum does."""
    if not np.isfinite(value) or abs(value) / 2 <= abs(others[0]):
        return False
    low, high = np.fmin.reduce(others), np.fmax.reduce(others)
    return bool(low < high and abs(value) / 2 > max(-low, high))


def _is_among(value: float, others: Column, statistics: Sequence[Statistic]) -> bool:
    """Up to the rounding of the value itself, and of the numbers that it was computed from."""
    if len(others := others[np.isfinite(others)]) < 2:
        return False
    decimals = len(np.format_float_positional(value).partition(".")[2])
    tolerance = np.clip(0.5 * 10.0**-decimals, 1e-3 * abs(value), 0.02 * abs(value))
    with np.errstate(all="ignore"):
        return any(abs(value - statistic(others)) <= tolerance for statistic in statistics)
