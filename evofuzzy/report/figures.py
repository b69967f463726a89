"""Figures that compare the methods of an experiment, for print."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evofuzzy.experiment.results import Results
from evofuzzy.experiment.statistics import LEVEL, Comparison
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.plot.style import (
    COLOURS,
    complexity_axis,
    error_axis,
    legend,
    objective_axis,
    panels,
    plain,
    save_figure,
)
from evofuzzy.report.curves import MethodCurves, SetCurves, curves_of

DPI = 150
_MARKERS = "os^Dv<>ph"
_DASHES = "-", "-.", ":"


class _Look(NamedTuple):
    colour: str
    dashes: str
    marker: str

    @classmethod
    def of(cls, method: MethodCurves) -> "_Look":
        """A method keeps its look from set to set."""
        turn, colour = divmod(method.place, len(COLOURS))
        marker = _MARKERS[method.place % len(_MARKERS)]
        return cls(COLOURS[colour], _DASHES[turn % len(_DASHES)], marker)

    @property
    def line(self) -> dict[str, Any]:
        return {"color": self.colour, "linestyle": self.dashes, "linewidth": 1.4}


def write_figures(folder: Path, stem: str, curves: SetCurves) -> None:
    drawings = {"front": fronts_against, "attainment": attainment, "convergence": convergence}
    for name, draw in drawings.items():
        if (figure := draw(curves)) is not None:
            save_figure(figure, folder / f"{stem}-{name}.png", DPI)


def mean_fronts(results: Results, dataset: str) -> Figure:
    """Each method's mean front on the set of this name, on training and on test rows."""
    return fronts_against(curves_of(results, dataset))


def fronts_against(curves: SetCurves, objective: str = "complexity") -> Figure:
    figure, axes = panels(1, 2, (4.6, 3.7), sharey=True)
    drawn: dict[str, Any] = {}
    values: list[float] = []
    for part, (ax, title) in enumerate(zip(axes, ("Training", "Test"), strict=True), 1):
        for method in curves.methods:
            drawn[method.label] = _draw_front(ax, method, method.mean_front[part])
            values += method.mean_front[part].tolist()
        ax.set_title(title, fontsize=10, y=1)
        objective_axis(ax, objective, [x for each in curves.methods for x in each.mean_front[0]])
    error_axis(axes[0], f"Mean {curves.measure}", values)
    return _finish(figure, curves.dataset, drawn)


def attainment(curves: SetCurves) -> Figure:
    figure, (ax,) = panels(size=(6.4, 3.9))
    drawn, values = {}, []
    for method in curves.methods:
        if method.attained is not None:
            (x, best, median, worst), look = method.attained, _Look.of(method)
            (drawn[method.name],) = ax.step(x, median, where="post", **look.line)
            ax.fill_between(x, best, worst, step="post", color=look.colour, alpha=0.15, linewidth=0)
            values += _known(method.attained[1:])
    error_axis(ax, f"Test {curves.measure}", values)
    complexity_axis(ax)
    return _finish(figure, curves.dataset, drawn)


def convergence(curves: SetCurves) -> Figure | None:
    if not (searches := [method for method in curves.methods if method.progress]):
        return None
    figure, axes = panels(1, 2, (4.6, 3.7), sharey=True)
    drawn, values = {}, []
    for ax, cost in zip(axes, searches[0].progress, strict=True):
        for method in searches:
            (drawn[method.name],) = ax.plot(*method.progress[cost], **_Look.of(method).line)
            values += _known(method.progress[cost][1])
        ax.set(xscale="log", xlabel=f"{cost} (logarithmic)")
        ax.xaxis.set_major_formatter("{x:,.10g}")
    error_axis(axes[0], f"Lowest training {curves.measure}", values)
    return _finish(figure, curves.dataset, drawn)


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


def _draw_front(ax: Axes, method: MethodCurves, errors: Array) -> Any:
    complexity, look = method.mean_front[0], _Look.of(method)
    if method.is_level:
        level = ax.axhline(errors[0], color=look.colour, linestyle="--", linewidth=1.0)
        level.set(marker=look.marker, markersize=4, markevery=[1], clip_on=False)
        return level
    if len(complexity) == 1:
        return ax.plot(complexity, errors, look.marker, color=look.colour, zorder=3)[0]
    return ax.plot(complexity, errors, **look.line)[0]


def _known(values: Array) -> list[float]:
    return list(values[np.isfinite(values)])


def _finish(figure: Figure, dataset: str, drawn: dict[str, Any]) -> Figure:
    """Margins are set here, in inches: a layout engine would double the time of a whole report."""
    width, longest = figure.get_figwidth(), max((len(plain(label)) for label in drawn), default=0)
    columns = max(1, min(len(drawn), int(width / (0.7 + 0.065 * longest))))
    errors = figure.axes[0].yaxis
    ticks = errors.get_major_formatter().format_ticks(list(errors.get_majorticklocs()))
    left = 0.5 + 0.085 * max(map(len, ticks), default=0)
    bottom = 0.7 + 0.18 * math.ceil(len(drawn) / columns)
    figure.set_layout_engine(None)
    figure.set_figheight(height := 3.4 + bottom)
    figure.subplots_adjust(left / width, bottom / height, 1 - 0.2 / width, 1 - 0.6 / height, 0.06)
    figure.suptitle(plain(dataset), fontsize=11)
    legend(figure, drawn, loc="lower center", ncols=columns, fontsize=8.5)
    errors.set_label_coords((0.3 / width), 1 - 1.95 / height, figure.transFigure)
    for ax in figure.axes:
        ax.minorticks_off()
        ax.xaxis.set_label_coords(0.5, -0.11)
    return figure
