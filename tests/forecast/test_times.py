import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import evofuzzy as ef
from evofuzzy.data.load import load_table
from evofuzzy.data.table import Reading
from evofuzzy.data.times import holds_times, read_times
from evofuzzy.forecast.periods import period_of
from evofuzzy.forecast.series import Recipe, recipe_for

FILES = Path(__file__).parents[1] / "data" / "everyday"
RELEASED = Path(__file__).parents[1] / "released" / "version-1"


def ramp(times, **more):
    return pd.DataFrame({"when": times, **more, "y": np.arange(len(times), dtype=float)})


def next_of(tmp_path, readings, period=None, **options):
    """The time and the value that follow a file's, with every column's role left to be found."""
    readings.to_csv(tmp_path / "series.csv", index=False)
    table = load_table(tmp_path / "series.csv", **options)
    recipe = recipe_for(table, None, Reading(**options), period=period).settled(table.frame)
    model = LinearRegression().fit(*recipe.table(recipe.series(table.frame)))
    ((time, value),) = ef.Forecaster(recipe, model).forecast(table.frame).items()
    return time, round(value, 6)


@pytest.mark.parametrize(
    "spelling",
    [
        *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d/%m/%y", "%-m/%-d/%Y", "%Y%m%d"),
        *("%a %d/%m/%Y", "%d-%^b-%Y", "%d-%b-%y", "%B %-d, %Y", "%A, %-d %B %Y", "%d%^b%Y"),
        *("%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%Y-%m-%dT%H:%M:%S.000Z", "%b %-dth, %Y"),
        *("%a, %d %b %Y %H:%M:%S GMT", "%Y-%m-%d %H:%M:%S -0500", "%Y%m%dT%H%M%SZ"),
        *("%a %b %d %H:%M:%S %Y", "%d. %m. %Y", "%Y%m%d %H:%M"),
    ],
)
def test_any_one_spelling_of_dates_newest_first(tmp_path, spelling):
    days = pd.date_range("2021-01-01", "2021-05-30")
    readings = ramp([day.strftime(spelling) for day in days]).rename(columns={"when": "date"})
    assert next_of(tmp_path, readings[::-1]) == (pd.Timestamp("2021-05-31"), 150)


@pytest.mark.parametrize(
    ("step", "spelling", "following"),
    [
        ("MS", "%Y-%m", "2023-01-01"),
        ("MS", "%b-%y", "2023-01-01"),
        ("MS", "%B %Y", "2023-01-01"),
        ("MS", "%m/%Y", "2023-01-01"),
        ("MS", "%YM%m", "2023-01-01"),
        ("MS", "%Y%m", "2023-01-01"),
        ("ME", "%d/%m/%Y", "2023-01-31"),
        ("BME", "%Y-%m-%d", "2023-01-31"),
        ("BMS", "%Y-%m-%d", "2023-01-01"),
        ("MS", "%Y-%m-15", "2023-01-15"),
        ("QE", "%Y-%m-%d", "2029-03-31"),
        ("QS", "%Y-Q{quarter}", "2029-01-01"),
        ("QS", "Q{quarter} %Y", "2029-01-01"),
        ("YS", "%Y", "2056-01-01"),
        ("YE", "%Y-%m-%d", "2056-12-31"),
        ("28D", "%Y-%m-%d", "2022-10-05"),
        ("W-MON", "%G-W%V", "2020-09-14"),
        ("B", "%Y-%m-%d", "2020-02-20"),
        ("h", "%d %b %Y %-I %p", "2020-01-02 12:00"),
    ],
)
def test_calendar_periods(tmp_path, step, spelling, following):
    times = pd.date_range("2020-01-01", periods=36, freq=step)
    texts = [time.strftime(spelling).format(quarter=time.quarter) for time in times]
    readings = ramp(texts).rename(columns={"when": "period"}).drop([7, 20])
    assert next_of(tmp_path, readings) == (pd.Timestamp(following), 36)


