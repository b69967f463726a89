"""Periods: spans of fixed length, calendar months, and working days."""

import re
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.errors import InputError

DAY = pd.Timedelta(days=1)

_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_A_MONDAY = pd.Timestamp("1970-01-05")
_MEAN_MONTH = 30.44 * DAY
_UNITS = "day", "hour", "minute", "second", "millisecond", "microsecond", "nanosecond"
_MONTHS = re.compile(r"(\d*) ?(?:(M[SE]?|months?)|(Q[SE]?|quarters?)|(Y[SE]?|years?))")


class Slots(NamedTuple):
    numbers: NDArray[np.int64]
    """For each time its period, counted from the earliest."""
    start: pd.Timestamp
    step: pd.DateOffset | pd.Timedelta


class Span(NamedTuple):
    length: pd.Timedelta

    def in_words(self, count: int = 1) -> str:
        """So many periods, in the largest unit that they fill whole."""
        span = count * self.length
        unit = next(each for each in _UNITS if not span % pd.Timedelta(f"1 {each}"))
        return _counted(span // pd.Timedelta(f"1 {unit}"), unit)

    def slots(self, times: pd.DatetimeIndex, averaged: bool) -> Slots:
        origin = _A_MONDAY if averaged else times.max().round(_grain(self.length))
        since = times - origin if averaged else (times - origin).round(self.length)
        numbers = np.asarray(since // self.length)
        return Slots(numbers - numbers.min(), origin + numbers.min() * self.length, self.length)


class Months(NamedTuple):
    number: int

    @property
    def length(self) -> pd.Timedelta:
        return self.number * _MEAN_MONTH

    def in_words(self, count: int = 1) -> str:
        years, rest = divmod(months := count * self.number, 12)
        return _counted(months, "month") if rest else _counted(years, "year")

    def slots(self, times: pd.DatetimeIndex, averaged: bool) -> Slots:
        """Readings that keep to one day of the month, or to its end, keep that day."""
        months = times.to_numpy().astype("datetime64[M]").astype(np.int64)
        origin = 0 if averaged else months.max() % self.number
        numbers = (months - origin + (0 if averaged else self.number // 2)) // self.number
        start = pd.Timestamp(np.datetime64(int(origin + numbers.min() * self.number), "M"))
        step = pd.offsets.MonthBegin(self.number)
        is_late = times.day.min() >= 24 and (times.day.nunique() > 1 or times.day[0] > 28)
        if not averaged and (is_late or times.is_month_end.all()):
            start, step = start + pd.offsets.MonthEnd(), pd.offsets.MonthEnd(self.number)
        elif not averaged and times.day.nunique() == 1:
            start, step = start.replace(day=times.day[0]), pd.DateOffset(months=self.number)
        return Slots(numbers - numbers.min(), start, step)


class WorkingDays(NamedTuple):
    week: str
    length: pd.Timedelta = DAY

    def in_words(self, count: int = 1) -> str:
        return _counted(count, "working day")

    def slots(self, times: pd.DatetimeIndex, averaged: bool) -> Slots:
        days = times.to_numpy().astype("datetime64[D]")
        for time in times[~np.is_busday(days, self.week)][:1]:
            raise InputError(f"{time:%A %Y-%m-%d} is not one of the working days, {self.week}")
        step = pd.offsets.CustomBusinessDay(weekmask=self.week)
        return Slots(np.busday_count(days.min(), days, self.week), times.min().normalize(), step)


Period: TypeAlias = Span | Months | WorkingDays
"""Each has a `length`, and puts times in `slots`. A time that is `averaged` goes to the period that
holds it. Otherwise the period is the readings' own step, and a time goes to the nearest."""


def period_of(text: str) -> Period:
    if (found := _MONTHS.fullmatch(text)) and int(found[1] or 1) in range(1, 1201):
        return Months(int(found[1] or 1) * (1 if found[2] else 3 if found[3] else 12))
    if text == "B" or (text.strip() and set(text.split()) <= set(_DAYS)):
        return WorkingDays(" ".join(_DAYS[:5]) if text == "B" else text)
    try:
        length = pd.Timedelta(text)
    except ValueError:
        length = pd.NaT
    if not length >= pd.Timedelta(milliseconds=1):
        raise InputError(f"{text!r} is not a period like 15min, 3h, 1D, month, quarter or year")
    return Span(length)


def usual_period(times: pd.DatetimeIndex) -> str:
    """The readings' own step, as `period_of` reads it."""
    steps = pd.Series(np.diff(times.unique().sort_values()))
    if steps.empty:
        raise InputError("the readings all have the same time")
    step = steps.quantile(0.5, interpolation="lower")
    step = step.round(_grain(step))
    months = round(step / _MEAN_MONTH)
    is_calendar = times.day.nunique() == 1 or (steps.dt.round("D") % step).any()
    if months and abs(step - months * _MEAN_MONTH) < 5 * DAY and is_calendar:
        return Months(months).in_words()
    week = sorted(times.day_of_week.unique())
    # A day that is absent for three weeks on end is a day off, and no gap.
    if step < 7 * DAY and not step % DAY and len(week) < 7 and steps.sum() >= 18 * DAY:
        return " ".join(_DAYS[day] for day in week)
    return Span(step).in_words()


def _counted(count: int, unit: str) -> str:
    return f"{count} {unit}{'s' * (count != 1)}"


def _grain(step: pd.Timedelta) -> str:
    """Clocks jitter, so a step is rounded to a unit well below it."""
    return "min" if step >= pd.Timedelta("5min") else "s" if step >= pd.Timedelta("5s") else "us"
