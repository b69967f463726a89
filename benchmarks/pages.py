"""Writing the pages of a fit and of the full study: python -m benchmarks.pages [EXPERIMENT]

The study is not run. Its 2,160 cells are copies of the real ones of one set, with their errors
scaled at random. They come from the folder EXPERIMENT, or else from a run on concrete.
"""

from benchmarks.timing import cli, timed  # isort: skip

import io
import sys
import tempfile
import tomllib
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import evofuzzy as ef
from evofuzzy.experiment.holdout import hold_out
from evofuzzy.experiment.methods import LEARNERS
from evofuzzy.experiment.store import Store, pack
from evofuzzy.report.fit import write_report

STUDY = tomllib.loads((Path(__file__).parents[1] / "results/all-sets.toml").read_text())
N_SETS, N_METHODS = 24, 18


def megabytes(*paths):
    return f"{sum(path.stat().st_size for path in paths) / 1e6:.1f} MB"


def fits(folder):
    for method, name in ("additive", "concrete"), ("wang-mendel", "compactiv"):
        data, learner = ef.load_dataset(f"keel:{name}"), LEARNERS[method]
        front, holdout = learner.build(0).fit(data.X, data.y).front_, hold_out(learner, 0, data)
        seconds, _ = timed(lambda: write_report(folder, front, data, holdout))  # noqa: B023
        size = f"{len(front)} models of up to {front[-1].n_rules:,} rules"
        print(f"{method} on {name}, {size}: {seconds:.2f} s, {megabytes(folder / 'report.html')}")


def copied(real, store):
    """With too few real methods, they come round again under other names."""
    cells = [cell for cell in real.cells() if cell.dataset == real.cells()[0].dataset]
    methods, random = list(dict.fromkeys(cell.method for cell in cells)), np.random.default_rng(0)
    made = []
    for place in range(N_METHODS):
        turn, which = divmod(place, len(methods))
        factors = random.lognormal(0, 0.2, N_SETS)
        for cell in (cell for cell in cells if cell.method == methods[which]):
            result, models = real.result(cell), without_result(real.path(cell))
            for number, factor in enumerate(factors):
                names = {"dataset": f"set {number}", "method": cell.method + "+" * turn}
                made.append(copy := replace(cell, **names, key=str(len(made))))
                scores = [replace(s, test_error=s.test_error * factor) for s in result.trial.scores]
                trial = replace(result.trial, scores=tuple(scores))
                packed = pack(replace(result, cell=copy, trial=trial))
                store.write(copy, joined(models, packed))
    store.begin(sorted(made, key=lambda cell: int(cell.dataset.split()[1])))


def without_result(path):
    with zipfile.ZipFile(path) as cell, zipfile.ZipFile(rest := io.BytesIO(), "w") as archive:
        for member in cell.infolist():
            if member.filename != "result.json":
                archive.writestr(member, cell.read(member), compresslevel=1)
    return rest.getvalue()


def joined(models, packed):
    with zipfile.ZipFile(whole := io.BytesIO(models), "a") as archive:
        archive.writestr("result.json", zipfile.ZipFile(io.BytesIO(packed)).read("result.json"))
    return whole.getvalue()


def study(folder, real):
    if real is None:
        methods, real = ",".join(STUDY["methods"]), folder / "real"
        cli("experiment", "keel:concrete", "--methods", methods, "--out", real)
    copied(Store(real), store := Store(folder / "study"))
    done, pages = cli("report", store.folder), list((store.folder / "report-sets").iterdir())
    print(
        f"report of {len(store.cells()):,} cells: {done.seconds:.1f} s, {done.megabytes:.0f} MB of memory"
    )
    largest = max(pages, key=lambda page: page.stat().st_size)
    print(
        f"first page {megabytes(store.folder / 'report.html')}; largest page of a set {megabytes(largest)}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        fits(Path(scratch))
        study(Path(scratch), Path(sys.argv[1]) if sys.argv[1:] else None)
