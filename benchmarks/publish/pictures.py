"""The figures of results/."""

import numpy as np
from matplotlib.colors import LogNorm

from benchmarks.accuracy import THE_SIX
from benchmarks.publish.studies import PEERS, over
from evofuzzy.experiment.statistics import compare
from evofuzzy.plot.style import legend, panels
from evofuzzy.report.figures import critical_difference

SIZES = np.unique(np.geomspace(2, 150, 40).round())
FRONTS = {
    "additive": ("additive (our default)", {"color": "#0072B2", "linewidth": 2.8, "zorder": 4}),
    "memetic": ("memetic (ours)", {"color": "#56B4E9", "linewidth": 1.8}),
    "ha-paes": ("HA-(2+2)M-PAES (the paper's)", {"color": "#009E73", "linewidth": 1.8}),
    "mars": ("MARS", {"color": "#D55E00", "linewidth": 1.5}),
    "mars-plain": (
        "MARS without products",
        {"color": "#D55E00", "linewidth": 1.2, "dashes": (4, 2)},
    ),
    "tree": ("Decision tree", {"color": "#E69F00", "linewidth": 1.5}),
}
POINTS = {
    "weighted-rules": ("weighted-rules (ours)", {"color": "#56B4E9", "marker": "o"}),
    "cubist": ("Cubist", {"color": "#CC79A7", "marker": "D"}),
    "linear": ("Linear model", {"color": "0.2", "marker": "s"}),
}
LEVELS = {
    "boosting": ("Gradient boosting", {"color": "0.35", "linestyle": "--"}),
    "forest": ("Random forest", {"color": "0.55", "linestyle": ":"}),
    "ebm": ("Explainable boosting machine", {"color": "0.1", "linestyle": "-."}),
}


def headline(results):
    groups = {
        "Six KEEL sets that our defaults were tuned on": THE_SIX,
        f"The {len(results.untuned)} sets that the search was not tuned on": results.untuned,
    }
    return _by_size(results, groups, "Test error ÷ boosting's", (1, 2), (5.2, 4.5))


def six_sets(results):
    groups = {results.labels[name]: [name] for name in THE_SIX}
    return _by_size(results, groups, "Test error ÷ boosting's", (2, 3), (3.8, 3.5))


def classes(results):
    groups = {
        "Ten sets that our defaults were tuned on": [
            name for name in results.datasets if name not in results.untuned
        ],
        " and ".join(results.untuned).replace("keel:", ""): results.untuned,
    }
    return _by_size(results, groups, "Test log loss ÷ boosting's", (1, 2), (5.2, 4.5))


def errors(results):
    means = results.means().rename(results.labels)
    relative = means.div(means.min(axis=1), axis=0)
    relative = relative[relative.median().sort_values().index]
    figure, (ax,) = panels(size=(12, 8.2))
    ax.imshow(relative, cmap="YlOrBr", norm=LogNorm(1, 8), aspect="auto")
    for (y, x), value in np.ma.ndenumerate(np.ma.masked_invalid(relative)):
        text = f"{value:.2f}" if value < 10 else f"{value:.0f}" if value < 1000 else ">999"
        look = {"color": "white" if value > 4 else "black", "weight": 700 if value == 1 else 400}
        ax.text(x, y, text, ha="center", va="center", fontsize=8, **look)
    names = [f"{name} (baseline)" if name in PEERS else name for name in relative]
    ax.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(relative)), relative.index)
    ax.set_title(
        "Test error over the set's lowest. Methods are in order of their median. A blank was not run."
    )
    ax.grid(False)
    return figure


def ranks(results):
    title = f"Mean rank by test error, on {len(results.datasets)} sets"
    return critical_difference(compare(np.log(results.means().dropna(axis=1))), title)


def _by_size(results, groups, label, grid, size):
    """A panel for each group of sets. A method that lacks one of them is not drawn there."""
    figure, axes = panels(*grid, size)
    chosen, sizes = results.means(), results.means("complexity")
    within, drawn = [results.errors_within(most) for most in SIZES], {}
    for ax, (title, sets) in zip(axes, groups.items(), strict=True):
        ratios = over(chosen.loc[sets], chosen["boosting"]).dropna()
        for method, (name, look) in _among(ratios, FRONTS):
            curve = [over(each.loc[sets], chosen["boosting"])[method] for each in within]
            (drawn[name],) = ax.plot(SIZES, curve, **look)
        for method, (name, look) in _among(ratios, POINTS):
            place = sizes.loc[sets, method].median(), ratios[method]
            (drawn[name],) = ax.plot(*place, linestyle="none", zorder=5, **look)
        for method, (name, look) in _among(ratios, LEVELS):
            drawn[name] = ax.axhline(ratios[method], linewidth=1.1, **look)
        _log_axes(ax)
        ax.set_title(title, fontsize=11)
    for ax in axes[:: grid[1]]:
        ax.set_ylabel(label)
    for ax in axes[-grid[1] :]:
        ax.set_xlabel("Size: at most so many conditions and slopes")
    legend(figure, drawn, loc="outside lower center", ncols=4, fontsize=9.5)
    return figure


def _among(ratios, looks):
    return [(method, look) for method, look in looks.items() if method in ratios]


def _log_axes(ax):
    ax.set(xscale="log", yscale="log")
    low, high = ax.get_ylim()
    high = min(high, 12 * low)  # the smallest trees would flatten all else
    between = (0.8, 0.9, 1.2, 2.5) if high < 4 * low else ()
    ticks = (0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, *between)
    ticks = [y for y in sorted(ticks) if low < y < high]
    ax.set_yticks(ticks, map("{:g}".format, ticks))
    ax.set_xticks(ticks := [2, 4, 8, 15, 30, 60, 120], map(str, ticks))
    ax.set(ylim=(low, high))
    ax.minorticks_off()
