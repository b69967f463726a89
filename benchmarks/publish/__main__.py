"""The tables and figures of results/, from its studies: python -m benchmarks.publish DIR"""

import os
import platform
import re
import sys
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from benchmarks.publish import pictures, tables
from benchmarks.publish.studies import Studies
from evofuzzy.experiment.results import PICKS
from evofuzzy.files import write_text
from evofuzzy.plot.style import save_figure
from evofuzzy.report.figures import mean_fronts

OUT = Path(__file__).parents[2] / "results"


def write(name, title, sections, results, picks=("chosen",)):
    write_text(OUT / f"{name}.md", "\n".join([f"# {title}\n", *sections]))
    summary = pd.concat({pick: results.summary(pick) for pick in picks}, names=["pick", None])
    summary = summary.drop(columns=["failed", "seconds", "seconds_sd"]).droplevel(1)
    write_text(OUT / f"{name}.csv", summary.to_csv(float_format="%.5g"))


def machine(results):
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    peers = {name: version(name) for name in ("cubist", "interpret-core")}
    return [
        f"{processor[1] if processor else platform.machine()}, {os.cpu_count()} cores, "
        f"{platform.system()} {platform.machine()}",
        *(f"{name} {number}" for name, number in (results.results[0].versions | peers).items()),
    ]


folder = Path(sys.argv[1])
regression = Studies(folder, "regression", "regression-mars", "regression-others", "regression-ebm")
classes = Studies(folder, "classes", "classes-ebm")
protocol = Studies(folder, "protocol")

write("regression", "Numbers", tables.regression(regression), regression, ("chosen", "first"))
write("classes", "Classes", tables.classes(classes), classes)
write("protocol", "The paper's protocol", tables.protocol(protocol), protocol, PICKS)
write_text(OUT / "machine.txt", "\n".join([*machine(regression), ""]))

figures = {
    "error-by-size": pictures.headline(regression),
    "six-sets": pictures.six_sets(regression),
    "errors": pictures.errors(regression),
    "ranks": pictures.ranks(regression),
    "classes": pictures.classes(classes),
}
for dataset in protocol.datasets:
    figures[f"protocol/{dataset.removeprefix('keel:')}"] = mean_fronts(protocol, dataset)
for name, figure in figures.items():
    save_figure(figure, OUT / f"{name}.png", dpi=120)
