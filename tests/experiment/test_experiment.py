import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from sklearn.linear_model import LinearRegression

import evofuzzy as ef
from evofuzzy.experiment.code import our_digest
from evofuzzy.experiment.config import read_config
from evofuzzy.experiment.methods import BASELINES, Method
from evofuzzy.experiment.plan import digest, method_identity
from evofuzzy.experiment.results import Results
from evofuzzy.experiment.trials import try_method
from evofuzzy.report.experiment import comparisons
from tests import naive
from tests.samples import table, write_keel

BRIEF = "--set", "max_evaluations=1500"
ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    return write_keel(tmp_path / "wear.dat", *table(63))


@pytest.fixture
def experiment(run):
    return lambda *options: run("experiment", "wear.dat", "--out", "out", "--jobs", 1, *options)


def define(**estimators):
    lines = [f'method.{name}.estimator = "{path}"' for name, path in estimators.items()]
    Path("plan.toml").write_text("\n".join(lines).replace("MISFITS", "tests.experiment.misfits"))
    return "--config", "plan.toml"


def fronts(folder="out"):
    frame = pd.read_csv(Path(folder, "fronts.csv"))
    return frame.sort_values(list(frame.columns[:5]), ignore_index=True)


def cells(folder="out"):
    return {path: path.stat().st_mtime_ns for path in Path(folder, "cells").glob("[!.]*")}


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("waited two minutes")


def test_what_an_experiment_writes(run):
    methods = "ha-paes,linear,tree,forest,cubist"
    done = run(
        "experiment", "example:diabetes", "--methods", methods, *BRIEF, "--jobs", 1, "--out", "out"
    )
    assert done.status == 0, done.err
    table = fronts()
    assert ",".join(table) == (
        "dataset,method,fold,seed,complexity,rules,train_half_mse,test_half_mse,"
        "test_interval_coverage,test_interval_width,selected"
    )
    assert table.groupby(["method", "fold"])["selected"].sum().tolist() == [1] * 25
    by_method = dict(list(table[table["fold"] == 1].groupby("method")))
    train, test = next(ef.load_dataset("example:diabetes").folds())
    linear = LinearRegression().fit(train.X, train.y).predict(test.X)
    assert by_method["linear"][["complexity", "test_half_mse"]].iloc[0].tolist() == pytest.approx(
        [10, np.mean((linear - test.y) ** 2) / 2]
    )
    assert by_method["tree"][["complexity", "rules"]][:2].to_numpy().tolist() == [[2, 2], [5, 3]]
    assert by_method["forest"]["complexity"].isna().all()
    store = Results("out").store
    stored = store.front(store.cells()[0])
    assert stored.errors(test.X, test.y) == pytest.approx(by_method["ha-paes"]["test_half_mse"])
    for name in (
        "figures/example-diabetes-front.png",
        "tables/first.tex",
        "tables/last.md",
        "report.html",
    ):
        assert Path("out", name).stat().st_size > 100


