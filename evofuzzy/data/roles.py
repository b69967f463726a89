"""Which of a table's columns can be learnt from, and which is the target."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from evofuzzy.amounts import NUMERAL
from evofuzzy.data.table import ROW_WEIGHT, Reading, Table, mistake
from evofuzzy.data.times import DAY_OF_A_YEAR, holds_times
from evofuzzy.errors import InputError
from evofuzzy.levels import FEW_LEVELS, MAX_LEVELS, folded_level, level_name

MOST_CODES = 5

_IDENTIFIER = re.compile(r"(?i:(.*[ _.])?id|row|#|unnamed:? ?0)|.*[a-z]I[dD]")
_COUNTER = re.compile(r"(?i)index|no\.?|record")
"""Names that measurements have too: a price index, nitric oxide."""
_CODE = re.compile(r"-?(9{2,}(\.9+|\.25)?|8{4,}|7{4,}|3276[78]|65535|[\d.]+e\+[23]\d)|-\d+999")
"""What instruments and surveys write where they have no value."""


def why_useless(cells: pd.Series) -> str | None:
    name, is_number = str(cells.name), cells.dtype.kind in "fiu"
    if pd.isna(cells.iloc[0]) and cells.isna().all():
        return "it is empty"
    if name == ROW_WEIGHT:
        return "it holds the file's row weights"
    if holds_times(cells) and not _names_a_few_days(cells):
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


def _names_a_few_days(cells: pd.Series) -> bool:
    """Such as the dates of sowing, `May 1` and `May 15`. Later years have the same levels."""
    levels = cells.cat.categories if cells.dtype == "category" else ()
    are_few = len(levels) <= min(FEW_LEVELS, len(cells) / 2)
    return are_few and any(DAY_OF_A_YEAR.fullmatch(str(level)) for level in levels)


def find_target(table: Table, named: str | None, reading: Reading) -> str:
    """The one named, or the one that the file declares, or the last. No other takes its place."""
    frame = table.frame
    if named is None and len(table.outputs) > 1:
        choices = ", ".join(table.outputs)
        raise InputError(f"{table.source}: name one of its outputs as the target: {choices}")
    if named is not None or table.outputs:
        name = table.outputs[0] if named is None else named
        is_position = name not in frame and name.isdecimal() and int(name) < frame.shape[1]
        return str(frame.columns[int(name)]) if is_position else table.require(name)
    aside = (*reading.drop, reading.weight)
    kept = [c for c in frame if c not in aside and not _is_filler(frame[c])] or list(frame)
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
        text = str(wrong.iloc[0])
        fault = (
            "is written unlike its other numbers"
            if NUMERAL.match(text)
            else "is not a finite number"
        )
        cause = f"{text[:40]!r} in column {name!r} {fault}"
        line = wrong.index[0]
        flags = (
            f"--header {line}, " * (line - 1 in table.skipped) + "--missing, --nominal or --drop"
        )
        raise mistake(table.source, line, f"{cause}: mend it, or use {flags}")


def require_no_code(table: Table, name: str) -> None:
    """Refuse a target in which a value such as -9999 stands for a missing one."""
    for code in _codes(table.frame[name]):
        if code.is_sure:
            raise mistake(table.source, code.line, _advice(code.text, name))


def doubts(frame: pd.DataFrame) -> Iterator[str]:
    """What may be a slip, but may as well be meant."""
    for name, cells in frame.items():
        for code in _codes(cells):
            yield f"{frame.index.name or 'row'} {code.line}: {_advice(code.text, name)}"
        if twins := _near_twins(cells):
            yield f"column {name!r} has both {twins[0]!r} and {twins[1]!r}, as different levels"


def rare_classes(y: pd.Series) -> Iterator[str]:
    counts = y.value_counts(sort=False)
    lone = counts.index[counts == 1]
    for label in lone[:3]:
        yield f"class {level_name(label)!r} has one row, too few to both learn from and test on"
    if len(lone) > 3:
        yield f"{len(lone) - 3:,} more classes have one row each"


class _Code(NamedTuple):
    text: str
    line: int
    is_sure: bool


def _codes(cells: pd.Series) -> Iterator[_Code]:
    """The outermost values that look like codes for a missing value.

    Such a value is cut off from the others by more than their whole range, as a heavy tail seldom
    is. It is also spelled like a code, or is a large negative whole number. A real 99 may still be
    that far out, so it is sure only at three times the range, or if its sign cuts it off too.
    """
    if cells.dtype.kind not in "fiu":
        return
    others = values = cells.to_numpy(float, na_value=np.nan)
    ends: dict[float, str] = {}
    for _ in range(MOST_CODES):
        least, most = (float(f.reduce(others, initial=np.nan)) for f in (np.fmin, np.fmax))
        found = {end: repr(end).removesuffix(".0") for end in (least, most)}
        found = {
            end: text
            for end, text in found.items()
            if _CODE.fullmatch(text) or (not ends and end == least <= -99 and end.is_integer())
        }
        if not found:
            break
        ends, others = ends | found, others[~np.isin(others, list(found))]
    for end, text in ends.items():
        gap, is_spelled = max(least - end, end - most), bool(_CODE.fullmatch(text))
        is_sure = is_spelled and (gap > 3 * (most - least) > 0 or (end <= -999 and least >= 0))
        if is_sure or gap > most - least > 0:
            yield _Code(text, cells.index[(values == end).argmax()], is_sure)


def _advice(code: str, name: str) -> str:
    return (
        f"{code} in column {name!r} looks like a code for a missing value: give --missing {code}, "
        f"or --numeric {name} if it is real"
    )


def _near_twins(cells: pd.Series) -> list[str]:
    """The first levels that differ as slips of the hand do: in case, spacing or a final stop."""
    seen: dict[str, str] = {}
    for level in cells.cat.categories if cells.dtype == "category" else ():
        if (twin := seen.setdefault(folded_level(str(level).rstrip(".")), level)) != level:
            return [twin, level]
    return []
