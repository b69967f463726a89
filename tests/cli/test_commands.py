import io
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import evofuzzy as ef
from tests.samples import table, write_keel

FIT = "fit", "wear.dat", "--set", "max_evaluations=3000", "--out", "out"


@pytest.fixture(autouse=True)
def data(tmp_path):
    return write_keel(tmp_path / "wear.dat", *table(80))


def test_fit_predict_show_and_explain(run):
    done = run(*FIT)
    assert done.status == 0, done.err
    assert "80 rows, target 'wear'" in done.err
    assert "linear model  held out" in done.out
    assert {"model.json", "front.csv", "rules.txt", "report.html"} < {
        p.name for p in Path("out").iterdir()
    }
    front, (X, y) = ef.load("out/model.json"), table(80)
    assert front == ef.AdditiveRegressor(max_evaluations=3000, random_state=0).fit(X, y).front_
    for options, system in ((), front.selected), (("--index", 0), front[0]):
        printed = run("predict", "out/model.json", "wear.dat", *options).out
        assert pd.read_csv(io.StringIO(printed))["prediction"].tolist() == pytest.approx(
            system.predict(X)
        )
    assert Path("out/rules.txt").read_text() in run("show", "out").out
    assert (
        run("explain", "out", "wear.dat", "--row", 3).out
        == f"{front.selected.explain(X.iloc[3])}\n"
    )


def test_a_different_run_is_not_overwritten(run):
    run(*FIT, "--no-holdout")
    before = Path("out/model.json").read_text()
    assert run(*FIT, "--no-holdout").status == 0
    refused = run(*FIT, "--seed", 1)
    assert refused.status == 2
    assert "--overwrite" in refused.err
    assert Path("out/model.json").read_text() == before
    assert run(*FIT, "--seed", 1, "--overwrite", "--no-holdout").status == 0
    assert Path("out/model.json").read_text() != before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fit", "absent.dat"], "absent.dat: no such file"),
        (["fit", "wear.dat", "--target", "cost"], "no column 'cost'; it has: speed"),
        (["fit", "wear.dat", "--method", "magic"], "there are: additive, memetic"),
        (["fit", "wear.dat", "--set", "ruls=3"], "no setting 'ruls'"),
        (["fit", "wear.dat", "--set", "max_rules"], "KEY=VALUE"),
        (["fit", "wear.dat", "--seed", "x"], "--seed"),
        (["fit"], "DATA"),
        (["show", "absent.json"], "absent.json: No such file"),
        (["show", "wear.dat"], "wear.dat: not a valid model file"),
        (["report", "."], "no plan.json"),
        (["experiment"], "name some data"),
    ],
)
def test_a_mistake_exits_2_with_one_line(run, arguments, message):
    done = run(*arguments)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


def imported_by(tmp_path, *arguments):
    command = [sys.executable, "-X", "importtime", "-m", "evofuzzy", *arguments]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    return {line.split("|")[-1].strip() for line in log.splitlines()}


def test_commands_import_only_what_they_need(run, tmp_path):
    assert imported_by(tmp_path, "--help") & {"typer", "numba", "sklearn", "pandas"} == {"typer"}
    run(*FIT, "--no-holdout")
    assert imported_by(tmp_path, "predict", "out", "wear.dat") & {
        "numba",
        "sklearn",
        "matplotlib",
    } == {"numba"}


def test_ctrl_c_saves_the_front_found_so_far(tmp_path):
    script = (
        "from evofuzzy.evolution.budget import Budget\nfrom evofuzzy.cli.main import main\n"
        # A test run that was started in the background hands down an ignored SIGINT.
        "import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "record = Budget._record\n"
        "Budget._record = lambda *a: (record(*a), len(a[0].history) == 20 and print(flush=True))\n"
        "main()"
    )
    command = [
        sys.executable,
        "-c",
        script,
        "fit",
        "wear.dat",
        "--set",
        "max_time=60",
        "--out",
        "out",
    ]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert len(ef.load(tmp_path / "out/model.json")) > 1


@pytest.mark.parametrize(
    ("name", "options", "n_rows"),
    [
        ("AirQualityUCI.csv", ["--target", "C6H6(GT)", "--missing", "-200"], 9357),
        ("ENB2012_data.xlsx", ["--drop", "Y1"], 768),
        ("auto-mpg.data", ["--target", "x0"], 398),
        ("autohorse.arff", [], 205),
        ("crx-with-missing.arff", [], 690),
        ("forestfires.csv", [], 517),
        ("servo.arff", [], 167),
        ("synchronous_machine.csv", [], 557),
        ("winequality-red.csv", [], 1599),
        ("yacht_hydrodynamics.data.txt", [], 308),
    ],
)
def test_every_public_table_fits_and_predicts(run, shared_data, name, options, n_rows):
    path, brief = shared_data / "tables" / name, [] if "crx" in name else FIT[2:4]
    done = run("fit", path, *options, *brief, "--out", "out", "--no-holdout")
    assert done.status == 0, done.err
    predictions = pd.read_csv(io.StringIO(run("predict", "out", path).out))["prediction"]
    assert predictions.count() == n_rows


def test_predict_keeps_levels_as_written_and_rows_in_order(run):
    rows = [
        f"{code},{size},{size * (code == '007')}"
        for size in range(20)
        for code in ("007", "7", "B")
    ]
    Path("parts.csv").write_text("\n".join(["code,size,cost", *rows]))
    run(
        "fit", "parts.csv", "--nominal", "code", "--method", "anfis", "--out", "out", "--no-holdout"
    )
    Path("new.csv").write_text("size,note,code\n10,x,007\n?,?,?\n10,3,7\n")
    system = ef.load("out/model.json").selected
    expected = system.predict({"code": ["007", None, "7"], "size": [10, None, 10]})
    assert pd.read_csv(io.StringIO(run("predict", "out", "new.csv").out))[
        "prediction"
    ].tolist() == pytest.approx(expected)
    assert expected[0] > expected[2] + 3


def test_seed_models_by_name_and_export(run):
    done = run(*FIT, "--set", "seed_models=subtractive,anfis", "--no-holdout")
    assert done.status == 0, done.err
    assert "mean target" in run("show", "out", "wear.dat").out
    assert run("export", "out", "model.c").status == 0
    assert "--overwrite" in run("export", "out", "model.c", "--index", 0).err


def test_an_experiment_on_classes(run):
    assert (
        run(
            "experiment",
            "example:iris",
            "--methods",
            "weighted-rules,tree",
            "--jobs",
            1,
            "--out",
            "out",
        ).status
        == 0
    )
    models = pd.read_csv("out/fronts.csv").query("selected")
    assert models.groupby("method")["test_log_loss"].mean().between(0.01, 1).all()
    assert "holds classes" in run("experiment", "example:iris", "--methods", "anfis").err


def test_what_was_missing_in_training_is_missing_in_prediction(run):
    Path("pump.csv").write_text("\n".join(["x,y", *(f"{x},{x}" for x in range(21)), "-200,10"]))
    run("fit", "pump.csv", "--missing", "-200", "--method", "anfis", "--out", "out", "--no-holdout")
    last = run("predict", "out", "pump.csv").out.splitlines()[-1]
    assert float(last.split(",")[0]) == pytest.approx(10, abs=0.5)
