"""Which of a table's columns can be learnt from, and which is the target."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np
import pandas as pd

from evofuzzy.data.table import ROW_WEIGHT, Reading, Table, mistake
from evofuzzy.data.times import holds_times
from evofuzzy.errors import InputError
from evofuzzy.levels import MAX_LEVELS, level_name

FEW_LEVELS = 20

_IDENTIFIER = re.compile(r"(?i:(.*[ _.])?id|row|#|unnamed:? ?0)|.*[a-z]I[dD]")
_COUNTER = re.compile(r"(?i)index|no\.?|record")
"""Names that measurements have too: a price index, nitric oxide."""
_CODE = re.compile(r"-?(9{2,}(\.9+|\.25)?|8{4,}|7{4,}|3276[78]|65535|9+\.9+e\+\d+|1e\+[23]\d)")
"""What instruments and surveys write where they have no value."""


def why_useless(cells: pd.Series) -> str | None:
    name, is_number = str(cells.name), cells.dtype.kind in "fiu"
    if pd.isna(cells.iloc[0]) and cells.isna().all():
        return "it is empty"
    if name == ROW_WEIGHT:
        return "it holds the file's row weights, which are not applied"
    if holds_times(cells):
        return "it holds dates or times"
    if _IDENTIFIER.fullmatch(name) or _COUNTER.fullmatch(name):
        present = cells.dropna()
        is_in_order = present.is_monotonic_increasing or present.is_monotonic_decreasing
        counts = not is_number or (
            (present % 1 == 0).all() and (is_in_order or _IDENTIFIER.fullmatch(name))
        )
        if counts and present.is_unique and len(present) > 1:
            return "it is an identifier"
    if cells.dtype == "category" and len(cells.cat.categories) > FEW_LEVELS:
        count = cells.nunique()
        if count > min(max(FEW_LEVELS, cells.count() / 2), MAX_LEVELS):
            return f"it holds free text or identifiers ({count:,} different values)"
    return None


def find_target(table: Table, named: str | None, reading: Reading) -> str:
    """The one named, or the one that the file declares, or the last. No other takes its place."""
    frame = table.frame
    if named is None and len(table.outputs) > 1:
        choices = ", ".join(table.outputs)
        raise InputError(f"{table.source}: name one of its outputs as the target: {choices}")
    if named is not None or table.outputs:
        return column_named(frame, table.outputs[0] if named is None else named, table.source)
    kept = [c for c in frame if c not in reading.drop and not _is_filler(frame[c])] or list(frame)
    last = str(([column for column in kept if column not in table.inputs] or kept)[-1])
    why = "it has no name" if last.startswith("unnamed") else why_useless(frame[last])
    if why and last not in (*reading.nominal, *reading.numeric):
        raise InputError(
            f"{table.source}: the last column, {last!r}, is no target, for {why}: "
            "name the target with --target"
        )
    return last


def _is_filler(cells: pd.Series) -> bool:
    return str(cells.name).startswith("unnamed") and bool(cells.isna().all())


def column_named(frame: pd.DataFrame, name: str, source: str) -> str:
    """By its name, or else by its position from 0."""
    if name not in frame and name.isdecimal() and int(name) < frame.shape[1]:
        return str(frame.columns[int(name)])
    return require_column(frame, name, source)


def require_column(frame: pd.DataFrame, name: str, source: str) -> str:
    if name not in frame:
        raise InputError(f"{source}: no column {name!r}; it has: {', '.join(frame)}")
    return name


def require_one_type(table: Table, name: str) -> None:
    """Refuse a column of numbers that has text or infinity in it."""
    cells = table.frame[name]
    if cells.dtype.kind == "O" and cells.dtype != "category":
        wrong = cells[cells.map(lambda cell: not isinstance(cell, float))]
    else:
        wrong = (
            cells.iloc[np.flatnonzero(np.isinf(cells))] if cells.dtype.kind == "f" else cells[:0]
        )
    if len(wrong):
        cause = f"{str(wrong.iloc[0])[:40]!r} in column {name!r} is not a finite number"
        raise mistake(
            table.source, wrong.index[0], f"{cause}: mend it, or use --missing, --nominal or --drop"
        )


def missing_codes(cells: pd.Series) -> Iterator[tuple[int, str]]:
    """The line of each end value that looks like a code for "missing", such as -9999, and advice.

    It must be spelled like one, and be cut off from the other values: by more than their whole
    range, or by its sign. A heavy tail is neither.
    """
    if cells.dtype.kind not in "fiu" or not len(values := cells.to_numpy(float, na_value=np.nan)):
        return
    ends = [
        end
        for end in (np.fmin.reduce(values), np.fmax.reduce(values))
        if _CODE.fullmatch(f"{end:.10g}")
    ]
    others = values[np.isfinite(values) & ~np.isin(values, ends)] if ends else values[:0]
    for end in ends if len(others) and np.ptp(others) else ():
        gap = max(others.min() - end, end - others.max())
        if gap > np.ptp(others) or end <= -999 < 0 <= others.min():
            code = level_name(float(end))
            yield (
                cells.index[(values == end).argmax()],
                f"{code} in column {cells.name!r} looks like a code for a missing value: give "
                f"--missing {code}, or --numeric {cells.name} if it is real",
            )


def require_no_code(table: Table, name: str) -> None:
    for line, advice in missing_codes(table.frame[name]):
        raise mistake(table.source, line, advice)


def near_twins(cells: pd.Series) -> list[str]:
    """The first levels that differ as slips of the hand do: in case, spacing or a final stop."""
    seen: dict[str, str] = {}
    for level in cells.cat.categories if cells.dtype == "category" else ():
        key = unicodedata.normalize("NFKC", str(level)).casefold().rstrip(".")
        if (twin := seen.setdefault(" ".join(key.split()), level)) != level:
            return [twin, level]
    return []
