"""Start-up and the experiment runner, in fresh processes: python -m benchmarks.commands"""

from benchmarks.timing import cli, made_up, python  # isort: skip

import tempfile
from pathlib import Path

import pandas as pd

from evofuzzy.experiment.results import Results


def seconds(*arguments, **variables):
    return cli(*arguments, **variables).seconds


def start_up(folder):
    X, y = made_up(200, 5)
    pd.DataFrame(X).add_prefix("x").assign(y=y).to_csv(data := folder / "small.csv", index=False)
    print(f"--help: {seconds('--help'):.2f} s")
    fit = "fit", data, "--out", folder / "default"
    cold, warm = (seconds(*fit, NUMBA_CACHE_DIR=str(folder / "other")) for _ in range(2))
    print(f"default fit: {cold:.1f} s on an empty cache, {warm:.1f} s after")
    imports = min(python("-c", "import numba, pandas").seconds for _ in range(5))
    predict = min(seconds("predict", folder / "default", data) for _ in range(5))
    print(f"predict: {predict:.2f} s, {predict / imports:.2f}× importing numba and pandas")


def runner(folder):
    """Start-up and the report are in the totals. They are taken off as the cost of a tiny run."""
    plan = "experiment", "example:friedman", "--methods", "ha-paes"
    tiny = *plan, "--set", "max_evaluations=1000", "--jobs", 1, "--out"
    fixed = min(seconds(*tiny, folder / name) for name in ("may compile", "tiny"))
    one, two = (
        seconds(*plan, "--seeds", 12, "--jobs", jobs, "--out", folder / f"jobs{jobs}")
        for jobs in (1, 2)
    )
    fitting = Results(folder / "jobs1").runs["seconds"].sum()
    print(f"60 cells of {fitting / 60:.2f} s: the runner adds {(one - fixed) / fitting - 1:.1%}")
    print(
        f"two jobs: {one / two:.2f}× in all, {(one - fixed) / (two - fixed):.2f}× without {fixed:.1f} s"
    )
    many = (
        "experiment",
        "example:friedman",
        "--methods",
        "linear",
        "--seeds",
        1000,
        "--out",
        folder / "many",
    )
    seconds(*many)
    print(f"resuming 5,000 finished cells: {seconds(*many):.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in start_up, runner:
            part(Path(scratch))
