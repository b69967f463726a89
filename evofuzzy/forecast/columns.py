"""Which columns of a table tell the time, and which tell its series apart."""

import re
from contextlib import suppress
from itertools import chain, takewhile

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.data.times import CLOCK_ALONE, EPOCH, MONTH, WEEKDAY, holds_times, read_times
from evofuzzy.errors import InputError
from evofuzzy.levels import level_name

_NAMED_AS_TIME = re.compile(
    r"(?i)(?:.*[ _])?(?:date|datum|fecha|(?:date)?time(?:stamp)?"
    r"|period|year|quarter|month|week|day|jahr|monat|zeit|año|année)"
)
_SHORT_DATE = re.compile(r"(?i)\d\d?/\d\d?|(?:19|20)\d\d[-/]\d{2,3}|[1-4]q\d\d(?:\d\d)?")
_COMPACT_DATE = re.compile(r"(?:19|20)\d{6}(?:\d\d){0,3}")
_NAMED_AS_EPOCH = re.compile(r"(?i)t|ts|dt|epoch.*|unix.*")
_AFTER_A_YEAR = ("month", "day", "hour"), ("week",), ("quarter",)
_MARKED = {"quarter": r"q\1", "week": r"w\1", "hour": r"\1:00"}
_CALENDAR_WORD = re.compile(f"(?i){WEEKDAY}|{MONTH}")


def time_columns(readings: pd.DataFrame, named: str | None, time_format: str | None) -> list[str]:
    """The column of times, and those that complete it: a date's clock, or a year's month."""
    dated = [name for name, cells in readings.items() if holds_times(cells)]
    clocks = [name for name in dated if CLOCK_ALONE.fullmatch(str(readings[name].iloc[0]))]
    dates = [name for name in dated if name not in clocks]
    if named is None and len(dates) > 1:
        raise InputError(f"{' and '.join(dates)} hold times: name one with --time")
    by_name = (name for name, cells in readings.items() if _is_time_by_name(cells))
    by_shape = (name for name, cells in readings.items() if _is_time_by_shape(cells))
    if not (time := named or next(chain(dates, by_name, by_shape, clocks), None)):
        if time_format:
            raise InputError("name the column that --time-format is for, with --time")
        return []
    if time.lower() == "year":
        names = {str(name).lower(): name for name in readings}
        finer = next((each for each in _AFTER_A_YEAR if each[0] in names), ())
        return [time, *(names[name] for name in takewhile(names.__contains__, finer))]
    if not clocks and time in dates and not readings[time].is_unique:
        clocks = [name for name in readings if str(name).lower() == "hour"]
    has_clock = len(clocks) == 1 and time in dates and ":" not in str(readings[time].iloc[0])
    return [time, *clocks] if has_clock else [time]


def is_named_as_time(name: object) -> bool:
    return bool(_NAMED_AS_TIME.fullmatch(str(name)))


def joined(columns: list[pd.Series]) -> pd.Series:
    """The columns of a time as one, such as `2024 q1` or `31/01/2024 18:00`."""

    def texts(cells: pd.Series) -> pd.Series:
        spelled = cells.map(level_name, na_action="ignore").astype("string")
        return spelled.str.replace(
            r"^(\d+)$", _MARKED.get(str(cells.name).lower(), r"\1"), regex=True
        )

    first, *others = columns
    return texts(first).str.cat(list(map(texts, others)), " ") if others else first


def _is_time_by_name(cells: pd.Series) -> bool:
    """Numbers that are no dates, such as seconds from the start, are left to `counts.py`."""
    if not is_named_as_time(cells.name) or cells.isna().all():
        return False
    if str(cells.name).lower() in ("date", "datum", "fecha"):
        return True
    if cells.dtype.kind not in "fiu":
        return bool(re.search(r"\d{4}|\d\D+\d", str(cells.dropna().iloc[0])))
    with suppress(InputError):
        return bool(read_times(cells.dropna()).clock.year.isin(range(1600, 2200)).all())
    return False


def _is_time_by_shape(cells: pd.Series) -> bool:
    """Such as 20240131 or 31/01. Measurements are never all valid dates, and levels recur."""
    first = level_name(cells.iloc[0])
    if cells.dtype.kind not in "fiu":
        return bool(_SHORT_DATE.fullmatch(first)) and cells.is_unique
    is_epoch = bool(_NAMED_AS_EPOCH.fullmatch(str(cells.name)) and re.fullmatch(r"\d{10,}", first))
    if is_epoch or _COMPACT_DATE.fullmatch(first):
        with suppress(InputError):
            return cells.nunique() > 2 and (read_times(cells).format != EPOCH or is_epoch)
    return False


def require_one_series_of_rows(others: pd.DataFrame, values: pd.DataFrame) -> None:
    """`require_one_series`, where there are no times. A count such as `day` stands in for them.

    Only a label that has each count once can name a series.
    """
    texts = others.select_dtypes(exclude="number")
    for name in others.select_dtypes("number"):
        if is_named_as_time(name):
            labels = texts[[each for each in texts if not others.duplicated([name, each]).any()]]
            steps = pd.factorize(others[name])[0]
            require_one_series(labels, values, pd.DatetimeIndex(steps), steps, averaged=True)


def require_one_series(
    others: pd.DataFrame,
    values: pd.DataFrame,
    times: pd.DatetimeIndex,
    periods: NDArray[np.int64],
    averaged: bool,
) -> None:
    """Refuse to average readings that belong to several series.

    A label gives them away by changing between nearly all the readings that share a time or a
    period. `others` are the columns that have no role.
    """
    order = np.argsort(times, kind="stable")
    same_time, same_period = np.diff(times.asi8[order]) == 0, np.diff(periods[order]) == 0
    if not same_period.any():
        return
    # A clock that is put back repeats an hour a year, and a logger may write a row twice.
    differ = np.nan_to_num(np.diff(values.to_numpy()[order], axis=0)).any(axis=1)
    clash = int((same_time & differ).sum()) > max(len(order) / 100, 1)
    for name, cells in others.items():
        codes, labels = pd.factorize(cells)
        if 2 * len(labels) > len(cells) or holds_times(cells):
            continue
        is_text = cells.dtype.kind == "O" and not any(
            map(_CALENDAR_WORD.fullmatch, map(str, labels))
        )
        is_code = cells.dtype.kind in "fiu" and clash and not (labels % 1).any()
        changes = np.diff(codes[order]) != 0
        for together in [same_time] * (is_text or is_code) + [same_period] * is_text:
            if together.any() and changes[together].mean() > 0.9:
                raise InputError(
                    f"column {name!r} tells several series apart: give --series {name} to forecast "
                    f"each, or --drop {name} and a --period to average them"
                )
    if clash and not averaged:
        raise InputError(
            f"several readings have the time {times[order][(same_time & differ).argmax()]}: name "
            "the column that tells their series apart with --series, or a --period to average them"
        )
