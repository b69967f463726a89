import os
import subprocess
import sys

import pytest

import evofuzzy as ef
from evofuzzy.data.dataset import Dataset
from evofuzzy.experiment.workers import process_pools
from evofuzzy.report.painter import Painter
from tests.samples import table

PICTURES = {"front.png", "sets.png", "predictions.png", "held-out.png"}


def order_one(painter, folder):
    X, y = table(50)
    front = ef.WangMendelRegressor(n_terms=2).fit(X, y).front_
    painter.order("write_held_out_plot", folder, front, Dataset("wear", X, y))


def test_fit_leaves_its_pictures_to_another_process(tmp_path):
    X, y = table(50)
    X.assign(wear=y).to_csv(tmp_path / "wear.csv", index=False)
    script = (
        "import atexit, joblib, sys\njoblib.cpu_count = lambda: 2\n"
        "atexit.register(lambda: print('matplotlib' in sys.modules))\n"
        "from evofuzzy.cli.main import main\nmain()"
    )
    command = [sys.executable, "-c", script, "fit", "wear.csv", "--method", "wang-mendel"]
    done = subprocess.run([*command, "--out", "out"], cwd=tmp_path, capture_output=True, check=True)
    assert done.stdout.split()[-1] == b"False"
    assert {path.name for path in (tmp_path / "out").glob("*.png")} == PICTURES


def test_pictures_are_drawn_here_if_the_process_dies(tmp_path):
    with process_pools() as new_pool:
        painter = Painter(pool := new_pool(1))
        death = pool.submit(os._exit, 1)
        order_one(painter, tmp_path / "before")
        death.exception()
        order_one(painter, tmp_path / "after")
        painter.finish()
    assert len(list(tmp_path.glob("*/held-out.png"))) == 2


def test_a_picture_that_cannot_be_written_is_an_error(tmp_path):
    (tmp_path / "held-out.png").mkdir()
    with process_pools() as new_pool:
        order_one(painter := Painter(new_pool(1)), tmp_path)
        with pytest.raises(IsADirectoryError):
            painter.finish()
