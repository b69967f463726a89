"""How a fitted estimator got to its model."""

from typing import Any

from matplotlib.axes import Axes

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.plot.style import COLOURS, error_axis, legend, plain, styled


def learning_curve(model: Any, *, ax: Axes | None = None) -> Axes:
    """An `ANFISRegressor`'s error by epoch, and the epoch that it kept."""
    ax, curve = styled(ax), model.learning_curve_
    lines = {
        name: ax.plot(errors, color=colour)[0]
        for name, errors, colour in zip(
            ("training", "checking"), curve.T.to_numpy(), COLOURS, strict=False
        )
    }
    legend(ax, {**lines, "kept": ax.axvline(model.best_epoch_, color="0.4", linestyle=":")})
    error_axis(ax, "Half MSE", curve.to_numpy().ravel().tolist())
    ax.set_xlabel("Epoch")
    return ax


def merging(model: Any, variable: str | None = None, *, ax: Axes | None = None) -> Axes:
    """A `TwoStageRegressor`'s sets of one input, before merging and in the finished model."""
    stages: dict[str, RuleSystem] = {"before merging": model.unmerged_, "after": model.system_}
    names = [each.name for each, _ in stages["before merging"].worded()]
    if (name := variable or next(iter(names), "")) not in names:
        raise InputError(
            f"no sets of {name!r} were clustered; those of these were: {', '.join(names)}"
        )
    ax, lines = styled(ax), {}
    for (label, system), colour, dashes in zip(
        stages.items(), ("0.55", COLOURS[0]), ("--", "-"), strict=True
    ):
        own: Any = system.base.variable(name)
        for fuzzy_set in own.sets:
            x = fuzzy_set.outline(own.low, own.high)
            (lines[label],) = ax.plot(x, fuzzy_set.membership(x), color=colour, linestyle=dashes)
    ax.set(xlabel=plain(name), ylabel="Membership", ylim=(0, 1.2), yticks=[0, 0.5, 1])
    legend(ax, lines, loc="upper center", ncols=2)
    return ax