def test_models_are_picked_by_training_error(experiment):
    experiment("--methods", "tree")
    results = Results("out")
    for fold, run in fronts().groupby("fold"):
        expected = {
            "first": run.iloc[-1],
            "last": run.iloc[0],
            "median": run.iloc[(len(run) - 1) // 2],
        }
        for pick, model in expected.items():
            assert (
                results.picked(pick).set_index("fold").at[fold, "complexity"] == model["complexity"]
            )


def test_test_rows_never_influence_a_model(experiment, data):
    experiment("--methods", "memetic,tree,linear", *BRIEF, "--split", "time")
    before = fronts()
    X, y = table(63)
    write_keel(data, X.assign(speed=X["speed"].mask(X.index > 55, 1e6)), y.mask(X.index > 55, -1e6))
    experiment("--methods", "memetic,tree,linear", *BRIEF, "--split", "time")
    of_tests = before.filter(like="test_").columns
    assert fronts().drop(columns=of_tests).equals(before.drop(columns=of_tests))
    assert not fronts().equals(before)


def test_results_depend_on_neither_order_nor_jobs(experiment):
    experiment("--methods", "ha-paes,forest", *BRIEF)
    experiment("--methods", "forest,ha-paes", *BRIEF, "--jobs", 2, "--out", "other")
    assert fronts().equals(fronts("other"))


def test_a_rerun_computes_only_what_is_missing_or_damaged(experiment):
    experiment("--methods", "linear")
    before = cells()
    damaged = next(iter(before))
    damaged.write_bytes(damaged.read_bytes()[:50])
    assert "10 cells, of which 6 to run" in experiment("--methods", "linear", "--seeds", 2).err
    assert [path for path in before if cells()[path] != before[path]] == [damaged]
    assert not Path("out/earlier-1").exists()


@pytest.mark.parametrize("edited", ["comparisons.py", "assets/styles/page.css"])
def test_a_rerun_keeps_the_report_until_the_reports_code_changes(experiment, monkeypatch, edited):
    def written():
        our_digest.cache_clear()  # as in a new process
        assert "of which 0 to run" in experiment("--methods", "linear").err
        return Path("out/tables/chosen.csv").stat().st_mtime_ns

    def read(path, *arguments, **options):
        text = unedited(path, *arguments, **options)
        return text + "\n" * (path == ROOT / "evofuzzy/report" / edited)

    experiment("--methods", "linear")
    first, unedited = written(), Path.read_text
    assert written() == first
    if edited.endswith(".py"):
        path, text = comparisons.__spec__.evofuzzy_source
        monkeypatch.setattr(comparisons.__spec__, "evofuzzy_source", (path, text + b"\n"))
    else:
        monkeypatch.setattr(Path, "read_text", read)
    assert written() > first
    our_digest.cache_clear()


def test_a_damaged_model_inside_a_cell_is_computed_again(experiment, run):
    experiment("--methods", "wang-mendel")
    before, path = fronts(), Path("out/cells", f"{Results('out').store.cells()[0].key}.zip")
    with zipfile.ZipFile(path) as archive:
        start = archive.getinfo("model.json").header_offset + 60
    content = path.read_bytes()
    path.write_bytes(content[:start] + bytes(20) + content[start + 20 :])
    assert "damaged: run the experiment again" in run("report", "out").err
    assert "of which 1 to run" in experiment("--methods", "wang-mendel").err
    assert fronts().equals(before)


def test_a_run_keeps_others_out_of_its_folder_and_its_workers_end_with_it(experiment, run):
    options = *define(stuck="MISFITS.Stuck"), "--jobs", "2", "--out", "out"
    command = [sys.executable, "-m", "evofuzzy", "experiment", "wear.dat", *options]
    with subprocess.Popen(command) as process:
        try:
            wait_until(lambda: len(list(Path().glob("worker-*"))) == 2)
            workers = [psutil.Process(int(path.name[7:])) for path in Path().glob("worker-*")]
            pd.DataFrame({"level": range(60)}).to_csv("series.csv", index=False)
            refused = (
                experiment("--methods", "linear"),
                run("report", "out"),
                run("fit", "wear.dat", "--method", "wang-mendel", "--out", "out", "--overwrite"),
                run("forecast", "series.csv", "--out", "out", "--overwrite"),
            )
        finally:
            process.kill()
    for done in refused:
        assert (done.status, "in use by another run" in done.err) == (2, True)

    def has_ended(worker):
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(has_ended, workers)))
    assert experiment("--methods", "linear").status == 0


def test_a_different_run_reuses_and_overwrites_nothing(experiment, run):
    experiment("--methods", "tree")
    before = fronts()
    done = experiment("--methods", "tree", "--set", "max_leaves=3")
    assert "5 to run" in done.err
    assert "earlier-1" in done.err
    assert fronts()["rules"].max() == 3
    assert run("report", "out/earlier-1").status == 0
    assert fronts("out/earlier-1").equals(before)


