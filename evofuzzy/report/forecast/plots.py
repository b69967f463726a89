"""Pictures of a forecasting study, as PNG files."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import ConciseDateFormatter
from matplotlib.figure import Figure
from scipy.interpolate import make_smoothing_spline

from evofuzzy.forecast.study import Study
from evofuzzy.plot.style import COLOURS, error_axis, panels, plain, save_figure

MOST_DRAWN = 6


def write_plots(folder: Path, studies: Mapping[str, Study], by: str | None) -> None:
    """`by` is the column that names the series, if there are several."""
    titled = [(plain(f"{by} {name}") if by else "", each) for name, each in studies.items()]
    save_figure(_sweeps(titled[:MOST_DRAWN]), folder / "sweep.png")
    save_figure(_forecasts(titled[:MOST_DRAWN]), folder / "forecast.png")


def _sweeps(studies: list[tuple[str, Study]]) -> Figure:
    figure, axes = panels(len(studies), 1, (6.0, 3.6))
    for (title, study), ax in zip(studies, axes, strict=True):
        _draw_sweep(study.sweep, ax)
        ax.set_title(title, fontsize=10)
    return figure


def _forecasts(studies: list[tuple[str, Study]]) -> Figure:
    figure, axes = panels(2 * len(studies), 1, (8.0, 2.8), sharex=len(studies) == 1)
    for (title, study), raw, smooth in zip(studies, axes[::2], axes[1::2], strict=True):
        _draw_paths(study, study.paths, raw)
        _draw_paths(study, study.paths.apply(_smoothed, args=(study.horizon,)), smooth)
        heading = f"{title}\nTest period, {study.horizon} periods at a time"
        raw.set_title(heading.strip(), fontsize=10)
        smooth.set_title("Smoothing splines", fontsize=10)
    lines, labels = axes[0].get_legend_handles_labels()
    figure.legend(lines, labels, loc="outside lower center", ncols=4, frameon=False)
    return figure


def _draw_sweep(sweep: pd.DataFrame, ax: Axes) -> None:
    sweep = sweep[np.isfinite(sweep["checking_half_mse"])]
    radius, errors = sweep["radius"], sweep["checking_half_mse"]
    ax.plot(
        radius,
        errors,
        marker="o",
        markersize=3.5,
        color=COLOURS[0],
        linewidth=1,
        label="labelled by rule count",
    )
    chosen = sweep["candidate"]
    ax.scatter(
        radius[chosen],
        errors[chosen],
        s=110,
        facecolors="none",
        edgecolors="black",
        label="tuned with ANFIS",
    )
    for x, y, rules in zip(radius, errors, sweep["rules"], strict=True):
        ax.annotate(rules, (x, y), (0, 8), textcoords="offset points", ha="center", fontsize=8)
    error_axis(ax, "Free-run half MSE on checking rows", errors.tolist())
    ax.set_xlabel("Cluster radius")
    ax.margins(y=0.12)
    ax.legend(frameon=False)


def _draw_paths(study: Study, paths: pd.DataFrame, ax: Axes) -> None:
    looks = ("black", 1.5), (COLOURS[1], 1.5), (COLOURS[6], 0.8), (COLOURS[0], 0.8)
    for (name, path), (colour, width) in zip(paths.items(), looks, strict=True):
        ax.plot(path.index, path, color=colour, linewidth=width, label=name)
    if isinstance(paths.index, pd.DatetimeIndex):
        ax.xaxis.set_major_formatter(ConciseDateFormatter(ax.xaxis.get_major_locator()))
    ax.set_ylabel(plain(study.forecaster.recipe.target))


def _smoothed(path: pd.Series, horizon: int) -> pd.Series:
    """Swings shorter than about two horizons are smoothed away. Gaps stay gaps."""
    there = np.flatnonzero(np.isfinite(path))
    smooth = path.copy()
    if len(there) >= 5:
        stiffness = (max(horizon, 4) / np.pi) ** 4
        smooth.iloc[there] = make_smoothing_spline(there, path.iloc[there], lam=stiffness)(there)
    return smooth
