"""Error against complexity, or another objective."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.measures import MEASURES
from evofuzzy.plot.style import COLOURS, error_axis, objective_axis, styled

_STYLES = {"training": (COLOURS[0], "o"), "test": (COLOURS[1], "s"), "held-out": (COLOURS[2], "^")}


def front(
    front: Front,
    X: Rows = None,
    y: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    *,
    objective: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each model's training and any held-out error, and its test error if test rows are given.

    `objective` is by default the front's first. A model that is on the front only for the sake of
    another objective is a faint dot beside the line.
    """
    curves = {rows: list(errors) for rows, errors in front.known_errors.items()}
    if X is not None and y is not None:
        curves["test"] = list(front.errors(X, y, sample_weight))
    if not curves or (X is None) != (y is None):
        raise InputError("to plot this front, give both X and y")
    costs = front.to_frame()[list(dict.fromkeys(["complexity", "rules", *front.costs]))]
    objective = front.costs.columns[0] if objective is None else objective
    if objective not in list(costs):
        raise InputError(f"this front has no objective {objective!r}; it has: {', '.join(costs)}")
    ax, x, chosen = styled(ax), costs[objective].to_numpy(float), front.selected_index
    joined = (
        _leading(x, next(iter(curves.values()))) if front.objectives else x.argsort(kind="stable")
    )
    for label, errors in curves.items():
        colour, marker = _STYLES[label]
        look: Any = {"marker": marker, "markersize": 3.5, "color": colour}
        ax.plot(x[joined], np.take(errors, joined), linewidth=1, label=label, **look)
        if len(joined) < len(x):
            ax.plot(np.delete(x, joined), np.delete(errors, joined), ls="", alpha=0.3, **look)
    ax.scatter(
        [x[chosen]] * len(curves),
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
    objective_axis(ax, objective, x.tolist())
    ax.legend(frameon=False)
    return ax


def _leading(x: Array, errors: list[float]) -> Indices:
    """The models that no other dominates in these two, in order of x."""
    order = np.lexsort((np.array(errors), x))
    ordered = np.take(errors, order)
    return np.asarray(order[ordered == np.minimum.accumulate(ordered)])