@pytest.mark.parametrize(("limit", "n_keys"), [({}, 1), ({"max_time": 1}, 2)])
def test_threads_count_towards_a_key_only_under_a_time_limit(limit, n_keys):
    methods = (Method("evofuzzy.HedgeRegressor", limit | {"n_jobs": n}) for n in (1, 2))
    assert len({digest(method_identity(method)) for method in methods}) == n_keys


def test_failed_cells_are_reported_and_never_averaged_away(experiment):
    done = experiment(*define(odd="MISFITS.FailsOnOddRows"), "--methods", "odd,linear")
    assert done.status == 1
    assert "2 cells of odd on wear: RuntimeError: an odd number of rows" in done.err
    summary = pd.read_csv("out/tables/chosen.csv", index_col="method")
    assert summary["failed"].to_dict() == {"odd": 2, "linear": 0}
    assert summary["test_error"].isna().to_dict() == {"odd": True, "linear": False}
    assert "2 of 10 cells failed" in Path("out/report.html").read_text()


def test_a_worker_that_dies_fails_only_its_own_cell(experiment):
    Path("plan.toml").write_text('method.crash.estimator = "tests.experiment.misfits.Crashes"')
    assert experiment("--config", "plan.toml", "--methods", "crash,linear", "--jobs", 2).status == 1
    assert fronts()["method"].tolist() == ["linear"] * 5


def test_it_resumes_after_a_kill(experiment):
    options = *define(slow="MISFITS.Slow"), "--seeds", "2"
    command = [
        sys.executable,
        "-m",
        "evofuzzy",
        "experiment",
        "wear.dat",
        "--out",
        "out",
        "--jobs",
        "1",
    ]
    with subprocess.Popen([*command, *options]) as process:
        wait_until(lambda: len(cells()) >= 2)
        process.kill()
    survivors = cells()
    assert len(survivors) < 10
    assert experiment(*options).status == 0
    assert survivors.items() <= cells().items()
    assert len(fronts()) == 10


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_results(experiment, tmp_path):
    shutil.copy(ROOT / "tests/experiment/misfits.py", "mine.py")  # which no worker can find
    options = *define(slow="mine.Slow"), "--methods", "slow,ha-paes", "--seeds", "2", *BRIEF
    experiment(*options, "--out", "local")
    (elsewhere := tmp_path / "workers").mkdir()
    loopback = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    with ExitStack() as stack:

        def start(module, *arguments, cwd=elsewhere):
            process = stack.enter_context(
                subprocess.Popen([sys.executable, "-m", module, *arguments], cwd=cwd)
            )
            stack.callback(process.kill)
            return process

        start("dask", "scheduler", *loopback, "--port", "0", "--scheduler-file", "scheduler.json")
        record = elsewhere / "scheduler.json"
        wait_until(lambda: record.exists() and record.read_text().endswith("}"))
        address = json.loads(record.read_text())["address"]
        workers = [
            start("dask", "worker", address, *loopback, "--no-nanny", "--nthreads", "1")
            for _ in range(2)
        ]
        arguments = "experiment", "wear.dat", "--out", "out", "--scheduler", address, *options
        client = start("evofuzzy", *arguments, cwd=tmp_path)
        wait_until(lambda: len(cells()) >= 3)
        os.kill(workers[0].pid, signal.SIGKILL)
        assert len(cells()) < 20
        assert client.wait(120) == 0
    assert fronts().equals(fronts("local"))


