"""A model as a Sugeno system: MATLAB's `.fis`, and fuzzylite's `.fll`."""

from typing import Any, NamedTuple

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.formats.exports.templating import identifiers, render
from evofuzzy.fuzzy.rules import Condition, Line
from evofuzzy.fuzzy.sets import Bell, Gaussian, Meaning, OneSided, Trapezoid
from evofuzzy.fuzzy.shapes import TRAPEZOID
from evofuzzy.fuzzy.sugeno import Sugeno
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal, Variable

_SHOULDER = 1e9
"""Neither format has shoulders, so one is a trapezoid that ends this many ranges away."""
_ALWAYS = Trapezoid("whatever", None, 0, 0, None)
_FLL_LEAST_RANGE = 1e-3
_FLL_SHAPES = {"trimf": "Triangle", "trapmf": "Trapezoid", "gaussmf": "Gaussian", "gbellmf": "Bell"}


class _Term(NamedTuple):
    name: str
    shape: str
    numbers: list[float]


class _Input(NamedTuple):
    name: str
    low: float
    high: float
    terms: list[_Term]


class _Rule(NamedTuple):
    terms: list[tuple[int, int]]
    """The input and the term of each condition."""
    weight: float


def to_fis(system: RuleSystem, name: str) -> str:
    values = _template_values(system, name, ".fis")
    if values["limits"]:
        raise InputError(
            ".fis cannot hold a prediction within a floor or a ceiling: "
            "export .fll, .c or .py, or fit with clamp=False"
        )
    if any(len(dict(rule.terms)) < len(rule.terms) for rule in values["rules"]):
        raise InputError(
            "a .fis rule cannot have two conditions on one input: export .fll, .c or .py"
        )
    greatest = max(1.0, *(rule.weight for rule in values["rules"]))
    return render("model.fis", scale=1 / greatest, **values)


def to_fll(system: RuleSystem, name: str) -> str:
    """fuzzylite drops firings under 1e-6. In a mean, it is harmless to scale all weights up."""
    values = _template_values(system, name, ".fll")
    for variable, sets in system.worded():
        has_corners = variable in system.inputs and not isinstance(sets[0], Gaussian | Bell)
        if has_corners and 0 < variable.high - variable.low < _FLL_LEAST_RANGE:
            raise InputError(
                f"fuzzylite takes numbers within 1e-6 for equal, and {variable.name!r} spans only "
                f"{variable.high - variable.low:.2g}: fit it in a smaller unit, or export .c or .py"
            )
    for each in values["inputs"]:
        each.terms[:] = [_for_fuzzylite(term) for term in each.terms]
    return render("model.fll", scale=2.0**600 if values["divides"] else 1.0, **values)


def _template_values(system: RuleSystem, name: str, suffix: str) -> dict[str, Any]:
    try:
        sugeno = _expressible(system)
    except InputError as why:
        raise InputError(f"{suffix} cannot hold this model, as {why}: export .c or .py") from None
    *names, output_name = identifiers([*system.base.position, sugeno.variable.name])
    said = [_conditions_on(variable, system) for variable in system.inputs]
    inputs = list(map(_input, system.inputs, names, said))
    term_of = {c: (column, term) for column, own in enumerate(said) for term, c in enumerate(own)}
    always = [(0, len(said[0]))]
    rules, lines = [], []
    for rule, line in zip(system.rules, sugeno.lines, strict=True):
        # A .fis weight is at most 1, and a sum's cannot be scaled down. So its line takes the rest.
        factor = 1.0 if sugeno.divides else max(rule.weight, 1.0)
        rules.append(_Rule([term_of[c] for c in rule.conditions] or always, rule.weight / factor))
        lines.append([factor * number for number in _coefficients(line, system)])
    if sugeno.default_weight or TRAPEZOID in system.base.premises.shapes or not rules:
        rules.append(_Rule(always, sugeno.default_weight or 1e-280))
        lines.append([sugeno.default])
    limits = sugeno.floor, sugeno.ceiling
    return {
        "name": identifiers([name])[0],
        "inputs": inputs,
        "output": _Input(output_name, *_range(sugeno.variable), []),
        "rules": rules,
        "lines": lines,
        "by_min": system.conjunction == "min",
        "divides": sugeno.divides,
        "limits": limits if np.isfinite(limits).any() else None,
        "otherwise": sugeno.default,
    }


def _expressible(system: RuleSystem) -> Sugeno:
    sugeno = system.output.sugeno(system.base)
    if sugeno.rivals:
        raise InputError("it would add up rules that share a line")
    for slope in (s for line in sugeno.lines for s in line.slopes if s.level is not None):
        raise InputError(f"a conclusion cannot test the level of {slope.variable!r}")
    for each in (s for _, sets in system.worded() for s in sets if isinstance(s, OneSided)):
        raise InputError(f"{each.word!r} is half of a smooth set")
    return sugeno


def _conditions_on(variable: Variable, system: RuleSystem) -> list[Condition]:
    """Every plain word, so that levels are numbered from 0, and then the other relations in use."""
    plain = [Condition(variable.name, word) for word in variable.words]
    used = (c for rule in system.rules for c in rule.conditions if c.variable == variable.name)
    return list(dict.fromkeys([*plain, *used]))


def _input(variable: Variable, name: str, conditions: list[Condition]) -> _Input:
    """A term for each condition, and last one that always holds."""
    low, high = _range(variable)
    sets = [*(variable.meaning(each.word, each.relation) for each in conditions), _ALWAYS]
    names = identifiers(each.word for each in sets)
    terms = [_term(each, safe, low, high) for each, safe in zip(sets, names, strict=True)]
    return _Input(name, low, high, terms)


def _range(variable: Variable) -> tuple[float, float]:
    """A range wider on each side, since Octave refuses a row outside it."""
    low, high = (
        (0, len(variable.levels) - 1)
        if isinstance(variable, Nominal)
        else (variable.low, variable.high)
    )
    margin = (high - low) or max(abs(low), 1)
    return float(low - margin), float(high + margin)


def _term(fuzzy_set: Meaning, name: str, low: float, high: float) -> _Term:
    if isinstance(fuzzy_set, Gaussian):
        return _Term(name, "gaussmf", [fuzzy_set.sigma, fuzzy_set.core])
    if isinstance(fuzzy_set, Bell):
        return _Term(name, "gbellmf", [fuzzy_set.width, fuzzy_set.slope, fuzzy_set.core])
    (left, start, stop, right), far = fuzzy_set.parameters, _SHOULDER * (high - low)
    if left == -np.inf:
        left, start = low - 2 * far, low - far
    if right == np.inf:
        stop, right = high + far, high + 2 * far
    return (
        _Term(name, "trimf", [left, start, right])
        if start == stop
        else _Term(name, "trapmf", [left, start, stop, right])
    )


def _for_fuzzylite(term: _Term) -> _Term:
    """It takes the core first."""
    numbers = [term.numbers[-1], *term.numbers[:-1]] if term.shape.startswith("g") else term.numbers
    return _Term(term.name, _FLL_SHAPES[term.shape], numbers)


def _coefficients(line: Line, system: RuleSystem) -> list[float]:
    """A constant; or a slope for each input, and then the intercept."""
    slopes = [0.0] * len(system.inputs) if line.slopes else []
    for slope in line.slopes:
        slopes[system.base.position[slope.variable]] += slope.coefficient
    return [*slopes, line.intercept - sum(s.coefficient * s.origin for s in line.slopes)]
