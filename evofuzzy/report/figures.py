"""Figures that compare the methods of an experiment."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import moocore
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from evofuzzy.experiment.results import Results
from evofuzzy.experiment.statistics import LEVEL, Comparison
from evofuzzy.fuzzy.measures import MEASURES
from evofuzzy.plot.style import COLOURS, complexity_axis, error_axis, legend, panels, plain

_MARKERS = "os^Dv<>ph"
_DASHES = "-", "-.", ":"
_FAR_COMPLEXITY = 200


class _Look(NamedTuple):
    colour: str
    dashes: str
    marker: str

    @property
    def line(self) -> dict[str, Any]:
        return {"color": self.colour, "linestyle": self.dashes, "linewidth": 1.4}


def mean_fronts(results: Results, dataset: str) -> Figure:
    """Within each complexity, each run's model of lowest training error, averaged over runs."""
    figure, axes = panels(1, 2, (4.6, 3.7), sharey=True)
    drawn: dict[str, Any] = {}
    values: list[float] = []
    for ax, part in zip(axes, ("train", "test"), strict=True):
        for method, models, look in _by_method(results, dataset):
            complexity, errors = _mean_front(models, f"{part}_error")
            label, drawn_line = _draw_front(ax, method, complexity, errors, look)
            drawn[label] = drawn_line
            values += errors.tolist()
        ax.set_title("Training" if part == "train" else "Test", fontsize=10)
        complexity_axis(ax)
    error_axis(axes[0], f"Mean {MEASURES[results.measures[dataset]]}", values)
    return _finish(figure, dataset, drawn)


def attainment(results: Results, dataset: str) -> Figure:
    """The test fronts that half of the runs attain, in a band from a quarter to three quarters."""
    figure, (ax,) = panels(size=(6.4, 3.9))
    drawn, values = {}, []
    fronts = [
        each
        for each in _by_method(results, dataset)
        if each[1]["complexity"].max() <= _FAR_COMPLEXITY
    ]
    right = max((models["complexity"].max() for _, models, _ in fronts), default=0) * 1.05 + 1
    for method, models, look in fronts:
        # moocore needs each run's points together.
        runs = models.groupby(["fold", "seed"]).ngroup().sort_values(kind="stable")
        points = models.loc[runs.index, ["complexity", "test_error"]].to_numpy()
        surfaces = moocore.eaf(points, sets=runs.to_numpy() + 1, percentiles=[25, 50, 75])
        x = np.unique([*surfaces[:, 0], right])
        best, median, worst = (
            _steps(surfaces[surfaces[:, 2] == level], x) for level in (25, 50, 75)
        )
        (drawn[method],) = ax.step(x, median, where="post", **look.line)
        ax.fill_between(x, best, worst, step="post", color=look.colour, alpha=0.15, linewidth=0)
        values += surfaces[:, 1].tolist()
    error_axis(ax, f"Test {MEASURES[results.measures[dataset]]}", values)
    complexity_axis(ax)
    return _finish(figure, dataset, drawn)


def convergence(results: Results, dataset: str) -> Figure | None:
    """The lowest training error so far: the median over runs."""
    searches = [
        (method, histories, look)
        for method, _, look in _by_method(results, dataset)
        if all(map(len, histories := results.histories(dataset, method)))
    ]
    if not searches:
        return None
    figure, axes = panels(1, 2, (4.6, 3.7), sharey=True)
    drawn, values = {}, []
    for column, (ax, label) in enumerate(zip(axes, ("Evaluations", "Seconds"), strict=True)):
        for method, histories, look in searches:
            ends = [max(history[end, column] for history in histories) for end in (0, -1)]
            x = np.geomspace(ends[0], ends[1], 80)
            median = np.median(
                [_steps(history[:, [column, 2]], x) for history in histories], axis=0
            )
            (drawn[method],) = ax.plot(x, median, **look.line)
            values += median.tolist()
        ax.set(xscale="log", xlabel=label)
    error_axis(axes[0], f"Lowest training {MEASURES[results.measures[dataset]]}", values)
    return _finish(figure, dataset, drawn)


