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

Column = NDArray[np.float64]
Statistic = Callable[[Column], Any]

_TOTAL = (
    r"(?i)(?:.* )?(?:(?:sub-?)?tota(?:l[es]?|al|ux)|sum|summe|suma|somme|gesamt|итого|合计|合計)"
    r"(?:[ :(].*)?"
)
_STATISTICS: dict[str, list[Statistic]] = {
    _TOTAL: [np.sum, np.mean, len],  # a row of totals has the mean of a rate
    r"(?i)(mean|average|avg|mittelwert|moyenne|media|promedio)\W*": [np.mean],
    r"(?i)median\W*": [np.median],
    r"(?i)min(imum)?\W*": [np.min],
    r"(?i)max(imum)?\W*": [np.max],
    r"(?i)(sd|std|st\w*\.? ?dev\w*)\W*": [np.std, partial(np.std, ddof=1)],
    r"(?i)count\W*": [len],
}


def without_totals(table: Table) -> Table:
    """A row goes only if its numbers do sum up others. A label alone is no proof."""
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
    columns = [
        (cells if cells.dtype.kind == "f" else pd.to_numeric(cells, errors="coerce")).to_numpy(
            float
        )
        for _, cells in frame.items()
        if cells.dtype != "category"
    ]

    def agreement(place: int, rows: Any, statistics: Sequence[Statistic] = (np.sum,)) -> float:
        """The share of a row's numbers that are one of these statistics of some rows."""
        pairs = ((values[place], values[rows]) for values in columns if np.isfinite(values[place]))
        agree = [_is_among(value, others, statistics) for value, others in pairs]
        return sum(agree) / max(len(agree), 1)

    def is_new(place: int, rows: Any) -> bool:
        """A real row would share a level with some other."""
        return not any((cells.iloc[rows] == cells.iloc[place]).any() for _, cells in texts.items())

    end = len(frame)
    while end and _named_statistics(texts.iloc[end - 1]):
        end -= 1
    ordinary, start = np.flatnonzero(~labelled[:end]), 0
    for place in [*np.flatnonzero(labelled[:end]), *range(end, len(frame))]:
        if not labelled[place]:
            may_be = len(ordinary) >= LEAST_ROWS and is_new(place, ordinary)
            if may_be and agreement(place, ordinary, _named_statistics(texts.iloc[place])) > 0.5:
                yield place
        elif agreement(place, slice(start, place)) > 0.5 or (
            (place >= end or not place)
            and agreement(place, ordinary) > 0
            and agreement(place, ordinary, _STATISTICS[_TOTAL]) >= 0.5
        ):
            yield place
        start = place + 1
    if end > LEAST_ROWS and not labelled.any():
        for place, rows in (end - 1, slice(end - 1)), (0, slice(1, end)):
            stands_out = any(_stands_out(values[place], values[rows]) for values in columns)
            if stands_out and is_new(place, rows) and agreement(place, rows) > 0.5:
                yield place


def _named_statistics(cells: pd.Series) -> list[Statistic]:
    return [
        statistic
        for label, statistics in _STATISTICS.items()
        if any(re.fullmatch(label, str(cell)) for cell in cells)
        for statistic in statistics
    ]


def _stands_out(value: float, others: Column) -> bool:
    """Whether it is the sum of values that vary, and lies far outside them, as no real row does."""
    if not np.isfinite(value) or abs(value) / 2 <= abs(others[0]):
        return False
    low, high = np.fmin.reduce(others), np.fmax.reduce(others)
    return bool(low < high and abs(value) / 2 > max(-low, high)) and _is_among(
        value, others, [np.sum]
    )


def _is_among(value: float, others: Column, statistics: Sequence[Statistic]) -> bool:
    """Up to the rounding of the value itself, and of the numbers that it was computed from."""
    if len(others := others[np.isfinite(others)]) < 2:
        return False
    decimals = len(np.format_float_positional(value).partition(".")[2])
    tolerance = np.clip(0.5 * 10.0**-decimals, 1e-3 * abs(value), 0.02 * abs(value))
    with np.errstate(all="ignore"):
        return any(abs(value - statistic(others)) <= tolerance for statistic in statistics)
