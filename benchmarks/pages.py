"""Writing the pages of a fit and of a stored experiment: python -m benchmarks.pages EXPERIMENT"""

from benchmarks.timing import cli, timed  # isort: skip

import sys
import tempfile
from pathlib import Path

import evofuzzy as ef
from evofuzzy.experiment.holdout import hold_out
from evofuzzy.experiment.methods import LEARNERS
from evofuzzy.experiment.store import Store
from evofuzzy.report.fit import write_report


def megabytes(*paths):
    return f"{sum(path.stat().st_size for path in paths) / 1e6:.1f} MB"


def fits(folder):
    for method, name in ("additive", "concrete"), ("wang-mendel", "compactiv"):
        data, learner = ef.load_dataset(f"keel:{name}"), LEARNERS[method]
        front, holdout = learner.build(0).fit(data.X, data.y).front_, hold_out(learner, 0, data)
        seconds, _ = timed(lambda: write_report(folder, front, data, holdout))  # noqa: B023
        size = f"{len(front)} models of up to {front[-1].n_rules:,} rules"
        print(f"{method} on {name}, {size}: {seconds:.2f} s, {megabytes(folder / 'report.html')}")


def study(store):
    done, pages = cli("report", store.folder), (store.folder / "report-sets").iterdir()
    print(f"report of {len(store.cells()):,} cells: {done.seconds:.1f} s, {done.megabytes:.0f} MB")
    first, largest = store.folder / "report.html", max(pages, key=lambda page: page.stat().st_size)
    print(f"first page {megabytes(first)}; largest page of a set {megabytes(largest)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        fits(Path(scratch))
    study(Store(Path(sys.argv[1])))
