import os
import shutil
import subprocess
import sys
from pathlib import Path

import evofuzzy

EVERY_LEARNER = """
import numpy as np
from evofuzzy.experiment.methods import LEARNERS
from evofuzzy.jit import on_compile
from tests.samples import table

with on_compile(lambda: print("compiling")):
    for n_rows in 17, 4200:
        X, y = table(n_rows)
        for name, method in LEARNERS.items():
            model = method.build(0)
            if "max_evaluations" in model.get_params():
                budget = {"additive": 20_000, "memetic": 50_000, "evolved-tsk": 30}.get(name, 700)
                model.set_params(max_evaluations=budget)
            if "max_epochs" in model.get_params():
                model.set_params(max_epochs=2)
            assert np.isfinite(model.fit(X, y.round()).predict(X)).all()
"""


def python(code, folder, **variables):
    done = subprocess.run(
        [sys.executable, "-c", code],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_learner_runs_with_bounds_checks_on_an_empty_cache(tmp_path):
    root = Path(__file__).parents[1]
    options = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_OPT": "1"}
    assert python(EVERY_LEARNER, root, **options) == "compiling\n"


def test_the_cache_is_used_until_a_callee_in_another_file_changes(tmp_path):
    package = tmp_path / "evofuzzy"
    shutil.copytree(
        Path(evofuzzy.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    callee = "from evofuzzy.jit import inlined\n@inlined\ndef answer(): return {}\n"
    (package / "callee.py").write_text(callee.format(1))
    (package / "caller.py").write_text(
        "from evofuzzy.callee import answer\nfrom evofuzzy.jit import kernel\n"
        "@kernel\ndef ask(): return answer()\n"
    )
    code = (
        "from evofuzzy.caller import ask\nfrom evofuzzy.jit import on_compile\n"
        "with on_compile(lambda: print('compiling', end=' ')): print(ask(), end='')"
    )
    assert python(code, tmp_path) == "compiling 1"
    assert python(code, tmp_path) == "1"
    (package / "callee.py").write_text(callee.format(22))
    assert python(code, tmp_path) == "compiling 22"
