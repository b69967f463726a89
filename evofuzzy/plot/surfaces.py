"""What a system, or one rule, does as one or two inputs vary."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from numpy.typing import ArrayLike

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.columns import Rows, as_frame, encode
from evofuzzy.fuzzy.measures import class_places
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal, Variable
from evofuzzy.levels import level_name
from evofuzzy.plot.style import COLOURS, legend, plain, styled

_POINTS = 201


def response(system: RuleSystem, *inputs: str, output: int = 0, ax: Axes | None = None) -> Axes:
    """The prediction against one or two inputs, with the others at their fill values."""
    if system.output.labels:
        raise InputError("for classes, plot the regions")
    variables, axes, rows = _grid(system, inputs or _most_used(system, 1))
    values = system.predict_encoded(rows).reshape(len(rows), -1)[:, output]
    return _draw(variables, axes, values, plain(system.output.names[output]), styled(ax))


def firing(system: RuleSystem, rule: int, *inputs: str, ax: Axes | None = None) -> Axes:
    """How strongly a rule fires over its first two inputs, with its other conditions fully met."""
    if not -system.n_rules <= rule < system.n_rules:
        raise InputError(f"there is no rule {rule}: the model has 0 to {system.n_rules - 1}")
    conditions, base = system.rules[rule].conditions, system.base
    met = {c.variable: base.meaning(c).core for c in conditions}
    spoken = list(met) or [slope.variable for slope in system.rules[rule].slopes][:1]
    variables, axes, rows = _grid(system, inputs or spoken[:2] or [system.inputs[0].name], met)
    values = base.by_tiles(lambda _, logs: np.exp(logs[rule]))(rows)
    ax = _draw(variables, axes, values, "Firing strength", styled(ax))
    ax.set_title(plain(system.rule_texts()[rule], 400), fontsize=8, wrap=True)
    return ax


def regions(
    system: RuleSystem,
    *inputs: str,
    X: Rows = None,
    y: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The winning class over two inputs, by default the most used, with any rows as dots."""
    if not (output := system.output).labels or len(inputs) not in (0, 2):
        raise InputError("regions are of a classifier, over two inputs")
    (first, second), axes, rows = _grid(system, inputs or _most_used(system, 2), count=2)
    winners = output.probabilities(system.base)(rows).argmax(axis=1).reshape(len(axes[1]), -1)
    ax = styled(ax)
    colours = [COLOURS[place % len(COLOURS)] for place in range(len(output.labels))]
    ax.pcolormesh(
        *axes,
        winners,
        cmap=ListedColormap(colours),
        vmin=-0.5,
        vmax=len(colours) - 0.5,
        alpha=0.25,
        rasterized=True,
    )
    points, classes = np.zeros((0, 2)), np.zeros(0, np.intp)
    if X is not None and y is not None:
        shown = [system.base.position[each.name] for each in (first, second)]
        points = encode(as_frame(X, system.inputs), system.inputs, shown, system.spelling)[:, shown]
        classes = class_places(y, output.labels)
    dots = {}
    for place, (label, colour) in enumerate(zip(output.labels, colours, strict=True)):
        across, up = points[classes == place].T
        dots[level_name(label)] = ax.scatter(across, up, s=12, color=colour, linewidths=0)
    legend(ax, dots, frameon=True)
    if {each.name for each in system.used_inputs} - {first.name, second.name}:
        ax.set_title(
            "A slice: the other inputs are at typical values, and the dots' are not", size=9
        )
    _label(ax.xaxis, first)
    _label(ax.yaxis, second)
    return ax


def _most_used(system: RuleSystem, count: int) -> list[str]:
    """Slopes count after conditions, since a TSK rule has one on every input."""
    said = pd.Series([c.variable for rule in system.rules for c in rule.conditions], dtype=object)
    sloped = [slope.variable for rule in system.rules for slope in rule.slopes]
    return list(dict.fromkeys([*said.value_counts().index, *sloped, *system.base.position]))[:count]


def _grid(
    system: RuleSystem, names: Sequence[str], fixed: dict[str, float] | None = None, count: int = 0
) -> tuple[list[Variable], list[Any], Any]:
    if not max(count, 1) <= len(names) <= 2 or not set(names) <= system.base.position.keys():
        raise InputError(
            f"name {count or 'one or two'} of the inputs: {', '.join(system.base.position)}"
        )
    variables = [system.base.variable(name) for name in names]
    axes = [
        np.arange(len(v.levels)) if isinstance(v, Nominal) else np.linspace(v.low, v.high, _POINTS)
        for v in variables
    ]
    cells = {**(fixed or {}), **dict(zip(names, map(np.ravel, np.meshgrid(*axes)), strict=True))}
    rows = np.full((int(np.prod([len(axis) for axis in axes])), len(system.inputs)), np.nan)
    for name, values in cells.items():
        rows[:, system.base.position[name]] = values
    return variables, axes, rows


def _draw(variables: list[Variable], axes: list[Any], values: Any, label: str, ax: Axes) -> Axes:
    if len(variables) == 1:
        style = "o" if isinstance(variables[0], Nominal) else "-"
        ax.plot(axes[0], values, style, color=COLOURS[0])
        ax.set_ylabel(label)
    else:
        mesh = ax.pcolormesh(*axes, values.reshape(len(axes[1]), -1), rasterized=True)
        ax.figure.colorbar(mesh, ax=ax, label=label)
        _label(ax.yaxis, variables[1])
    _label(ax.xaxis, variables[0])
    return ax


def _label(axis: Any, variable: Variable) -> None:
    axis.set_label_text(plain(variable.name))
    if isinstance(variable, Nominal):
        axis.set_ticks(range(len(variable.levels)), [plain(level, 15) for level in variable.levels])
