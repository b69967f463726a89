"""The folder that a forecasting study writes."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import ConciseDateFormatter
from scipy.interpolate import make_smoothing_spline

from evofuzzy.files import write_text
from evofuzzy.forecast.forecaster import Forecaster
from evofuzzy.forecast.study import Study
from evofuzzy.formats.spreadsheet import to_csv
from evofuzzy.plot.style import COLOURS, error_axis, panels, plain, save_figure
from evofuzzy.report.forecast.page import write_forecast_page
from evofuzzy.report.forecast.stored import StoredForecast, rules_text
from evofuzzy.report.records import FORECAST, supersede

MOST_DRAWN = 6

Studies = Mapping[str, Study]
"""By the name of the series."""


def write_studies(
    folder: Path, forecaster: Forecaster, studies: Studies, run: str
) -> StoredForecast:
    forecaster.save(folder / FORECAST)
    supersede(folder, FORECAST, run)
    by = forecaster.recipe.by
    titles = {name: f"{by} {name}\n" if by else "" for name in studies}
    write_text(folder / "rules.txt", rules_text(forecaster))
    comparison = _stacked(studies, lambda each: each.comparison.assign(horizon=each.horizon))
    write_text(folder / "comparison.csv", to_csv(comparison))
    write_text(folder / "sweep.csv", to_csv(_stacked(studies, lambda each: each.sweep)))

    def paths(study: Study) -> pd.DataFrame:
        """Each of several series may choose another model, and they share its column."""
        return study.paths.rename(columns={study.paths.columns[1]: "chosen"} if by else {})

    write_text(
        folder / "test.csv", to_csv(_stacked(studies, lambda each: paths(each).reset_index()))
    )
    drawn = {plain(titles[name]): studies[name] for name in list(studies)[:MOST_DRAWN]}
    figure, axes = panels(len(drawn), 1, (6.0, 3.6))
    for (title, study), ax in zip(drawn.items(), axes, strict=True):
        _draw_sweep(study.sweep, ax)
        ax.set_title(title, fontsize=10)
    save_figure(figure, folder / "sweep.png")
    figure, axes = panels(2 * len(drawn), 1, (8.0, 2.8), sharex=len(drawn) == 1)
    for (title, study), raw, smooth in zip(drawn.items(), axes[::2], axes[1::2], strict=True):
        _draw_paths(study, paths(study), raw)
        _draw_paths(study, study.paths.apply(_smoothed, args=(study.horizon,)), smooth)
        raw.set_title(
            f"{title}\nTest period, {study.horizon} periods at a time".strip(), fontsize=10
        )
        smooth.set_title("Smoothing splines", fontsize=10)
    lines, labels = axes[0].get_legend_handles_labels()
    figure.legend(lines, labels, loc="outside lower center", ncols=4, frameon=False)
    save_figure(figure, folder / "forecast.png")
    write_forecast_page(stored := StoredForecast.read(folder))
    return stored


def _stacked(studies: Studies, table: Callable[[Study], pd.DataFrame]) -> pd.DataFrame:
    """The tables of several series get a first column that names them."""
    tables = {name: table(study) for name, study in studies.items()}
    if list(tables) == [""]:
        return tables[""]
    return pd.concat(tables, names=["series"]).reset_index("series", allow_duplicates=True)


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
