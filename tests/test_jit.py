import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import evofuzzy
from evofuzzy.sources import as_loaded, reachable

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


ASK = """
import warnings
from evofuzzy.jit import on_compile
warnings.showwarning = lambda message, *_: print(message)
from mine import ask
with on_compile(lambda: print("compiling", end=" ")):
    print(ask(), end="")
"""


@pytest.fixture
def ask(tmp_path):
    """Call a user's kernel, whose answer comes from two files further on."""
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/amounts.py").write_text("ANSWER = 1\n")
    (tmp_path / "parts/callee.py").write_text(
        "from evofuzzy import compiled\nfrom . import amounts\n"
        "@compiled\ndef answer(): return amounts.ANSWER\n"
    )
    (tmp_path / "mine.py").write_text(
        "import evofuzzy as ef\nimport parts.callee\n"
        "@ef.kernel\ndef ask(): return parts.callee.answer()\n"
    )
    variables = {"PYTHONPATH": str(Path(__file__).parents[1]), "NUMBA_CACHE_DIR": str(tmp_path)}
    return lambda before="", after="": python(before + ASK + after, tmp_path, **variables)


def test_a_users_cache_survives_damage_and_is_never_stale(ask, tmp_path):
    assert ask() == "compiling 1"
    for suffix in "nbi", "nbc":
        (path,) = tmp_path.rglob(f"*.{suffix}")
        path.write_bytes(b"")
        assert ask() == "compiling 1"
    assert ask() == "1"
    edit = (
        "import importlib, mine, parts.amounts\n"
        "open('parts/amounts.py', 'w').write('ANSWER = 22')\n"
        "print('', importlib.reload(mine).ask(), end='')\n"
    )
    assert ask(after=edit) == "1 1"  # the edited file was not loaded again
    assert ask() == "compiling 22"


SWEEP = """
import parts.amounts, parts.callee, numpy, evofuzzy as ef
outer = ef.kernel(lambda: ask())
for parts.amounts.ANSWER in 2, 3, 1:
    print("", ask(), outer(), end="")
table = numpy.zeros(1)
first = ef.kernel(lambda: table[0])
for table[0] in 5, 6:
    print("", first(), end="")
"""


def test_a_kernel_follows_the_globals_of_its_helpers(ask):
    assert ask(after=SWEEP) == "compiling 1 2 2 3 3 1 1 5.0 6.0"
    assert ask("import parts.amounts; parts.amounts.ANSWER = 3", SWEEP).startswith("3 2 2 3 3 1 1")


def test_a_kernel_made_around_a_users_function_follows_its_file(ask, tmp_path):
    (tmp_path / "factory.py").write_text(
        "from evofuzzy import kernel\ndef around(given): return kernel(lambda: given())\n"
    )
    (tmp_path / "mine.py").write_text(
        "import factory, parts.callee\nask = factory.around(parts.callee.answer)\n"
    )
    assert (ask(), ask()) == ("compiling 1", "1")
    (tmp_path / "parts/amounts.py").write_text("ANSWER = 22\n")
    assert ask() == "compiling 22"


@pytest.mark.parametrize(
    "change", ["del caching.FunctionCache", "del caching.Cache._load_overload"]
)
def test_kernels_work_when_private_parts_of_numbas_cache_change(ask, change):
    said = ask(f"import numba.core.ccallback\nfrom numba.core import caching\n{change}")
    assert "compiled in every process" in said
    assert said.endswith("1")


OUR_OWN = """
import typing, warnings
warnings.showwarning = lambda message, *_: print(message)
from evofuzzy.jit import by_reference, compiled, kernel
__name__ = "evofuzzy.jit"
State = by_reference(typing.NamedTuple("State", [("count", int), ("step", float)]))
after = compiled(lambda state: state.count + int(state.step))
print(kernel(lambda state: after(state))(State(40, 2.5)), end="")
"""


@pytest.mark.parametrize(
    "change",
    [
        "",
        "del codegen.JITCodeLibrary",
        "codegen.JITCodeLibrary = type('Other', (), {})",
        "del templates.AttributeTemplate",
    ],
)
def test_kernels_work_when_private_parts_of_numbas_compiler_change(change):
    before = "import numba\nfrom numba.core import codegen\nfrom numba.core.typing import templates"
    said = python(
        f"{before}\nnumba.njit(lambda: 0)()\n{change}{OUR_OWN}", Path(__file__).parents[1]
    )
    assert ("compiling takes longer" in said) == bool(change)
    assert said.endswith("42")


def test_with_compiling_switched_off_it_says_what_to_do():
    code = """
import evofuzzy as ef, pandas as pd, pytest
system, rows = ef.load("memetic.json").selected, pd.read_csv("rows.csv")
with pytest.raises(OSError, match="unset NUMBA_DISABLE_JIT"):
    system.predict(rows)
assert ef.kernel(lambda: "a user's runs as Python")()

import sys, evofuzzy.cli.main
sys.argv[1:], sys.stderr = ["predict", "memetic.json", "rows.csv"], sys.stdout
with pytest.raises(SystemExit, match="2"):
    evofuzzy.cli.main.main()
"""
    root = Path(__file__).parents[1]
    folder = root / "tests/released/version-1"
    said = python(code, folder, NUMBA_DISABLE_JIT="1", PYTHONPATH=str(root))
    assert said.startswith("error: evofuzzy cannot run without compiling")


def test_prediction_reads_no_learners_source_to_check_its_cache():
    found = reachable(
        ["evofuzzy.fuzzy.inference"],
        lambda name: as_loaded(name) if name.startswith("evofuzzy") else None,
    )
    assert "evofuzzy.lanes" in found
    assert not [name for name in found if name.startswith("evofuzzy.estimator")]


def test_a_kernel_needs_no_file():
    names = {}
    exec(
        "import evofuzzy as ef\none = ef.compiled(lambda: 1)\nask = ef.kernel(lambda: one())", names
    )
    assert names["ask"]() == 1
