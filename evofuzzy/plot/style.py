"""What all figures share."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from evofuzzy.files import PathLike, replacing
from evofuzzy.plot.fonts import add_fallbacks

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#7F7F7F", "#000000")
COMPLEXITY = "Complexity (conditions and slopes)"


def styled(ax: Axes | None) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt  # it picks a back end, which saving a file does not need

        ax = plt.figure(figsize=(5.5, 3.8), layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="0.92", linewidth=0.7)
    ax.set_axisbelow(True)
    return ax


def panels(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (5.5, 3.8), **options: Any
) -> tuple[Figure, list[Axes]]:
    """A figure that pyplot does not know of. `size` is one panel's, in inches."""
    figure = Figure((size[0] * columns, size[1] * rows), layout="constrained")
    return figure, [
        styled(ax) for ax in figure.subplots(rows, columns, squeeze=False, **options).flat
    ]


def plain(text: str, width: int = 60) -> str:
    """A user's text as a label: never read as mathematics, and short enough to fit."""
    text = " ".join(text.split())
    return (text if len(text) <= width else f"{text[: width - 1]}…").replace("$", r"\$")


def legend(owner: Axes | Figure, drawn: Mapping[str, Any], **options: Any) -> None:
    """Texts are set afterwards, since a label that starts with _ would be dropped."""
    if drawn:
        made = owner.legend(
            list(drawn.values()), ["x"] * len(drawn), **{"frameon": False, **options}
        )
        for text, label in zip(made.get_texts(), drawn, strict=True):
            text.set_text(plain(label))


def error_axis(ax: Axes, label: str, errors: Sequence[float]) -> None:
    """Logarithmic where the errors span a wide range, with plain numbers on the ticks."""
    ax.set_ylabel(label)
    low, high = min(errors, default=0), max(errors, default=0)
    if low > 0 and high > 5 * low:
        ax.set(yscale="log", ylabel=f"{label} (logarithmic)")
        ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
        ax.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.7g}"))
        ax.yaxis.set_minor_formatter(NullFormatter())


def complexity_axis(ax: Axes) -> None:
    ax.set_xlabel(COMPLEXITY)
    ax.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    ax.set_xlim(left=0)


def objective_axis(ax: Axes, objective: str, values: Sequence[float]) -> None:
    if objective == "complexity":
        complexity_axis(ax)
        return
    ax.set_xlabel(plain(objective.replace("_", " ").strip().capitalize()))
    are_whole = all(float(value).is_integer() for value in values if not math.isnan(value))
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=are_whole, steps=[1, 2, 5, 10]))


def save_figure(figure: Figure, path: PathLike, dpi: int = 200) -> None:
    add_fallbacks(figure)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=dpi, pil_kwargs={"compress_level": 2})
