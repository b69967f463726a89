"""A forecast's page, and the commands that open its folder."""

import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from tests.report.made_up import TARGET


def test_it_follows_the_picked_series(browser, forecast, run):
    systems = ef.Forecaster.load(forecast.folder / "forecaster.json").model
    comparisons = pd.read_csv(forecast.folder / "comparison.csv").groupby("series", sort=False)
    browser.open(forecast.page)
    assert "; in steps of 6 hours." in browser.text("main")
    assert browser.texts("#picker option") == list(systems)
    for place, (system, (_, table)) in enumerate(zip(systems.values(), comparisons, strict=True)):
        errors = np.sqrt(2 * table.set_index("model")["test_free_run_half_mse"])
        answer = browser.pick(series=place).text("#verdict > p")
        own = errors[table["chosen"].to_numpy()].item()
        assert f"up to 1 day ahead, have a typical error of {own:#.3g}." in answer
        assert f"the {errors['persistence']:#.3g} of repeating the last reading" in answer
        assert browser.texts("#rules .place + span") == system.rule_texts()
        assert browser.texts("#verdict .x-ticks span")[-1] == "2024-01-30 18:00"
        row = dict(browser.each("form [name]", "[element.name, Number(element.value)]"))
        shown = float(browser.each(".prediction", "element.value")[0])
        assert shown == pytest.approx(system.predict(row)[0])
    shutil.copy(forecast.data, "readings.csv")
    assert len(run(*shlex.split(browser.text("#commands code"))[1:]).out.splitlines()) == 1 + 2 * 4


def test_show_opens_the_folder(forecast, run):
    done = run("show", forecast.folder)
    assert (forecast.folder / "rules.txt").read_text("utf-8") in done.out
    assert "persistence" in done.out
    assert f"THEN {TARGET}" in run("show", forecast.folder / "forecaster.json").out
    for refused in run("show", forecast.folder, "--index", 0), run("predict", forecast.folder, "x"):
        assert (refused.status, "evofuzzy forecast" in refused.err) == (2, True)


def test_report_writes_the_page_again(forecast, run):
    shutil.copytree(forecast.folder, "copy", ignore=shutil.ignore_patterns("report.html"))
    assert "persistence" in run("report", "copy").out
    page = Path("copy/report.html").read_text("utf-8")
    assert page == forecast.page.read_text("utf-8")

    # Version 0.1 stored no horizon.
    table = pd.read_csv("copy/comparison.csv", dtype=str)
    table.drop(columns="horizon").to_csv("copy/comparison.csv", index=False)
    assert run("report", "copy").status == 0
    assert "day ahead" not in Path("copy/report.html").read_text("utf-8")

    for damaged in table.drop(columns="chosen"), table.assign(rules="x"), table[:-1]:
        damaged.to_csv("copy/comparison.csv", index=False)
        done = run("report", "copy")
        assert (done.status, "comparison.csv is not as" in done.err) == (2, True)
