"""Rare classes, row weights, and `evofuzzy score`."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import evofuzzy as ef
from evofuzzy.data.splits import validation_folds
from tests.samples import random_system, table

CLASSES = "--method", "weighted-rules", "--set", "max_epochs=10", "--out", "out"
NUMBERS = "--method", "anfis", "--set", "max_epochs=3", "--out", "out"


def faults(n_rows=600, n_faults=21):
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.random((n_rows, 2)).round(3), columns=["heat", "load"])
    risk = (rows["heat"] + random.normal(0, 0.05, n_rows)).rank(ascending=False)
    return rows.assign(state=np.where(risk <= n_faults, "fault", "ok"))


def two_lines():
    """Rows of little weight contradict the others."""
    x, is_heavy = np.linspace(0, 1, 100), np.arange(100) % 2 == 0
    return pd.DataFrame({"x": x, "y": np.where(is_heavy, x, -x), "w": np.where(is_heavy, 99, 1)})


def scored(run, *arguments):
    return pd.read_csv(io.StringIO(run("score", "out", *arguments).out), index_col="measure")


def test_rule_tables_count_the_weights(run):
    (rows := two_lines()).to_csv("rows.csv", index=False)
    assert (
        run("fit", "rows.csv", "--target", "y", "--weight", "w", "--no-plots", *NUMBERS).status == 0
    )
    firing = ef.load("out/model.json").selected.firing(rows)
    means = [np.average(rows["y"], weights=rows["w"] * own) for own in firing.T]
    lines = run("show", "out", "rows.csv").out.splitlines()
    shown = [float(line.split()[-1]) for line in lines if " IF " in line]
    assert shown == pytest.approx(means, abs=1e-3)
    assert pd.read_csv("out/rules.csv")["mean_target"].tolist() == pytest.approx(means)
    assert "weighted" not in run("show", "out", "rows.csv", "--weight", "").err


def test_every_split_has_its_share_of_the_faults():
    rows = faults()
    data = ef.Dataset(
        "faults", rows.assign(batch=rows.index // 3).drop(columns="state"), rows["state"]
    )
    held = [data.y[test] for _, test in validation_folds(data.X, data.y, 5)]
    held += [test.y for split in ("shuffle", "group:batch") for _, test in data.folds(split)]
    assert {(y == "fault").sum() for y in held} == {4, 5}


def test_copies_of_a_row_stay_on_one_side_of_a_stratified_split():
    rows = pd.concat([faults(60, 10)] * 3, ignore_index=True)
    for train, test in validation_folds(rows[["heat", "load"]], rows["state"], 5):
        assert not set(train % 60) & set(test % 60)


def test_rare_faults_from_fit_to_score(run):
    (rows := faults()).to_csv("faults.csv", index=False)
    printed = run("fit", "faults.csv", *CLASSES, "--set", "class_weight=balanced").out
    assert all(word in printed for word in ("log loss", "AUC", "majority class", "recall"))
    found, missed = next(s for s in printed.splitlines() if s.startswith("fault ")).split()[1:3]
    assert int(found) >= 3
    assert int(found) + int(missed) in (4, 5)
    said = pd.read_csv(io.StringIO(run("predict", "out", "faults.csv").out))
    assert list(said) == ["prediction", "probability_fault", "probability_ok", "doubt"]
    figures, is_fault = scored(run, "faults.csv"), rows["state"] == "fault"
    value, baseline = figures["value"], figures["baseline"]
    assert value["auc"] == pytest.approx(metrics.roc_auc_score(is_fault, said["probability_fault"]))
    assert value["ok predicted as fault"] == (~is_fault & (said["prediction"] == "fault")).sum()
    assert baseline[["accuracy", "recall of fault"]].tolist() == pytest.approx([579 / 600, 0])
    assert run("show", "out", "faults.csv").out.split("importance\n")[1].startswith("heat")


def test_weights_count_in_the_fit_its_held_out_errors_and_the_score(run):
    (rows := two_lines()).to_csv("lines.csv", index=False)
    printed = run("fit", "lines.csv", "--weight", "w", *NUMBERS).out.splitlines()
    assert all(float(line.split()[-1]) > 0.7 for line in printed if " held out " in line)
    system = ef.load("out/model.json").selected
    assert [each.name for each in system.inputs] == ["x"]
    for flags, weight in (("--weight", ""), None), (("--weight", "w"), rows["w"]), ((), rows["w"]):
        expected = metrics.r2_score(rows["y"], system.predict(rows), sample_weight=weight)
        assert scored(run, "lines.csv", *flags)["value"]["r2"] == pytest.approx(expected)
        assert system.score(rows, rows["y"], weight) == pytest.approx(expected)


def test_an_experiment_weighs_rows_for_every_method(tmp_path):
    two_lines().to_csv(path := tmp_path / "lines.csv", index=False)
    methods = ["anfis", "linear", "tree", "boosting"]
    tables = ef.run_experiment(data=path, weight="w", methods=methods, jobs=1, out=tmp_path / "out")
    assert (tables["chosen"]["test_error"] < 0.025).all()  # without weights it is 0.17


def test_an_experiment_tabulates_accuracy_and_auc(tmp_path):
    faults(200, 60).to_csv(path := tmp_path / "faults.csv", index=False)
    methods = ["weighted-rules", "linear"]
    tables = ef.run_experiment(data=path, methods=methods, jobs=1, out=tmp_path / "out")
    assert (tables["chosen"][["test_accuracy", "test_auc"]] > 0.85).all(axis=None)
    assert tables["fronts"]["test_log_loss"].between(0.01, 0.7).all()


@pytest.mark.parametrize(
    ("cell", "flags", "message"),
    [
        ("-1", ["--weight", "w"], "line 3: a weight is a number of at least 0"),
        ("", ["--weight", "w"], "has an empty cell"),
        ("heavy", ["--weight", "w"], "has 'heavy'"),
        ("0", ["--weight", "w"], "every weight in column 'w' is 0"),
        ("1", ["--weight", "v"], "no column 'v'"),
        ("1", ["--weight", "y", "--target", "y"], "both target and weight"),
    ],
)
def test_a_bad_weight_is_named(run, cell, flags, message):
    Path("rows.csv").write_text(f"x,w,y\n1,0,2\n2,{cell},4\n3,0,6\n4,0,7\n")
    assert message in run("fit", "rows.csv", *flags).err


def test_intervals_from_the_command_line_and_in_an_experiment(run):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"x": (x := random.random(400)), "y": x + random.normal(0, 0.1, 400)})
    rows.to_csv("rows.csv", index=False)
    brief = "--set", "max_evaluations=5000"
    assert "90 % intervals hold" in run("fit", "rows.csv", *brief, "--out", "out").out
    said = pd.read_csv(io.StringIO(run("predict", "out", "rows.csv", "--interval", 0.9).out))
    assert list(said) == ["prediction", "lower", "upper", "doubt"]
    assert (said["upper"] - said["lower"]).mean() == pytest.approx(2 * 1.645 * 0.1, rel=0.15)
    held = rows["y"].between(said["lower"], said["upper"]).mean()
    assert scored(run, "rows.csv")["value"]["interval_coverage"] == pytest.approx(held)
    assert "such as 0.9" in run("predict", "out", "rows.csv", "--interval", 90).err
    run("experiment", "rows.csv", "--methods", "additive", *brief, "--jobs", 1, "--out", "study")
    assert 0.85 < pd.read_csv("study/fronts.csv")["test_interval_coverage"].mean() < 0.95


def test_classes_named_by_a_sign_are_predicted_as_they_are_spelled(run):
    system = random_system(0, "odds", 0)
    ef.save(replace(system, output=replace(system.output, classes=("-", "+"))), "model.json")
    table(3)[0].to_csv("rows.csv", index=False)
    assert run("predict", "model.json", "rows.csv").out.splitlines()[1].startswith("+,")


def test_a_refit_remembers_its_own_weights_and_drop_sets_them_aside(run):
    x, w = np.random.default_rng(0).random((2, 60))
    pd.DataFrame({"x": x, "w": w, "y": x + w}).to_csv("rows.csv", index=False)
    quick = "--set", "max_evaluations=2000", "--no-holdout", "--no-plots"
    run("fit", "rows.csv", "--drop", "w", "--out", "plain", *quick)
    run("refit", "plain", "rows.csv", "--weight", "W", "--out", "weighted")
    run("refit", "weighted", "rows.csv", "--weight", "", "--out", "plain-again")
    assert "weighted by 'w'" in run("score", "weighted", "rows.csv").err
    assert not run("score", "weighted", "rows.csv", "--drop", "W").err
    assert not run("score", "plain-again", "rows.csv").err


def test_a_target_that_has_lost_its_percent_sign_is_pointed_out(run):
    rows = pd.DataFrame({"x": range(30), "y": range(20, 80, 2)})
    rows.to_csv("bare.csv", index=False)
    rows.assign(y=rows["y"].astype(str) + "%").to_csv("signed.csv", index=False)
    run(
        "fit", "signed.csv", "--method", "wang-mendel", "--no-holdout", "--no-plots", "--out", "out"
    )
    assert "'y' was in % in training" in run("score", "out", "bare.csv").err
    assert "in training" not in run("score", "out", "signed.csv").err