def test_a_config_file_names_data_beside_it_and_any_estimator(run, tmp_path, monkeypatch):
    Path("plan.toml").write_text(
        """
        data = [{ source = "wear.dat", name = "bench", target = "speed" }]
        [method.small]
        estimator = "tree"
        settings = { max_leaves = 2 }
        [method.near]
        estimator = "sklearn.neighbors.KNeighborsRegressor"
        settings = { n_neighbors = 1 }
        """
    )
    monkeypatch.chdir(tmp_path.parent)
    assert (
        run(
            "experiment", "--config", tmp_path / "plan.toml", "--jobs", 1, "--out", tmp_path / "out"
        ).status
        == 0
    )
    table = fronts(tmp_path / "out").set_index("method")
    assert set(table["dataset"]) == {"bench"}
    assert table.loc["near", "train_half_mse"].max() == 0
    assert set(table.loc["small", "rules"]) == {2}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("seeds = 0", "plan.toml: seeds"),
        ("sedes = 2", "plan.toml: sedes"),
        ("seeds = ", "plan.toml: Invalid value"),
        ('methods = ["magic"]', "no method 'magic'"),
        ('method.x.estimator = "os.getcwd"', "not a scikit-learn estimator"),
        ("method.tree.settings.depth = 1", "no setting 'depth'"),
        ('split = "group:site"', "no column 'site'"),
    ],
)
def test_a_mistake_in_the_plan_stops_it_before_any_work(experiment, config, message):
    Path("plan.toml").write_text(config)
    done = experiment("--config", "plan.toml")
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert message in done.err
    assert not Path("out").exists()


def test_when_every_cell_fails_the_cause_is_shown(experiment):
    done = experiment("--methods", "memetic", "--set", "max_rules=0")
    assert done.status == 1
    assert "max_rules must be" in done.err


def test_a_folder_of_other_work_is_left_alone(experiment):
    Path("out/figures").mkdir(parents=True)
    assert experiment("--methods", "linear").status == 2
    assert [path.name for path in Path("out").iterdir()] == ["figures"]


def test_a_flag_overrides_a_sets_own_entry(tmp_path):
    (config := tmp_path / "plan.toml").write_text('data = [{ source = "a.csv", target = "y" }]')
    assert read_config(config, {"target": "z"}).sources()[0].target == "z"


def test_a_baseline_is_not_handicapped_by_a_tiny_target():
    X, y = table(400)
    boosting = BASELINES["boosting"].with_settings({"early_stopping": True})

    def error(factor):
        train, test = next(ef.Dataset("wear", X, y * factor).folds())
        return try_method(boosting, 0, train, test)[0].selected.test_error / factor**2

    assert error(1e-5) == pytest.approx(error(1), rel=0.1)


def test_a_users_estimator_gets_the_target_in_its_own_units():
    X, y = table(100)
    train, test = next(ef.Dataset("wear", X, 1000 * y).folds())
    fixed = Method("sklearn.dummy.DummyRegressor", {"strategy": "constant", "constant": 3000})
    error = try_method(fixed, 0, train, test)[0].selected.test_error
    assert error == pytest.approx(((test.y - 3000) ** 2).mean() / 2)


def test_the_gap_of_each_chosen_model_is_tabulated(experiment):
    assert experiment("--methods", "wang-mendel,linear").status == 0
    results, data = Results("out"), ef.load_dataset("wear.dat")
    gaps = [each.trial.conclusion_gap for each in results.results if each.cell.method != "linear"]
    tabulated = pd.read_csv("out/tables/conclusion-gap.csv", index_col=0)
    assert tabulated.to_dict("list") == {"wang-mendel": [pytest.approx(np.mean(gaps))]}
    assert "Conclusion gap" in Path("out/report.html").read_text()
    train, test = data.take(np.arange(40)), data.take(np.arange(40, 63))
    trial, front = try_method(Method("evofuzzy.WangMendelRegressor"), 0, train, test)
    system, y = front.selected, train.y.to_numpy()
    means = naive.rule_means(system, train.X, lambda _, number, row: y[number])
    expected = np.mean(abs(system.output.cores(system.rules) - means)) / y.std()
    assert trial.conclusion_gap == pytest.approx(expected)
