"""A model as columns of short, elementary formulas: what SQL and a spreadsheet can both say.

Neither has infinity or functions of its own, and both limit the size of a formula. What is left
is `add`, `multiply`, `subtract`, `divide`, `equals`, `min`, `max`, `exp`, `ln`, `abs`, and
`if_below(a, b, then, otherwise)`.
"""

from collections.abc import Collection

from evofuzzy.fuzzy.formulas import Call, Cell, Formula, Step, call
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal

_INFINITY = float("inf")
_LOG_OF_ZERO = -1e300
"""A sum of many is still finite."""
_LEAST_LOG = -1e290
"""For an ELSE rule that counts only where no other fires."""
_MOST_ARGUMENTS = 40
_MOST_NODES = 200
"""Excel takes 8,192 characters in a formula, and SQLite a depth of 1,000."""


class Columns:
    """Collects the steps that formulas need, each after those that it reads, and once by name.

    An operation in `repeating` is spelled with each argument several times, and so gets only a
    few, which are plain.
    """

    def __init__(self, system: RuleSystem, repeating: Collection[str] = ()) -> None:
        self.steps: dict[str, Step] = {}
        self._is_nominal = [isinstance(variable, Nominal) for variable in system.used_inputs]
        self._repeating = repeating

    def elementary(self, formula: Formula) -> Formula:
        match formula:
            case Step(name, inner, comment):
                if name not in self.steps:
                    self.steps[name] = Step(name, self.elementary(inner), comment)
                return self.steps[name]
            case Call(operation, arguments):
                return self._call(operation, arguments)
            case Cell():
                return formula
        return _LOG_OF_ZERO if formula == -_INFINITY else max(float(formula), _LEAST_LOG)

    def named(self, formula: Formula) -> Formula:
        """An elementary formula, as something short enough to repeat."""
        if not isinstance(formula, Call):
            return formula
        name = f"part_{len(self.steps)}"
        return self.steps.setdefault(name, Step(name, formula))

    def short(self, operation: str, *arguments: Formula) -> Formula:
        """A call on elementary arguments, with as many steps split off as its size requires."""
        parts, most = list(arguments), _MOST_ARGUMENTS
        if operation in self._repeating:
            parts, most = list(map(self.named, parts)), 6
        if len(parts) > most:
            runs = (parts[start : start + most] for start in range(0, len(parts), most))
            return self.short(operation, *(self.named(self.short(operation, *r)) for r in runs))
        while sum(sizes := list(map(_size, parts))) > _MOST_NODES:
            longest = sizes.index(max(sizes))
            parts[longest] = self.named(parts[longest])
        return call(operation, *parts)

    def _call(self, operation: str, arguments: tuple[Formula, ...]) -> Formula:
        match operation, arguments:
            case "trapezoid", (Cell(slot) as cell, _, level, _, _) if self._is_nominal[slot]:
                return call("equals", cell, level)
            case "trapezoid", (cell, *corners):
                return _trapezoid(cell, *corners)
        first, *others = map(self.elementary, arguments)
        match operation, others:
            case "log", _:
                first = self.named(first)
                return call("if_below", 0.0, first, call("ln", first), _LOG_OF_ZERO)
            case "log_gaussian", (core, sigma):
                z = call("divide", call("subtract", self.named(first), core), sigma)
                return call("multiply", -0.5, z, z)
            case "log_bell", (core, width, slope):
                distance = call("divide", call("abs", call("subtract", first, core)), width)
                log = call("ln", call("add", distance, 1e-300))
                return _minus_softplus(self.named(call("multiply", 2.0, slope, log)))
        return self.short(operation, first, *others)


def _trapezoid(x: Formula, left: Formula, start: Formula, stop: Formula, right: Formula) -> Formula:
    def side(foot: Formula, top: Formula) -> Formula:
        return call("divide", call("subtract", x, foot), call("subtract", top, foot))

    degree: Formula = 1.0
    if right != _INFINITY:
        degree = call("if_below", x, stop, 1.0, call("if_below", x, right, side(right, stop), 0.0))
    if left != -_INFINITY:
        degree = call(
            "if_below", x, left, 0.0, call("if_below", x, start, side(left, start), degree)
        )
    return degree


def _minus_softplus(power: Formula) -> Formula:
    """-ln(1 + exp(power)), which does not overflow."""
    small = call("ln", call("add", 1.0, call("exp", call("multiply", -1.0, call("abs", power)))))
    return call("multiply", -1.0, call("add", call("if_below", power, 0.0, 0.0, power), small))


def _size(formula: Formula) -> int:
    return 1 + sum(map(_size, formula.arguments)) if isinstance(formula, Call) else 1
