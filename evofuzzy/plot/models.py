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
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.measures import half_mse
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
    system: RuleSystem, X: Rows, y: ArrayLike, *, output: int = 0, ax: Axes | None = None
) -> Axes:
    """Predicted against actual values. The figures count all rows, though few of many are drawn."""
    if system.output.labels:
        raise InputError("for classes, plot the regions")
    actual, predicted = (
        np.asarray(each, float).reshape(len(np.asarray(y)), -1)[:, output]
        for each in (y, system.predict(X))
    )
    drawn = slice(None, None, 1 + len(actual) // MOST_POINTS)
    ax, name, error = styled(ax), plain(system.output.names[output]), half_mse(actual, predicted)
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
    explained = f"\nR² {1 - 2 * error / actual.var():.3f}" if actual.var() else ""
    ax.text(
        0.04, 0.96, f"RMSE {math.sqrt(2 * error):,.4g}{explained}", transform=ax.transAxes, va="top"
    )
    ax.set(xlabel=f"Actual {name}", ylabel=f"Predicted {name}", aspect="equal")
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
