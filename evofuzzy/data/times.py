"""Reading a column of times, with one format for all its dates."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evofuzzy.errors import InputError
from evofuzzy.levels import level_name

WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)(?:s|rs?|(?:s|nes|rs|ur)?day)?"
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:tember|t)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_CLOCK = r"\d{1,2}(?::\d\d(?::\d\d(?:[.,]\d+)?)?|\.\d\d\.\d\d)(?: ?[ap]m)?|\d{1,2} ?[ap]m"
_ZONE = r"z|(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?|[a-z]{2,4}"
_DAY, _YEAR = r"\d{1,2}(?:st|nd|rd|th)?", r"(?:19|20)\d\d"
CLOCK_ALONE = re.compile(_CLOCK, re.IGNORECASE)
DAY_OF_A_YEAR = re.compile(rf"{_DAY}\W*{MONTH}|{MONTH}\W*{_DAY}", re.IGNORECASE)
LIKE_A_TIME = re.compile(
    rf"""(?:{WEEKDAY}\W+)?
        (?: \d{{1,4}} ([-/.])\ ? \d{{1,2}} \1\ ? \d{{1,4}}
          | (?:{_DAY}|\d{{4}}) \W* {MONTH} (?:\W*\d+)? | {MONTH} \W* \d+ (?:\w\w)? (?:\W+\d+)?
          | {_DAY} \W+ [^\W\d]{{3,}} \W+ {_YEAR}
          | {_YEAR} (?:[-/m](?:0?[1-9]|1[0-2]) | \W?[qw]\d\d?) | (?:\d\d?[-/]|q[1-4]\W?) {_YEAR}
          | {_YEAR} [_年] \d\d? [_月] (?:\d\d?日?)? | \d{{8}}(?=[ t_:]\d\d:?\d\d)
        ) (?:[ t,_:].*)? | \d{{1,2}} (?: :\d\d.{{0,12}} )""",
    re.IGNORECASE | re.VERBOSE,
)
_PARTS = (
    rf"(?s)^(?P<date>.*?)(?:(?:,? +(?:at )?|[t_])(?P<clock>{_CLOCK}) ?(?P<zone>{_ZONE})?"
    r"(?P<year> \d{4})?)?$"
)
_ORDERS = ("Ymd", "dmY", "mdY", "dmy", "mdy", "ymd", "Ym", "mY", "Y")
_ORDERS_WITH_NAMES = ("dmY", "mdY", "Ymd", "dmy", "mdy", "ymd", "mY", "Ym", "my")
_COMPACT = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
EPOCH = "%s"
"""Seconds since 1970, or milliseconds."""


class Times(NamedTuple):
    clock: pd.DatetimeIndex
    """As the file shows them."""
    utc: pd.DatetimeIndex
    """The same, for times that have no offset."""
    format: str | None


def holds_times(cells: pd.Series) -> bool:
    """Whether most of the first cells look like times. They may still prove unreadable."""
    if cells.dtype.kind != "O":
        return cells.dtype.kind in "mM"
    first = cells.dropna().head(50)
    return 2 * sum(bool(LIKE_A_TIME.fullmatch(str(cell))) for cell in first) > len(first)


def read_times(
    cells: pd.Series, time_format: str | None = None, *, fallback: str | None = None
) -> Times:
    """`time_format` must fit, whereas `fallback` holds if it fits. Either may omit the clock."""
    if cells.isna().any():
        raise _unreadable(cells, cells.isna().to_numpy().argmax(), "is empty")
    if cells.dtype.kind == "M":
        times = pd.DatetimeIndex(cells)
        utc = times.tz_convert(None) if times.tz else times
        return Times(times.tz_localize(None), utc, time_format or fallback)
    codes, distinct = pd.factorize(cells)
    if cells.dtype.kind == "f" and (distinct % 1).any():  # as a number, 2019.10 lost its zero
        distinct = distinct.map(lambda cell: np.format_float_positional(cell, min_digits=2))
    texts = pa.array([level_name(cell).strip().lower() for cell in distinct], pa.string())
    date, clock, zone, year = pc.extract_regex(texts, _PARTS).flatten()
    date_codes, dates = pd.factorize(pc.binary_join_element_wise(date, year, "").to_pandas())
    day_format, days = _one_format(dates, time_format, fallback, cells, date_codes[codes])
    since_midnight, offsets = _durations(clock, _clock), _durations(zone, _offset)
    zones = {name for name in zone.unique().to_pylist() if not re.search(r"\d|^z$|utc|gmt", name)}
    if len(zones) > 1 or (zones and offsets.any()):
        raise InputError(
            f"column {cells.name!r} mixes time zones: give every time an offset such as +01:00"
        )
    times = (days[date_codes] + since_midnight)[codes]
    if times.hasnans:
        raise _unreadable(cells, times.isna().argmax(), "is not a time of day")
    return Times(times, times - offsets[codes], day_format)


def _one_format(
    dates: pd.Index, given: str | None, fallback: str | None, cells: pd.Series, codes: np.ndarray
) -> tuple[str, pd.DatetimeIndex]:
    """The format that fits every date, and the days that it gives."""
    known = _for_dates(usual) if (usual := given or fallback) else []
    formats = known if given else [*known, *_formats(dates[0])]
    tried = {each: _dates(dates, each) for each in formats}
    fits = {each: days for each, days in tried.items() if not days.hasnans}
    if not fits:
        nearest = min(tried.values(), key=lambda days: days.isna().sum(), default=None)
        place = 0 if nearest is None else nearest.isna()[codes].argmax()
        cause = f"does not fit {given}" if given else "is not a time in the column's format"
        raise _unreadable(cells, place, f"{cause}: mend it, give --time-format, or --drop it")
    (first, days), *others = fits.items()
    if first not in known and "%y" in first and "%d" not in first and _may_be_days(days.year):
        cause = f"may lack its year: add the years, or give --time-format '{first}' if it has one"
        raise _unreadable(cells, 0, cause)
    for other, rival in others if first not in known else ():
        # 30/05/21 always fits year first too, but then scatters the rows over the decades.
        is_scattered = other.startswith("%y") and np.ptp(rival.values) >= np.ptp(days.values)
        if not (rival.equals(days) or is_scattered):
            flags = f"--time-format '{first}' or --time-format '{other}'"
            raise _unreadable(cells, (rival != days)[codes].argmax(), f"is ambiguous: give {flags}")
    return first, days


def _may_be_days(years: pd.Index) -> bool:
    """`Jan 31` reads as January 2031, but then the year changes from most rows to the next."""
    return bool((years % 100 <= 31).all() and 2 * np.count_nonzero(np.diff(years)) > len(years))


def _for_dates(time_format: str) -> list[str]:
    """To match `_plain` dates: whole, for a clock that is spelled unusually, and without it."""
    plain = re.sub(r"%[aA]\W*", "", time_format).replace("%B", "%b")
    return [plain, re.sub(r"(?:,? +|[T_])%[HI](?:\W?%[MSfpzZ]|Z)*", "", plain)]


def _formats(date: str) -> list[str]:
    """Every format that a date could have."""
    date = _plain(pd.Index([date]))[0]
    if date.isdecimal() and len(date) > 4:
        return [_COMPACT.get(len(date), EPOCH), *[EPOCH] * (len(date) == 10)]
    if re.fullmatch(r"\d{8}t\d{6}z?", date):
        return [f"%Y%m%dt%H%M%S{date[15:]}"]
    if week := re.fullmatch(r"\d{4}(\W?w)\d\d?-\d", date):
        return [f"%G{week[1]}%V-%u"]
    field = r"\d+|[a-z]{3,}|[a-ln-pr-z]"  # in 2024m01 and 2024q1 the letter is no field
    fields, between = re.findall(field, date), re.split(field, date.replace("%", "%%"))
    orders = _ORDERS if all(map(str.isdecimal, fields)) else _ORDERS_WITH_NAMES
    formats = []
    for order in (order for order in orders if len(order) == len(fields)):
        codes = [
            f"%{'b' if f.isalpha() and c == 'm' else c}" for f, c in zip(fields, order, strict=True)
        ]
        formats.append("".join(a + b for a, b in zip(between, [*codes, ""], strict=True)))
    return formats


def _plain(dates: pd.Index) -> pd.Index:
    """Without weekdays and ordinals; with months cut to three letters, quarters as their first
    months, and weeks as their Mondays."""
    dates = dates.str.replace(rf"\b{WEEKDAY}\b\W*|(?<=\d)(?:st|nd|rd|th)\b", "", regex=True)
    dates = dates.str.replace(rf"{MONTH}\.?", lambda month: month[0][:3], regex=True)
    dates = dates.str.replace(r"(w\d\d?)$", r"\1-1", regex=True)
    return dates.str.replace(
        r"q([1-4])", lambda quarter: f"q{3 * int(quarter[1]) - 2}", regex=True
    ).str.strip(" ,")


def _dates(dates: pd.Index, time_format: str) -> pd.DatetimeIndex:
    """NaT where the format does not fit, or gives another weekday than the one that is written."""
    if time_format == EPOCH:
        unit, digits = ("ms", r"\d{12,13}") if len(dates[0]) > 10 else ("s", r"\d{9,10}")
        return pd.to_datetime(pd.to_numeric(dates.where(dates.str.fullmatch(digits))), unit=unit)
    try:
        days = pd.to_datetime(_plain(dates), format=time_format, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise InputError(f"{time_format!r} is not a time format like %d/%m/%Y ({error})") from None
    written = dates.str.extract(rf"\b({WEEKDAY})\b", expand=False).str[:3]
    agrees = written.isna() | (written == days.day_name().str[:3].str.lower())
    return days.tz_localize(None).where(agrees & (days.year >= 1000))


def _durations(texts: pa.Array, seconds: Callable[[str], float]) -> pd.TimedeltaIndex:
    codes, distinct = pd.factorize(texts.to_pandas())
    return (
        pd.to_timedelta([seconds(text) for text in distinct], "s").round("us").as_unit("us")[codes]
    )


def _clock(text: str) -> float:
    fields = re.split(r"[:.]", text.rstrip(" apm") or "0", maxsplit=2)
    hour, minute, second = (float(f.replace(",", ".")) for f in [*fields, "0", "0"][:3])
    if text.endswith("m"):
        hour = hour % 12 + 12 * text.endswith("pm") if hour <= 12 else np.nan
    return 3600 * hour + 60 * minute + second if hour <= 24 and minute < 60 else np.nan


def _offset(zone: str) -> float:
    if not (found := re.search(r"([+-])(\d\d?):?(\d\d)?$", zone)):
        return 0
    return int(f"{found[1]}1") * (3600 * int(found[2]) + 60 * int(found[3] or 0))


def _unreadable(cells: pd.Series, place: int, cause: str) -> InputError:
    cell = "the time" if pd.isna(cells.iloc[place]) else repr(level_name(cells.iloc[place]))
    where = f"{cells.index.name or 'row'} {cells.index[place]}"
    return InputError(f"column {cells.name!r}, {where}: {cell} {cause}")
