"""What `fit` says of its rows, and what it does to its folder."""

from pathlib import Path

import pandas as pd
import pytest

FILES = Path(__file__).parents[1] / "data/everyday"
QUICK = "--method", "subtractive", "--out", "out"
FIT = "fit", FILES / "train.csv", *QUICK, "--no-plots", "--no-holdout"
FORECAST = "forecast", FILES / "newest_first.csv", "--out", "out"


def held():
    return {str(path.relative_to("out")) for path in Path("out").rglob("*")}


def test_a_class_of_one_row(run):
    done = run("fit", FILES / "rare.csv", "--out", "out")
    assert done.status == 0, done.err
    assert "has one row" in done.err
    assert "has one row" in Path("out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["total_row.csv", "merged.xlsx"])
def test_totals_and_merged_cells_do_not_spoil_a_fit(run, name):
    line = next(s for s in run("fit", FILES / name, *QUICK).out.splitlines() if "this method" in s)
    assert float(line.split()[-1]) > 0.95


def test_wekas_row_weights_are_said_to_count(run):
    rows = "".join(f"{n},{2 * n},{{{1 + n % 2}}}\n" for n in range(9))
    Path("r.arff").write_text(f"@attribute x real\n@attribute y real\n@data\n{rows}")
    assert "rows are weighted by '{weight}'" in run("fit", "r.arff", *QUICK).err


@pytest.mark.parametrize(("command", "name"), [(FIT, "model.json"), (FORECAST, "forecaster.json")])
def test_an_edited_model_is_not_replaced(run, command, name):
    assert [run(*command).status for _ in range(2)] == [0, 0]
    made = (model := Path("out", name)).read_bytes()
    model.write_bytes(edited := made.replace(b'"weight":1.0', b'"weight":0.5', 1))
    done = run(*command)
    assert (done.status, f"{name} was edited" in done.err, model.read_bytes()) == (2, True, edited)
    assert (run(*command, "--overwrite").status, model.read_bytes()) == (0, made)


def test_overwrite_leaves_only_the_new_run_and_the_users_own_files(run):
    run(*FIT)
    Path("out/test.csv").write_text("mine")
    fresh = held()
    Path("out/interrupted-1").mkdir()
    Path("out/interrupted-1/model.json").write_text("{}")
    run(*FIT[:-2], "--overwrite")
    assert held() == fresh | {"front.png", "sets.png", "predictions.png", "held-out.png"}
    Path("out/test.csv").unlink()
    assert run(*FORECAST).status == 2
    run(*FORECAST, "--overwrite")
    assert held() & fresh == {".lock", "run.json", "rules.txt", "test.csv", "report.html"}
    run(*FIT, "--overwrite")
    assert held() == fresh - {"test.csv"}


def test_an_experiment_takes_every_flag_for_reading_and_can_be_overwritten(run):
    rows = "".join(f"{n % 12 + 1:02}/{n // 12 + 1:02}/2024,{n % 7},{n % 2}\n" for n in range(60))
    Path("days.csv").write_text(f"day,x,y\n{rows}")
    command = "experiment", "days.csv", "--methods", "linear", "--split", "time:day", "--jobs", 1
    assert "--time-format" in run(*command, "--out", "out").err
    done = run(*command, "--out", "out", "--numeric", "y", "--time-format", "%d/%m/%Y")
    assert done.status == 0, done.err
    assert "test_half_mse" in pd.read_csv("out/fronts.csv")
    run(*FIT, "--overwrite")
    assert not held() & {"plan.json", "cells", "tables", "figures", "fronts.csv"}


def test_a_forecaster_reads_new_readings_as_it_read_the_old(run):
    rows = "".join(f"{-200 if n == 20 else n}\n" for n in range(60))
    Path("old.csv").write_text(f"level\n{rows}")
    run("forecast", "old.csv", "--missing", "-200", "--out", "out")
    Path("out/forecaster.json").rename("copy.json")
    Path("new.csv").write_text("LEVEL\n29\n30\n-200\n")
    printed = run("forecast", "new.csv", "--model", "copy.json").out.splitlines()[1]
    assert [*map(float, printed.split(","))] == pytest.approx([2, 31], abs=0.1)