@pytest.mark.parametrize(
    ("name", "spell"),
    [
        ("when", lambda day: f"{day:%Y%m%d}"),
        ("when", lambda day: f"{day:%Y%m%d%H%M}"),
        ("when", lambda day: f"{day:%Y_%m_%d}"),
        ("when", lambda day: f"{day.year}年{day.month}月{day.day}日"),
        ("ts", lambda day: day.value // 10**9),
        ("timestamp", lambda day: day.value // 10**6),
    ],
)
def test_dates_of_digits_alone_need_no_usual_name(tmp_path, name, spell):
    readings = ramp(list(map(spell, pd.date_range("2021-01-01", "2021-05-30"))))
    newest_first = readings.rename(columns={"when": name})[::-1]
    assert next_of(tmp_path, newest_first) == (pd.Timestamp("2021-05-31"), 150)


def test_october_as_a_number_is_not_january():
    assert read_times(pd.Series([2019.09, 2019.10, 2019.11])).clock.month.tolist() == [9, 10, 11]


@pytest.mark.parametrize("spelling", ["%b %d", "%d/%m", "%Y-%j", "%d%b%Y:%H:%M:%S"])
def test_dates_that_cannot_be_placed_are_not_passed_over(tmp_path, spelling):
    with pytest.raises(ef.InputError, match=r"column 'when', line \d+.*--time-format"):
        next_of(tmp_path, ramp(pd.date_range("2021-01-01", periods=60).strftime(spelling)))


DAYS = pd.date_range("2024-01-01", periods=60)


@pytest.mark.parametrize(
    "cells",
    [
        *map(DAYS.strftime, ["%d.%m.", "D%y%m%d", "%d%m%Y", "%y%m%d"]),
        [f"Week {number}" for number in range(60)],
        np.arange(45_292, 45_232, -1),
        np.r_[0:30, 35:65],
    ],
)
def test_what_may_be_a_time_is_not_taken_for_even_steps(tmp_path, cells):
    with pytest.raises(ef.InputError, match=r"'when'.*may tell the time.*--drop when"):
        next_of(tmp_path, ramp(cells))


def test_a_row_number_a_meter_and_a_label_tell_no_time(tmp_path):
    meter = np.random.default_rng(0).random(60).cumsum()
    readings = ramp(range(60), meter=meter, shift=["1st", "2nd", "3rd"] * 20)
    assert next_of(tmp_path, readings) == (60, 60)


@pytest.mark.parametrize(("name", "step"), [("t", 1), ("Time (s)", 0.25), ("year", 1 / 12)])
def test_a_count_shows_the_gaps(tmp_path, name, step):
    readings = ramp((2000 * (name == "year") + step * np.arange(60)).round(2))
    assert next_of(tmp_path, readings.rename(columns={"when": name}).drop([7, 8, 30])) == (60, 60)


def test_a_count_that_is_named_orders_the_rows(run):
    ramp(45_000 + np.arange(90)).drop([7, 30])[::-1].to_csv("rows.csv", index=False)
    assert "--time when" in run("forecast", "rows.csv").err
    assert (
        "in steps of 1 in when" in run("forecast", "rows.csv", "--time", "when", "--out", "out").err
    )
    printed = pd.read_csv(io.StringIO(run("forecast", "rows.csv", "--model", "out").out))
    assert printed["prediction"].tolist() == pytest.approx([90], abs=0.1)


def test_a_count_in_the_last_column_is_not_taken_for_the_target(run):
    flow = np.random.default_rng(0).random(60)
    pd.DataFrame({"flow": flow, "seconds": 30 * np.arange(60)}).to_csv("rows.csv", index=False)
    assert "'seconds', is no target" in run("forecast", "rows.csv").err


def test_an_hour_completes_a_date(tmp_path):
    hours = pd.date_range("2024-03-13", periods=50, freq="h")
    readings = ramp(hours.strftime("%d/%m/%Y"), Hour=hours.hour)
    assert next_of(tmp_path, readings) == (pd.Timestamp("2024-03-15 02:00"), 50)


def test_series_that_share_a_count_are_not_run_together():
    readings = pd.DataFrame({"day": np.arange(30).repeat(2), "shop": ["a", "b"] * 30, "y": 1.0})
    with pytest.raises(ef.InputError, match="--series shop"):
        Recipe("y").series(readings)
    assert len(Recipe("y").series(readings.assign(day=np.arange(60) // 10))) == 60


def test_a_week_of_other_working_days(tmp_path):
    days = pd.bdate_range("2024-01-07", periods=30, freq="C", weekmask="Sun Mon Tue Wed Thu")
    assert next_of(tmp_path, ramp(days)) == (pd.Timestamp("2024-02-18"), 30)


def test_days_are_averaged_over_calendar_months():
    means = Recipe("y", "when", "month").series(ramp(pd.date_range("2023-01-01", "2023-03-31")))
    assert means["y"].rename(lambda time: f"{time:%m-%d}").to_dict() == {
        "01-01": 15,
        "02-01": 44.5,
        "03-01": 74,
    }


def test_where_both_orders_fit_the_user_is_asked(tmp_path):
    readings = ramp(pd.date_range("2020-01-01", periods=24, freq="MS").strftime("%d/%m/%Y"))
    with pytest.raises(ef.InputError, match=r"line 3: '01/02/2020'.*--time-format '%d/%m/%Y'"):
        next_of(tmp_path, readings)
    assert next_of(tmp_path, readings, time_format="%d/%m/%Y") == (pd.Timestamp("2022-01-01"), 24)
    with pytest.raises(ef.InputError, match="does not fit %Y-%m"):
        next_of(tmp_path, readings, time_format="%Y-%m")


def test_weekdays_settle_the_order():
    cells = pd.Series(["Mon 01/01/2024", "Tue 02/01/2024", "Wed 03/01/2024"])
    assert read_times(cells).clock.tolist() == pd.date_range("2024-01-01", periods=3).tolist()


def test_a_format_may_spell_out_the_clock():
    cells = pd.Series(["01/02/2024 18:30", "01/02/2024 19:30"])
    for text, spelling in (
        (cells, "%d/%m/%Y %H:%M"),
        (cells.str.replace(":", "h"), "%d/%m/%Y %Hh%M"),
    ):
        assert read_times(text, spelling).clock[1] == pd.Timestamp("2024-02-01 19:30")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["13/01/2024", "01/14/2024", "15/01/2024"], "line 3: '01/14/2024'.*--time-format"),
        (["2024-02-28", "2024-02-29", "2024-02-30"], "line 4: '2024-02-30'"),
        (["2024-02-28", "soon", "2024-03-01"], "line 3: 'soon'"),
        (["2024-02-28", None, "2024-03-01"], "line 3: the time is empty"),
        (["1. Mai 2021", "2. Mai 2021", "3. Mai 2021"], "line 2: '1. Mai 2021'"),
        (["2024-02-28 10:00", "2024-02-28 10:70", "2024-02-28 11:00"], "line 3"),
    ],
)
def test_what_looks_like_times_must_be_read(tmp_path, cells, message):
    with pytest.raises(ef.InputError, match=message):
        next_of(tmp_path, ramp(cells))


@pytest.mark.parametrize("cell", ["10-20", "mar", "May", "1.5", "B12", "Market 2", "18 Main 2"])
def test_other_text_is_no_time(cell):
    assert not holds_times(pd.Series([cell]))


def test_hours_run_on_through_a_change_of_clocks(tmp_path):
    hours = pd.date_range("2021-10-30", periods=50, freq="h", tz="Europe/Berlin")
    assert next_of(tmp_path, ramp(hours)) == (pd.Timestamp("2021-11-01 01:00"), 50)
    days = Recipe("y", "when", "1D").series(ramp(hours))["y"]
    assert days.tolist() == [11.5, 36, 49]


def test_dates_and_times_in_two_columns(tmp_path):
    hours = pd.date_range("2004-03-12 18:00", periods=30, freq="h")
    readings = ramp(hours.strftime("%d/%m/%Y"), clock=hours.strftime("%H.%M.%S"))
    assert next_of(tmp_path, readings) == (pd.Timestamp("2004-03-14"), 30)


def test_a_year_and_its_months_or_quarters_in_two_columns(tmp_path):
    months = pd.date_range("2020-01-01", periods=30, freq="MS")
    for month in months.month, months.strftime("%b"):
        readings = ramp(months.year, Month=month).rename(columns={"when": "Year"})
        assert next_of(tmp_path, readings[::-1]) == (pd.Timestamp("2022-07-01"), 30)
    readings = ramp(months.year[::3], quarter=months.quarter[::3]).rename(columns={"when": "year"})
    assert next_of(tmp_path, readings) == (pd.Timestamp("2022-07-01"), 10)


def test_numbers_under_the_name_of_a_time(tmp_path):
    def named(numbers, name):
        return ramp(numbers).rename(columns={"when": name})

    seconds = named(1_700_000_040 + 60 * np.arange(10), "timestamp")
    assert next_of(tmp_path, seconds[::-1]) == (pd.Timestamp("2023-11-14 22:24"), 10)
    assert next_of(tmp_path, named(np.arange(10), "time")) == (10, 10)
    for readings in named(np.arange(10), "time")[::-1], named(45_000 + np.arange(10), "date"):
        with pytest.raises(ef.InputError, match=r"is not a time|may tell the time"):
            next_of(tmp_path, readings)


@pytest.mark.parametrize(
    ("name", "options", "time", "value"),
    [
        ("newest_first.csv", [], "2021-05-31", 150),
        ("dayfirst.csv", [], "2021-05-31", 150),
        ("monthly.csv", [], "2020-01-01", 47),
        ("weekdays.csv", ["--lags", 5], "2021-08-02", 50),
        ("local_days.csv", [], "2021-05-31", 51),
    ],
)
def test_everyday_series(run, name, options, time, value):
    done = run("forecast", FILES / name, *options, "--out", "out")
    assert done.status == 0, done.err
    printed = run("forecast", FILES / name, "--model", "out").out.splitlines()[1].split(",")
    assert (printed[0], float(printed[1])) == (time, pytest.approx(value, abs=3))


def test_the_forecaster_file_holds_how_its_table_was_read(run):
    days = pd.date_range("2021-01-01", periods=90).strftime("%d/%m/%Y")
    readings = ramp(days).assign(y=lambda frame: 1000.5 + frame["y"])
    readings.to_csv("de.csv", sep=";", decimal=",", index=False)
    run("forecast", "de.csv", "--missing", "-200", "--out", "out")
    assert json.loads(Path("out/forecaster.json").read_text())["version"] == 2
    Path("out/forecaster.json").rename("copy.json")
    Path("new.csv").write_text("when;y\n01/02/2021;1.030\n02/02/2021;-200\n")
    time, value = run("forecast", "new.csv", "--model", "copy.json").out.split()[1].split(",")
    assert (time, float(value)) == ("2021-02-02", pytest.approx(1031, abs=0.5))


def test_a_forecaster_of_version_1_still_counts_in_utc():
    readings = pd.read_csv(RELEASED / "readings.csv")
    readings["time"] += "+02:00"
    forecast = ef.Forecaster.load(RELEASED / "forecaster.json").forecast(readings)
    assert forecast.index[0] == pd.Timestamp("2024-01-13 04:00")


def test_several_series_are_forecast_each_on_its_own(run):
    pumps = FILES / "two_pumps.csv"
    for options in [], ["--period", "2h"]:
        assert "--series pump" in run("forecast", pumps, *options).err
    done = run("forecast", pumps, "--series", "pump", "--out", "out")
    assert done.status == 0, done.err
    printed = pd.read_csv(io.StringIO(run("forecast", pumps, "--model", "out").out))
    assert printed["time"].tolist() == ["2021-01-04 08:00:00"] * 2
    assert dict(zip(printed["pump"], printed["prediction"], strict=True)) == pytest.approx(
        {"A": 10, "B": 1000}, abs=4
    )
    Path("new.csv").write_text(pumps.read_text().replace("B", "C"))
    assert "pump 'C': there is no model" in run("forecast", "new.csv", "--model", "out").err


@pytest.mark.parametrize(
    ("labels", "minutes", "period"),
    [([1, 2], 0, None), ([1, 2], 0, "2h"), (["a", "b"], 1, "1h"), ([0.5, 0.5], 0, None)],
)
def test_series_are_never_averaged_in_silence(tmp_path, labels, minutes, period):
    hours = pd.date_range("2024-01-01", periods=20, freq="h")
    times = hours.append(hours + pd.Timedelta(minutes=minutes))
    with pytest.raises(ef.InputError, match="--series"):
        next_of(tmp_path, ramp(times, pump=np.repeat(labels, 20)), period)


def test_a_state_that_changes_now_and_then_is_no_series(tmp_path):
    readings = ramp(pd.date_range("2024-01-01", periods=40, freq="h"), mode=list("aaabbbbb") * 5)
    assert next_of(tmp_path, readings, "2h")[1] == 40.5


def test_a_column_of_repeated_numbers_is_no_series(tmp_path):
    readings = ramp(pd.date_range("2024-01-01", periods=40, freq="h"), sun=[0.0, 0.5] * 20)
    assert next_of(tmp_path, readings, "2h")[1] == 40.5


def test_several_series_from_python():
    days = pd.date_range("2024-01-01", periods=20)
    readings = pd.concat(
        [ramp(days, pump=7), ramp(days[:10], pump=8).assign(y=2.0 ** np.arange(10))]
    )
    forecaster = ef.Forecaster.fit(LinearRegression(), readings, "y", time="when", series="pump")
    expected = {("7", pd.Timestamp("2024-01-21")): 20, ("8", days[10]): 1024}
    assert forecaster.forecast(readings).to_dict() == pytest.approx(expected)
    assert forecaster.simulate(readings, 1).loc[("8", days[3]), 1] == pytest.approx(8)


def test_a_split_by_time_reads_the_same_dates(tmp_path):
    for train, test in ef.load_dataset(FILES / "newest_first.csv").folds("time:date"):
        assert train.y.index.min() > test.y.index.max()
    months = pd.date_range("2020-01-01", periods=12, freq="MS").strftime("%d/%m/%Y")
    ramp(months, x=1)[::-1].to_csv(path := tmp_path / "months.csv", index=False)
    with pytest.raises(ef.InputError, match="--time-format"):
        ef.load_dataset(path).folds("time:when")
    for train, test in ef.load_dataset(path, time_format="%d/%m/%Y").folds("time:when"):
        assert train.y.max() < test.y.min()


@pytest.mark.parametrize(
    ("period", "one", "twelve"),
    [
        ("0 days 01:00:00", "1 hour", "12 hours"),  # as version 0.1 stored it
        ("90min", "90 minutes", "18 hours"),
        ("2h", "2 hours", "1 day"),
        ("1.5s", "1500 milliseconds", "18 seconds"),
        ("Q", "3 months", "3 years"),
        ("B", "1 working day", "12 working days"),
    ],
)
def test_a_period_is_said_in_words(period, one, twelve):
    recipe = Recipe("y", "when", period)
    assert (recipe.describe(), recipe.lasting(12)) == (f"y from y(t-1); means over {one}", twelve)
    assert period == "B" or period_of(one) == period_of(period)
