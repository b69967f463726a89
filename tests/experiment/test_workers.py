import os
import subprocess
import sys

import pytest

from evofuzzy.experiment.config import read_config
from evofuzzy.experiment.plan import load_sets, plan_tasks
from evofuzzy.experiment.runner import run_tasks
from evofuzzy.experiment.store import Store
from evofuzzy.experiment.workers import process_pools


@pytest.mark.parametrize("has_died", [False, True])
def test_a_worker_that_was_started_ahead_is_used_or_replaced(tmp_path, monkeypatch, has_died):
    config = read_config(None, {"data": ["example:friedman"], "methods": ["linear"]})
    tasks, store = list(plan_tasks(config, load_sets(config))), Store(tmp_path)
    with process_pools() as new_pool:
        first, given = new_pool(1), []
        if has_died:
            first.submit(os._exit, 1).exception()
        submit = first.submit
        monkeypatch.setattr(first, "submit", lambda *call: given.append(call) or submit(*call))
        run_tasks(tasks, store, jobs=2, first_worker=first)
    assert given
    assert all(store.result(task.cell).trial for task in tasks)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no signal masks")
def test_ctrl_c_passes_by_a_worker_that_is_starting_and_reaches_its_parent():
    script = """
import os, signal
from evofuzzy.experiment.workers import process_pools
signal.signal(signal.SIGINT, lambda *_: print("interrupted"))
with process_pools() as new_pool:
    pool = new_pool(1, "json")
    os.killpg(0, signal.SIGINT)
    print(pool.submit(abs, -7).result())
"""
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, capture_output=True, text=True, start_new_session=True)
    assert (done.stdout.split(), done.stderr) == (["interrupted", "7"], "")


def test_a_worker_runs_no_file_of_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    (tmp_path / "random.py").write_text("raise SystemExit")
    monkeypatch.setattr(sys, "path", [each for each in sys.path if each])
    with process_pools() as new_pool:
        assert new_pool(1).submit(os.getenv, "PYTHONSAFEPATH").result() is None
    assert "PYTHONSAFEPATH" not in os.environ
