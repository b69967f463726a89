"""A model's arithmetic in no language. Kinds of conclusion write it, and exporters spell it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from evofuzzy.fuzzy.premises import Premises
from evofuzzy.fuzzy.shapes import TRAPEZOID


@dataclass(frozen=True)
class Cell:
    """A used input, by its place among those. It is encoded, and filled if missing."""

    slot: int


@dataclass(frozen=True, eq=False)
class Call:
    """`add`, `multiply`, `min` and `max` take any number of arguments. The others are
    `subtract`, `divide`, `equals` (1 or 0), `exp`, `log`, `trapezoid`, `log_gaussian`, `log_bell`.
    """

    operation: str
    arguments: tuple["Formula", ...]


@dataclass(frozen=True, eq=False)
class Step:
    """A value that is worked out once: a variable in a program, or a column in a table."""

    name: str
    formula: "Formula"
    comment: str = ""


Formula: TypeAlias = float | Cell | Call | Step

_NEUTRAL = {"add": 0.0, "multiply": 1.0, "min": float("inf"), "max": float("-inf")}


def call(operation: str, *arguments: Formula) -> Formula:
    """Arguments that change nothing are left out."""
    if operation not in _NEUTRAL:
        return Call(operation, arguments)
    kept = tuple(each for each in arguments if each != _NEUTRAL[operation])
    return Call(operation, kept) if len(kept) > 1 else (*kept, _NEUTRAL[operation])[0]


def parts_of(formulas: Sequence[Formula]) -> list[Call | Step]:
    """Each call and step once, after those that it needs."""
    seen: set[Call | Step] = set()

    def visit(formula: Formula) -> Iterator[Call | Step]:
        if isinstance(formula, Call | Step) and formula not in seen:
            seen.add(formula)
            for inner in formula.arguments if isinstance(formula, Call) else [formula.formula]:
                yield from visit(inner)
            yield formula

    return [part for formula in formulas for part in visit(formula)]


def weighted_mean(values: Sequence[Formula], weights: Sequence[Formula]) -> Formula:
    products = (call("multiply", *pair) for pair in zip(weights, values, strict=True))
    return call("divide", call("add", *products), call("add", *weights))


def probability_formulas(degrees: Sequence[Formula], smoothing: float = 0.0) -> list[Formula]:
    """In proportion to the degrees, but for a part that is spread evenly."""
    steps = [Step(f"degree_{place}", degree) for place, degree in enumerate(degrees)]
    whole, even = Step("all_degrees", call("add", *steps)), smoothing / len(steps)
    shares = (call("divide", step, whole) for step in steps)
    return [call("add", call("multiply", 1 - smoothing, share), even) for share in shares]


def firing_formulas(premises: Premises, *, as_logs: bool = False) -> list[Formula]:
    """Each rule's firing strength with its weight, or the logarithm of that."""
    name, times = ("log_set", "add") if as_logs else ("set", "multiply")
    sets = [
        Step(f"{name}_{index + 1}", _membership(premises, index, as_logs))
        for index in range(len(premises.shapes))
    ]
    join = "min" if premises.conjunction == "min" else times
    return [
        call(
            times,
            *([call(join, *(sets[index] for index in members))] if members else []),
            *([] if weight == 1 else [call("log", weight) if as_logs else weight]),
        )
        for members, weight in zip(premises.members, premises.weights.tolist(), strict=True)
    ]


def _membership(premises: Premises, index: int, as_log: bool) -> Formula:
    shape, cell = premises.shapes[index], Cell(int(premises.column[index]))
    numbers = premises.parameters[index, : shape.n_parameters].tolist()
    if shape is TRAPEZOID:
        membership = call("trapezoid", cell, *numbers)
        return call("log", membership) if as_log else membership
    hold = {"at least": "min", "at most": "max"}.get(shape.relation)
    log = call(f"log_{shape.name}", call(hold, cell, numbers[0]) if hold else cell, *numbers)
    return log if as_log else call("exp", log)
