"""The tables and figures of results/, from its two experiments: python -m benchmarks.publish DIR"""

import os
import platform
import re
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.colors import LogNorm

import evofuzzy as ef
from benchmarks.accuracy import geometric_mean, ratios
from benchmarks.timing import SIX
from evofuzzy.experiment.hypervolume import SCALING, hypervolumes
from evofuzzy.experiment.methods import BASELINES
from evofuzzy.experiment.results import PICKS, Results
from evofuzzy.experiment.statistics import compare
from evofuzzy.files import write_text
from evofuzzy.plot.style import panels, save_figure
from evofuzzy.report import figures
from evofuzzy.report.tables import ResultTable

OUT = Path(__file__).parents[1] / "results"
RECONSTRUCTED = {"ele-2", "elevators", "wankara"}
TUNED_ON = {*SIX, "concrete", "friedman", "dee", "forestFires", "mv", "california", "tic"}
MARKS = (
    "† Defaults were tuned with this set in view. ‡ Its folds are reconstructed from row order, and "
    "are not KEEL's own. § KEEL's folds were not at hand, so it has five shuffled ones."
)


def marked(dataset):
    name, is_shuffled = dataset.removeprefix("keel:"), not ef.load_dataset(dataset).published_folds
    return f"{name} {'†' * (name in TUNED_ON)}{'‡' * (name in RECONSTRUCTED)}{'§' * is_shuffled}".strip()


def section(title, caption, numbers, index="method"):
    numbers = numbers.rename_axis(index=index, columns=None).reset_index()
    table = ResultTable(title, title, caption, numbers, verbatim_header=True)
    return f"## {title}\n\n{table.to_markdown()}"


def means(results, pick, column):
    return results.by_set(results.picked(pick), column)


def volumes(results):
    return results.by_set(hypervolumes(results.complete_models), "hypervolume")


def all_sets(results, labels):
    errors = means(results, "chosen", "test_error").rename(labels)
    relative = errors.div(errors["boosting"], axis=0)
    six = errors.loc[[labels[f"keel:{name}"] for name in SIX]]
    comparison = compare(np.log(errors))
    overview = {
        "mean rank": comparison.ranks,
        "sets won": errors.idxmin(axis=1).value_counts().reindex(errors.columns, fill_value=0),
        "÷ boosting": geometric_mean(relative),
        "on sets without †": geometric_mean(relative[~relative.index.str.contains("†")]),
        "six sets ÷ Cubist": geometric_mean(six.div(six["cubist"], axis=0)),
        "worst ÷ linear": errors.div(errors["linear"], axis=0).max(),
        "rules": means(results, "chosen", "rules").median().round(),
        "complexity": means(results, "chosen", "complexity").median().round(),
        "hypervolume": volumes(results).mean(),
    }
    is_baseline = errors.columns.isin(BASELINES)
    ours, theirs = errors.loc[:, ~is_baseline], errors.loc[:, is_baseline]
    winners = {
        "our best": ours.idxmin(axis=1),
        "best baseline": theirs.idxmin(axis=1),
        "ours ÷ baseline": ours.min(axis=1) / theirs.min(axis=1),
        "memetic ÷ baseline": ours["memetic"] / theirs.min(axis=1),
    }
    _draw_errors(errors[comparison.ranks.index])
    diagram = figures.critical_difference(comparison, "Mean rank by test error, on 24 sets")
    save_figure(diagram, OUT / "ranks.png", dpi=130)
    return [
        section(
            "Methods",
            "Each method's chosen model. Ratios of test error are geometric means over the sets; "
            "rules and complexity are medians, and the hypervolume is a mean. The six sets are "
            "the first six below.",
            pd.DataFrame(overview).loc[comparison.ranks.index],
        ),
        section(
            "Best of each side",
            f"Above 1, the baseline wins. Both bests are picked by test error. {MARKS}",
            pd.DataFrame(winners),
            "set",
        ),
        section("Test half MSE", "The mean over five folds.", errors, "set"),
        section("Test hypervolume", SCALING, volumes(results).rename(labels).dropna(axis=1), "set"),
    ]


def protocol(results, labels):
    first = results.picked("first")
    sizes = first.assign(length=first["complexity"] / first["rules"]).groupby("method")
    sizes = sizes[["rules", "length"]].mean().set_axis(["FIRST rules", "rule length"], axis=1)
    areas = volumes(results).drop(columns="cubist").rename(labels)
    pairs = compare(-areas).pairs.drop(columns="holm_p").set_index("method")
    picks = [
        section(
            pick.upper(),
            f"Test half MSE of {PICKS[pick]}, as the mean of 30 runs.",
            means(results, pick, "test_error").rename(labels),
            "set",
        )
        for pick in ("first", "median", "last")
    ]
    for dataset in results.datasets:
        name = dataset.removeprefix("keel:")
        drawing = figures.mean_fronts(results, dataset)
        save_figure(drawing, OUT / "fronts" / f"{name}.png", dpi=110)
    return [
        section(
            "Methods",
            "Test error over Cubist's, as a geometric mean over the six sets.",
            ratios(results).join(sizes),
        ),
        section("Test hypervolume", f"{SCALING} {MARKS}", areas, "set"),
        section("Pairs", "Sets won and lost by hypervolume, and Wilcoxon's test.", pairs),
        *picks,
    ]


def machine(results):
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    versions = results.results[0].versions | {name: version(name) for name in ("scipy", "cubist")}
    return [
        f"{processor[1] if processor else platform.machine()}, {os.cpu_count()} cores, "
        f"{platform.system()} {platform.machine()}",
        *(f"{name} {number}" for name, number in versions.items()),
    ]


def _draw_errors(errors):
    relative = errors.div(errors.min(axis=1), axis=0)
    figure, (ax,) = panels(size=(10.5, 7.8))
    ax.imshow(relative, cmap="YlOrBr", norm=LogNorm(1, 8), aspect="auto")
    for (y, x), value in np.ndenumerate(relative):
        text = f"{value:.2f}" if value < 10 else f"{value:.0f}" if value < 1000 else ">999"
        look = {"color": "white" if value > 4 else "black", "weight": 700 if value == 1 else 400}
        ax.text(x, y, text, ha="center", va="center", fontsize=8, **look)
    names = [f"{name} (baseline)" if name in BASELINES else name for name in errors]
    ax.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(errors)), errors.index)
    ax.set_title("Test error over the set's lowest. Methods are in order of mean rank.")
    ax.grid(False)
    save_figure(figure, OUT / "errors.png", dpi=120)


if __name__ == "__main__":
    for name, title, sections in (
        ("all-sets", "Every method on 24 sets", all_sets),
        ("protocol", "The field's protocol on six sets", protocol),
    ):
        stored = Results(Path(sys.argv[1], name))
        if len(stored.failures):
            sys.exit(f"{name} has {len(stored.failures)} cells without a result")
        labels = {dataset: marked(dataset) for dataset in stored.datasets}
        write_text(OUT / f"{name}.md", "\n".join([f"# {title}\n", *sections(stored, labels)]))
        summary = pd.concat({pick: stored.summary(pick) for pick in PICKS}, names=["pick", None])
        summary = summary.drop(columns=["failed", "seconds", "seconds_sd"]).droplevel(1)
        write_text(OUT / f"{name}.csv", summary.to_csv(float_format="%.5g"))
    write_text(OUT / "machine.txt", "\n".join([*machine(stored), ""]))
