"""Pictures of a fit's selected model, as PNG files."""

from pathlib import Path

from matplotlib.axes import Axes

from evofuzzy import plot
from evofuzzy.data.dataset import Dataset
from evofuzzy.fuzzy.doubts import measuring
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.plot.models import all_sets
from evofuzzy.plot.style import panels, save_figure


def write_plots(folder: Path, front: Front, data: Dataset) -> None:
    figure, axes = panels(1, len(objectives := list(front.costs)))
    for ax, objective in zip(axes, objectives, strict=True):
        plot.front(front, objective=objective, ax=ax)
    save_figure(figure, folder / "front.png")
    save_figure(all_sets(front.selected), folder / "sets.png")
    figure, (ax,) = panels(size=(4.8, 4.2))
    _draw_fit(front.selected, data, ax)
    save_figure(figure, folder / "predictions.png")


def write_held_out_plot(folder: Path, second_fit: Front, test: Dataset) -> None:
    figure, (left, right) = panels(1, 2, (4.8, 4.0))
    plot.front(second_fit, test.X, test.y, test.weight, ax=left)
    _draw_fit(second_fit.selected, test, right)
    save_figure(figure, folder / "held-out.png")


@measuring()
def _draw_fit(system: RuleSystem, data: Dataset, ax: Axes) -> None:
    if data.is_classification:
        plot.confusion(system, data.X, data.y, data.weight, ax=ax)
    else:
        plot.predictions(system, data.X, data.y, data.weight, ax=ax)
