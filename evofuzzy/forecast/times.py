"""Reading timestamps and periods."""

import numpy as np
import pandas as pd

from evofuzzy.errors import InputError


def timestamps(cells: pd.Series) -> pd.DatetimeIndex:
    """Times with an offset from UTC become UTC."""
    text = cells if cells.dtype.kind == "M" else cells.astype("string")
    names_month = cells.astype("string").str.contains("[A-Z][a-z]{2}").all()  # and so is certain
    times = pd.to_datetime(
        text, format="mixed" if names_month else "ISO8601", errors="coerce", utc=True
    )
    if times.isna().any():
        place = times.isna().idxmax()
        raise InputError(
            f"column {cells.name!r}, {cells.index.name or 'row'} {place}: "
            f"{str(cells[place])!r} is not a time like 2024-01-31 18:00"
        )
    return pd.DatetimeIndex(times).tz_localize(None).rename(cells.name)


def usual_step(times: pd.DatetimeIndex) -> pd.Timedelta:
    steps = pd.Series(np.diff(times.unique().sort_values()))
    if steps.empty:
        raise InputError("the readings all have the same time")
    step = steps.quantile(0.5, interpolation="lower")
    step = step.round(grain(step))
    if pd.Timedelta(days=28) <= step:
        raise InputError("months differ in length: --drop the time column, and give rows in order")
    return step


def grain(step: pd.Timedelta) -> str:
    """Clocks jitter, so a step is rounded to a unit well below it."""
    return "min" if step >= pd.Timedelta("5min") else "s" if step >= pd.Timedelta("5s") else "us"


def period_of(text: str) -> pd.Timedelta:
    try:
        period = pd.Timedelta(text)
    except ValueError:
        period = pd.NaT
    if not period >= pd.Timedelta(milliseconds=1):
        raise InputError(f"{text!r} is not a period like 15min, 3h or 1D")
    return period