def critical_difference(comparison: Comparison, title: str) -> Figure | None:
    """Mean ranks. A bar joins methods that Holm's test does not tell apart."""
    if comparison.holm is None:
        return None
    from scikit_posthocs import critical_difference_diagram  # slow to import

    figure = Figure((7.0, 1.3 + 0.16 * len(comparison.ranks)), layout="constrained")
    labels = {name: plain(name, 200) for name in comparison.ranks.index}
    critical_difference_diagram(
        comparison.ranks.rename(labels),
        comparison.holm.rename(index=labels, columns=labels),
        alpha=LEVEL,
        ax=figure.add_subplot(),
        label_fmt_left="{label} ({rank:.2f})  ",
        label_fmt_right="  ({rank:.2f}) {label}",
        color_palette=dict.fromkeys(labels.values(), "0.25"),
    )
    figure.suptitle(title, fontsize=11)
    return figure


def _by_method(results: Results, dataset: str) -> Iterator[tuple[str, pd.DataFrame, _Look]]:
    """A method keeps its look from set to set."""
    models = results.complete_models[results.complete_models["dataset"] == dataset]
    for place, method in enumerate(results.methods):
        if len(own := models[models["method"] == method]):
            turn, colour = divmod(place, len(COLOURS))
            dashes, marker = _DASHES[turn % len(_DASHES)], _MARKERS[place % len(_MARKERS)]
            yield method, own, _Look(COLOURS[colour], dashes, marker)


def _mean_front(models: pd.DataFrame, column: str) -> tuple[NDArray[Any], NDArray[Any]]:
    runs = models.groupby(["fold", "seed"])
    if runs.size().max() == 1:
        return np.array([models["complexity"].mean()]), np.array([models[column].mean()])
    complexity = np.unique(models["complexity"])
    complexity = complexity[complexity >= runs["complexity"].min().max()]
    models = models.sort_values(["complexity", "train_error"])
    best = models[models["train_error"] == models.groupby(["fold", "seed"])["train_error"].cummin()]
    curves = [
        _steps(run[["complexity", column]].to_numpy(), complexity)
        for _, run in best.groupby(["fold", "seed"])
    ]
    return complexity, np.mean(curves, axis=0)


def _draw_front(
    ax: Axes, method: str, complexity: NDArray[Any], errors: NDArray[Any], look: _Look
) -> tuple[str, Any]:
    """A black box, or a model too large for the axis, is a level to compare with."""
    if not complexity[0] <= _FAR_COMPLEXITY:
        size = "black box" if np.isnan(complexity[0]) else f"complexity {complexity[0]:,.0f}"
        level = ax.axhline(errors[0], color=look.colour, linestyle="--", linewidth=1.0)
        level.set(marker=look.marker, markersize=4, markevery=[1], clip_on=False)
        return f"{method} ({size})", level
    if len(complexity) == 1:
        return method, ax.plot(complexity, errors, look.marker, color=look.colour, zorder=3)[0]
    return method, ax.plot(complexity, errors, **look.line)[0]


def _steps(points: NDArray[Any], x: NDArray[Any]) -> NDArray[Any]:
    """At each x, the value of the last point at or before it."""
    places = points[:, 0].searchsorted(x * (1 + 1e-12), side="right")
    return np.asarray(np.append(np.nan, points[:, 1])[places])


def _finish(figure: Figure, dataset: str, drawn: dict[str, Any]) -> Figure:
    figure.suptitle(plain(dataset), fontsize=11)
    columns = min(len(drawn), int(figure.get_figwidth() / 2.1))
    figure.set_figheight(figure.get_figheight() + 0.2 * (len(drawn) // 5))
    legend(figure, drawn, loc="outside lower center", ncols=columns, fontsize=8.5)
    return figure
