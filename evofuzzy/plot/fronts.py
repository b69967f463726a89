"""Error against complexity."""

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.measures import MEASURES
from evofuzzy.plot.style import COLOURS, complexity_axis, error_axis, styled

_STYLES = {"training": (COLOURS[0], "o"), "test": (COLOURS[1], "s"), "held-out": (COLOURS[2], "^")}


def front(
    front: Front,
    X: Rows = None,
    y: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Each model's training and any held-out error, and its test error if test rows are given."""
    curves = {rows: list(errors) for rows, errors in front.known_errors.items()}
    if X is not None and y is not None:
        curves["test"] = list(front.errors(X, y, sample_weight))
    if not curves or (X is None) != (y is None):
        raise InputError("to plot this front, give both X and y")
    ax = styled(ax)
    complexity = [system.complexity for system in front]
    chosen = front.selected_index
    for label, errors in curves.items():
        colour, marker = _STYLES[label]
        ax.plot(
            complexity,
            errors,
            marker=marker,
            markersize=3.5,
            linewidth=1,
            color=colour,
            label=label,
        )
    ax.scatter(
        [complexity[chosen]] * len(curves),
        [errors[chosen] for errors in curves.values()],
        s=110,
        facecolors="none",
        edgecolors="black",
        zorder=3,
        label=f"selected: {front.selected.n_rules} rule{'s' * (front.selected.n_rules != 1)}",
    )
    measure = MEASURES[front.measure]
    error_axis(
        ax, measure[0].upper() + measure[1:], [e for errors in curves.values() for e in errors]
    )
    complexity_axis(ax)
    ax.legend(frameon=False)
    return ax
