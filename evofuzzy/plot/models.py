"""One rule system: its sets, and how well it predicts."""

import math
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.assessment import Assessment
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.sets import Meaning
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Numeric
from evofuzzy.plot.style import COLOURS, panels, plain, styled

MOST_POINTS = 20_000
MOST_PANELS = 24
MOST_LABELS = 17


def sets(system: RuleSystem, variable: str | None = None, *, ax: Axes | None = None) -> Axes:
    """A variable's sets, by default the last that has any. Those that no rule uses are grey."""
    worded = {each.name: (each, used) for each, used in system.worded()}
    name = variable or next(reversed(worded), "")
    if not worded:
        raise InputError("the rules use no sets of any variable")
    if name not in worded:
        raise InputError(f"the rules use no sets of {name!r}; they do of: {', '.join(worded)}")
    return _draw_sets(*worded[name], styled(ax))


def all_sets(system: RuleSystem) -> Figure:
    """A panel for each variable that the rules use."""
    worded = system.worded()[-MOST_PANELS:]
    columns = min(max(len(worded), 1), 2 if len(worded) < 9 else 3)
    figure, axes = panels(max(math.ceil(len(worded) / columns), 1), columns, (5.0, 2.2))
    for (variable, used), ax in zip(worded, axes, strict=False):
        _draw_sets(variable, used, ax)
    for ax in axes[len(worded) :]:
        ax.set_visible(False)
    return figure


def predictions(
    system: RuleSystem,
    X: Rows,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    output: int = 0,
    ax: Axes | None = None,
) -> Axes:
    """Predicted against actual values. The figures count all rows, though few of many are drawn."""
    if system.output.labels:
        raise InputError("for classes, plot the confusion or the regions")
    actual, predicted = (
        np.asarray(each, float).reshape(len(np.asarray(y)), -1)[:, output]
        for each in (y, system.predict(X))
    )
    drawn = slice(None, None, 1 + len(actual) // MOST_POINTS)
    ax, name = styled(ax), plain(system.output.names[output])
    figures = Assessment.of(actual, predicted, (), sample_weight).figures
    opacity = min(0.7, max(0.1, 20 / math.sqrt(len(actual))))
    ax.scatter(
        actual[drawn],
        predicted[drawn],
        s=10,
        color=COLOURS[0],
        alpha=opacity,
        linewidths=0,
        rasterized=True,
    )
    ends = [min(actual.min(), predicted.min()), max(actual.max(), predicted.max())]
    ax.plot(ends, ends, color="0.3", linewidth=0.8)
    explained = f"\nR² {figures['r2']:.3f}" if np.isfinite(figures["r2"]) else ""
    ax.text(0.04, 0.96, f"RMSE {figures['rmse']:,.4g}{explained}", transform=ax.transAxes, va="top")
    ax.set(xlabel=f"Actual {name}", ylabel=f"Predicted {name}", aspect="equal")
    return ax


def confusion(
    system: RuleSystem,
    X: Rows,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """What the rows of each class are predicted as. A cell's shade is its share of its row."""
    if not system.output.labels:
        raise InputError("for numbers, plot the predictions")
    table = system.assess(X, y, sample_weight).confusion
    counts, ax = table.to_numpy(), styled(ax)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    ax.grid(visible=False)
    if len(table) <= MOST_LABELS:
        names = [plain(name, 16) for name in table.index]
        ax.set_xticks(range(len(names)), names, rotation=45, ha="right")
        ax.set_yticks(range(len(names)), names)
        for (row, column), count in np.ndenumerate(counts):
            look: Any = {"color": "white" if shares[row, column] > 0.6 else "black", "fontsize": 8}
            ax.text(column, row, f"{round(count, 2):g}", ha="center", va="center", **look)
    name = plain(system.output.names[0])
    ax.set(xlabel=f"Predicted {name}", ylabel=f"Actual {name}")
    return ax


def _draw_sets(variable: Numeric, used: list[Meaning], ax: Axes) -> Axes:
    low, high = variable.span
    margin = (high - low) * 0.03

    def curve(each: Meaning) -> Array:
        x = each.outline(low - margin, high + margin)
        return np.asarray(np.c_[x, each.membership(x)])

    drawn = list(map(curve, used))
    idle = [curve(each) for each in variable.sets if each not in used]
    colours = colormaps["viridis"](np.linspace(0, 0.7, len(used)))
    areas = [np.vstack([(each[0, 0], 0), each, (each[-1, 0], 0)]) for each in drawn]
    ax.add_collection(LineCollection(idle, colors="0.8", linewidths=0.8, zorder=1))
    ax.add_collection(LineCollection(drawn, colors=colours, linewidths=1.4))
    opacity = 0.12 * min(1, MOST_LABELS / len(drawn))
    ax.add_collection(PolyCollection(areas, facecolors=colours, alpha=opacity, linewidths=0))
    labels = [
        (min(max(each.core, low), high), plain(each.word, 28), tuple(colour))
        for each, colour in zip(used, colours, strict=True)
    ]
    _label_cores(ax, sorted(labels[:: math.ceil(len(used) / MOST_LABELS)]), high - low)
    ax.set(xlabel=plain(variable.name), ylabel="Membership", yticks=[0, 0.5, 1])
    ax.set(xlim=(low - margin, high + margin), ylim=(0, 1.03))
    return ax


def _label_cores(ax: Axes, labels: list[tuple[float, str, Any]], width: float) -> None:
    """Slanted words above their cores, pushed apart where cores crowd."""
    cores = np.array([core for core, _, _ in labels])
    steps = np.arange(len(cores)) * width * 0.05
    rightwards = np.maximum.accumulate(cores - steps)
    leftwards = np.minimum.accumulate((cores - steps)[::-1])[::-1]
    ends = cores[0], max(cores[0], cores[-1] - steps[-1])
    places = np.clip((rightwards + leftwards) / 2, *ends) + steps
    pointers = [[(core, 1.0), (place, 1.1)] for core, place in zip(cores, places, strict=True)]
    ax.add_collection(LineCollection(pointers, colors="0.6", linewidths=0.5, clip_on=False))
    slanted: Any = {"rotation": 45, "rotation_mode": "anchor", "fontsize": 7.5, "va": "center"}
    for (_, word, colour), place in zip(labels, places, strict=True):
        ax.text(place, 1.12, word, color=colour, **slanted)
