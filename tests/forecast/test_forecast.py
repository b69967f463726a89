import io

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import evofuzzy as ef
from evofuzzy.forecast.series import Recipe
from evofuzzy.forecast.study import area_error, local_minima, run_study


def boiler(n_rows=240):
    """heat = 0.7 × the last heat - 0.2 × outside now + 0.1 × the last flow + 5, each hour."""
    outside, flow = np.random.default_rng(0).normal(size=(2, n_rows))
    heat = np.full(n_rows, 10.0)
    for now in range(1, n_rows):
        heat[now] = 0.7 * heat[now - 1] - 0.2 * outside[now] + 0.1 * flow[now - 1] + 5
    times = pd.date_range("2024-01-01", periods=n_rows, freq="h")
    return pd.DataFrame({"when": times, "outside": outside, "flow": flow, "heat": heat})


def fitted(readings, regressor=None):
    return ef.Forecaster.fit(
        regressor or LinearRegression(),
        readings,
        "heat",
        time="when",
        known=("outside",),
        inputs=("flow",),
    )


def test_gaps_and_row_order_never_shift_the_lags():
    readings = boiler().drop([5, 6, 90]).sample(frac=1, random_state=0)
    assert fitted(readings).model.coef_ == pytest.approx([0.7, 0.1, -0.2, 0], abs=1e-9)


def test_readings_are_averaged_over_each_period():
    readings = boiler(9).drop([3, 4, 5])
    means = Recipe("heat", "when", "3h").series(readings)["heat"].to_numpy()
    np.testing.assert_allclose(
        means, [readings["heat"][:3].mean(), np.nan, readings["heat"][3:].mean()]
    )


def test_a_free_run_sees_no_future_but_what_is_known_ahead():
    readings, forecaster = boiler(), fitted(boiler())
    runs = forecaster.simulate(readings, 4)
    assert runs[1][1:].to_numpy() == pytest.approx(readings["heat"][1:])
    changed = readings.copy()
    changed.loc[100:, ["heat", "flow"]] = 1e3
    later = forecaster.simulate(changed, 4)
    heat = readings["heat"][99]
    for step in range(1, 5):
        heat = 0.7 * heat - 0.2 * readings["outside"][99 + step] + 0.1 * readings["flow"][99] + 5
        assert later[step].iloc[99 + step] == pytest.approx(heat)


def test_a_saved_forecaster_forecasts_from_new_readings(tmp_path):
    forecaster, new = fitted(boiler(), ef.SubtractiveRegressor()), boiler(30)
    forecaster.save(tmp_path / "f.json")
    new.loc[27:, ["heat", "flow"]] = np.nan
    forecast = ef.Forecaster.load(tmp_path / "f.json").forecast(new)
    assert forecast.index.tolist() == new["when"][27:].tolist()
    assert forecast.iloc[0] == pytest.approx(boiler(30)["heat"][27], abs=1e-3)
    with pytest.raises(ef.InputError, match="'outside' at 2024-01-02 06:00"):
        forecaster.forecast(new, horizon=4)


def test_the_test_period_plays_no_part_in_the_choice():
    readings, recipe = boiler(), Recipe("heat", "when", known=("outside",))
    first = run_study(readings, recipe, 3)
    second = run_study(
        readings.assign(heat=readings["heat"].mask(readings.index >= 192, 0)), recipe, 3
    )
    assert first.forecaster.model.system_ == second.forecaster.model.system_
    assert first.sweep.equals(second.sweep)


def test_local_minima_and_the_area_error():
    errors, rules = pd.Series([1, 5, 3, 4, 2, 2, 6]), pd.Series([40, 9, 8, 5, 3, 3, 1])
    assert local_minima(errors, rules).tolist() == [5, 2]
    assert area_error(pd.Series([2.0, 2, 2]), pd.Series([2.0, 3, 2])) == 0.25


def test_the_heat_load_forecast_beats_persistence(run, shared_data):
    path = shared_data / "series/heatload.csv"
    done = run(
        "forecast",
        path,
        "--target",
        "heatload",
        "--period",
        "3h",
        "--known",
        "Taobs",
        "--out",
        "out",
    )
    assert done.status == 0, done.err
    table = pd.read_csv("out/comparison.csv", index_col="model")
    errors = table["test_free_run_half_mse"]
    assert errors[table["chosen"]].item() < 0.7 * errors["persistence"]
    new = pd.read_csv(path)[:60]
    new.assign(heatload=new["heatload"][:35]).to_csv("new.csv", index=False)
    forecast = pd.read_csv(io.StringIO(run("forecast", "new.csv", "--model", "out").out))
    assert forecast["t"][0] == "2010-12-16 12:00:00"
    assert forecast["prediction"].between(4, 8).all()


@pytest.mark.parametrize(("step", "jitter"), [("7D", 0), ("1h", 3)])
def test_forecasts_fall_on_the_readings_own_grid(step, jitter):
    times = pd.date_range("2024-01-02 06:00", periods=60, freq=step)
    seconds = pd.to_timedelta(np.random.default_rng(0).uniform(-jitter, jitter, 60), "s")
    readings = boiler(60).assign(when=times + seconds)
    forecaster = ef.Forecaster.fit(LinearRegression(), readings, "heat", time="when")
    assert forecaster.forecast(readings).index[0] == times[-1] + pd.Timedelta(step)
