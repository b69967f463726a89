"""An experiment's pages say who wins, and open any model of any run."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evofuzzy.experiment.results import Results
from evofuzzy.experiment.store import Store
from evofuzzy.report.curves import curves_of
from evofuzzy.report.experiment.folder import write_report
from tests.report.made_up import MARKUP, METHODS, SETS
from tests.samples import table

RELEASED = Path(__file__).parents[1] / "released/version-1/experiment"


def front_of(store, *identity):
    (cell,) = (c for c in store.cells() if (c.dataset, c.method, c.fold, c.seed) == identity)
    return store.front(cell)


def open_set(browser, page, place):
    browser.open(page).all("#winners a")[place].click()
    browser.until(lambda: browser.texts("#run-title") not in ([], [""]))
    return browser.settled()


def test_who_wins_and_by_how_much(browser, study):
    rows = {row[0]: row[1:] for row in browser.open(study.page).rows("Winners")}
    assert list(rows) == SETS
    assert rows["tied"][0] == f"{METHODS[0]} and {METHODS[1]}"
    chosen, wins = study.fronts[study.fronts["selected"]], pd.Series(0, METHODS)
    for name, own in chosen.groupby("dataset"):
        errors = own.pivot(index=["fold", "seed"], columns="method", values="test_half_mse")
        means = errors.dropna(axis=1).mean().sort_values()
        first, second = means.index[0], means.index[means > means.min()][0]
        wins[means.index[means == means.min()]] += 1
        winner, error, _, runner_up, margin, runs = rows[name]
        assert (first in winner, error, runner_up) == (
            True,
            f"{means[first]:#.3g} half MSE",
            second,
        )
        assert float(margin[:-2]) == pytest.approx(100 - 100 * means[first] / means[second], 0.05)
        assert runs == f"{(errors[first] < errors[second]).sum()} of 4"
    leaders, said = browser.text(".answer").split(" the lowest test error ")
    assert [name in leaders for name in METHODS] == list(wins == wins.max())
    assert said == f"on {wins.max()} of 7 sets."
    assert len(browser.all('[aria-label="Test error"] .best')) == wins.sum()


def test_captions_give_the_true_cause(study):
    page, tables = study.page.read_text("utf-8"), study.folder / "tables"
    assert "large scores 0 for its size" in page
    assert "rules scores 0" not in page
    assert "logarithm" in (tables / "test-error-pairs.md").read_text("utf-8")
    assert "logarithm" not in (tables / "hypervolume-pairs.md").read_text("utf-8")
    assert "Friedman, 7 sets" in page
    assert "1 of 112 cells failed" in page
    assert len(list(study.folder.glob("figures/*-front.png"))) == len(SETS)
    assert (study.folder / "figures/ranks-test-error.png").exists()
    assert pd.read_csv(study.folder / "fronts.csv")["dataset"][0] == f"'{SETS[0]}"


def test_any_model_of_any_run_opens(browser, study, run):
    open_set(browser, study.page, 0).pick(method="rules", fold=2, seed=1)
    front = front_of(study.store, SETS[0], "rules", 2, 1)
    assert len(browser.all("[name=model] option")) == len(front) == 24
    assert browser.pick(model=22).texts("#rules .place + span") == front[22].rule_texts()
    scores = study.fronts.set_index(["dataset", "method", "fold", "seed"]).sort_index()
    error = scores.loc[SETS[0], "rules", 2, 1]["test_half_mse"].iloc[22]
    assert f"Test half MSE {error:.3g}," in browser.text("#front")
    unpack, predict = map(shlex.split, browser.texts("#commands code"))
    subprocess.run([sys.executable, *unpack[1:]], check=True)
    (X := table(5)[0]).to_csv("new.csv", index=False)
    printed = [float(line.split(",")[0]) for line in run(*predict[1:]).out.splitlines()[1:]]
    assert printed == pytest.approx(front[22].predict(X))

    browser.driver.find_element("link text", METHODS[1]).click()
    browser.until(lambda: browser.text("#run-title").startswith(METHODS[1]))
    assert browser.pick(method="box").text("#front").endswith("stores no rules to read.")
    assert not browser.one("#rules").is_displayed()


def test_after_back_the_lists_name_what_is_drawn(browser, study):
    open_set(browser, study.page, 2).pick(method=METHODS[1], fold=2, model=1)
    browser.one("nav a").click()
    browser.until(lambda: browser.all("#winners"))
    browser.driver.back()
    browser.until(lambda: browser.texts("#run-title") == [f"{METHODS[1]}, fold 2, seed 0"])
    assert browser.picked() == {"method": METHODS[1], "fold": "2", "seed": "0", "model": "1"}
    expected = front_of(study.store, "Plant", METHODS[1], 2, 0)[1].rule_texts()
    assert browser.texts("#rules .place + span") == expected


def test_a_set_shows_the_other_objectives_of_a_search(browser, study):
    open_set(browser, study.page, 2).pick(method=METHODS[1])
    assert browser.texts("#front .x-title")[1:] == ["Word gap"]
    assert [text[-13:] for text in browser.texts("[name=model] option")] == [
        " word gap 0.5",
        " word gap 0.2",
    ]
    assert browser.texts("#rivals h3")[-1] == "Mean test front by word gap"
    assert browser.texts("#rivals .card:last-child .legend span") == [METHODS[1]]
    assert len(browser.pick(method="rules").all("#front .chart")) == 1


def test_a_failed_run_says_why(browser, study):
    open_set(browser, study.page, SETS.index("broken")).pick(method="box", fold=2, seed=1)
    assert browser.text("#front") == f"This run failed: ValueError: {MARKUP}"
    assert browser.text(".alarm") == "Not ranked, since a run failed: box."


def test_a_released_experiment_shows_its_rules(browser, tmp_path):
    write_report(Results(shutil.copytree(RELEASED, tmp_path / "old")))
    picked = open_set(browser, tmp_path / "old/report.html", 0).picked()
    store = Store(tmp_path / "old")
    front = front_of(store, store.cells()[0].dataset, picked["method"], 1, 0)
    assert browser.texts("#rules .place + span") == front.selected.rule_texts() != []


def test_a_mean_front_is_of_each_runs_best_model_within_a_complexity(study):
    (rules, *_) = curves_of(Results(study.folder), SETS[0]).methods
    models = study.fronts[
        (study.fronts["dataset"] == SETS[0]) & (study.fronts["method"] == "rules")
    ]
    for complexity, *errors in rules.mean_front.T[::7]:
        within = models[models["complexity"] <= complexity].sort_values("train_half_mse")
        best = within.groupby(["fold", "seed"]).first()
        assert len(best) == 4
        assert errors == pytest.approx(np.mean(best[["train_half_mse", "test_half_mse"]], axis=0))
