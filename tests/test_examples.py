"""The examples of docs/extending.md, run from a folder that is on no path."""

import ast
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from distributed import LocalCluster

import evofuzzy as ef
from evofuzzy.experiment.config import read_config
from evofuzzy.experiment.plan import load_sets, plan_tasks
from evofuzzy.experiment.results import Results

ROOT = Path(__file__).parents[1]
NAMES = "mutation", "objective", "algorithm"


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copytree(ROOT / "examples", "study"))


@pytest.mark.parametrize("name", NAMES)
def test_an_example_is_short_public_and_as_the_manual_shows_it(name):
    source, config = ((ROOT / f"examples/{name}.{end}").read_text() for end in ("py", "toml"))
    page = (ROOT / "docs/extending.md").read_text()
    assert source in page
    assert config in page
    assert len(source.splitlines()) < 30
    imports = (node for node in ast.parse(source).body if isinstance(node, ast.ImportFrom))
    assert all(node.module == "evofuzzy.genes" or "pymoo" in node.module for node in imports)


@pytest.mark.parametrize(
    ("name", "edit", "changed"),
    [
        ("mutation", ("0.5", "0.6"), {"neighbour"}),
        ("objective", ("{ANY}", "set()"), {"paes", "nsga2"}),
        ("algorithm", ("=9", "=8"), {"nsga3"}),
    ],
)
def test_an_edit_changes_the_keys_of_its_own_cells_only(study, name, edit, changed):
    def cells():
        config = read_config(study / f"{name}.toml", {"data": ["example:diabetes"]})
        return {task.cell for task in plan_tasks(config, load_sets(config))}

    before, path = cells(), study / f"{name}.py"
    assert cells() == before
    path.write_text(path.read_text().replace(*edit))
    assert {cell.method for cell in cells() - before} == changed


def test_the_examples_give_the_same_tables_in_processes_and_on_dask(study):
    configs = [tomllib.loads((study / f"{name}.toml").read_text()) for name in NAMES]
    own = {name: method for config in configs for name, method in config["method"].items()}
    del own["paes-3"]
    entries = {"data": "example:diabetes", "folder": study, "method": own}
    entries |= {"methods": [*own, "tree"], "settings": {"max_evaluations": 150}}
    tables = ef.run_experiment(out="local", jobs=2, **entries)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as cluster:
        remote = ef.run_experiment(out="remote", scheduler=cluster.scheduler_address, **entries)
    assert "failures" not in tables
    assert remote["fronts"].equals(tables["fronts"])

    results, fronts = Results("local"), pd.read_csv("local/fronts.csv")
    for cell in results.store.cells():
        assert cell.method == "tree" or results.store.result(cell).trial.history
        if cell.method == "nsga2":
            rows = fronts[(fronts["method"] == cell.method) & (fronts["fold"] == cell.fold)]
            assert rows["words_used"].fillna(0).tolist() == [
                sum(len(system.base.words_used[each.name]) for each in system.used_inputs)
                for system in results.store.front(cell)
            ]
    assert set(tables["test-error-ranks"]["method"]) == set(entries["methods"])
    assert set(tables["hypervolume-complexity-words_used-ranks"]["method"]) == {"paes", "nsga2"}
    assert set(tables["hypervolume-complexity-inputs_used"]) == {"dataset", *own}
    assert list(tables["objective-words_used"]) == ["dataset", "paes", "nsga2"]
    assert len(list(Path("local/figures").glob("*-front-*.png"))) == 2
