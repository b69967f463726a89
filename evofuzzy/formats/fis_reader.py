"""Reading a Sugeno `.fis` file."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from evofuzzy.data.table import decode, mistake
from evofuzzy.errors import InputError
from evofuzzy.fuzzy.outputs import AdditiveOutput, LinearOutput
from evofuzzy.fuzzy.premises import Conjunction
from evofuzzy.fuzzy.rules import RELATIONS, Condition, Line, Rule, Slope
from evofuzzy.fuzzy.sets import Bell, FuzzySet, Gaussian, Trapezoid, Triangle, related
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Numeric

_TERM = re.compile(r"'(?P<name>.*)'\s*:\s*'(?P<shape>\w+)'\s*,\s*\[(?P<numbers>[^\]]*)\]")
_RULE = re.compile(
    r"(?P<terms>[^,()]+),(?P<output>[^,()]+)\((?P<weight>[^()]+)\)\s*:\s*(?P<joint>[12])"
)
_N_NUMBERS = {"trimf": 3, "trapmf": 4, "gaussmf": 2, "gbellmf": 3}
_SHOULDER = 1e6
"""A plateau that runs on for this many ranges is read as having no end."""


@dataclass
class _Section:
    source: str
    name: str
    line: int
    entries: dict[str, tuple[int, str]] = field(default_factory=dict)

    @contextmanager
    def entry(self, key: str) -> Iterator[str]:
        """Its text. A complaint about that text gets its line."""
        if key not in self.entries:
            raise mistake(self.source, self.line, f"[{self.name}] has no {key}")
        line, text = self.entries[key]
        try:
            yield text
        except InputError as error:
            raise mistake(self.source, line, str(error)) from None

    def word(self, key: str) -> str:
        with self.entry(key) as text:
            return text.strip("'")

    def count(self, key: str) -> int:
        with self.entry(key) as text:
            return int(_numbers(text, 1)[0])


def read_fis(path: Path) -> RuleSystem:
    return parse_fis(decode(path.read_bytes(), str(path)), str(path))


def parse_fis(text: str, source: str) -> RuleSystem:
    sections = _sections(text, source)

    def section(name: str) -> _Section:
        if name not in sections:
            raise InputError(f"{source}: it has no [{name}] section")
        return sections[name]

    system, listed = section("System"), section("Rules")
    _require_sugeno(system)
    inputs = tuple(
        _input(section(f"Input{n}")) for n in range(1, max(system.count("NumInputs"), 1) + 1)
    )
    if len({each.name for each in inputs}) < len(inputs):
        raise InputError(f"{source}: two inputs have the same name")
    lines = _lines(section("Output1"), inputs)
    if (declared := system.count("NumRules")) != len(listed.entries):
        raise mistake(
            source, listed.line, f"{len(listed.entries)} rules, where NumRules is {declared}"
        )
    rules = []
    for key in listed.entries:
        with listed.entry(key) as entry:
            rules += _rule(entry, inputs, lines)
    output = _variable(section("Output1"))
    conjunction: Conjunction = "min" if system.word("AndMethod") == "min" else "product"
    inputs, rules = _with_relations(inputs, rules)
    if system.word("DefuzzMethod") == "wtsum":
        base, effects = _as_effects(rules, {each.name: each for each in inputs})
        return RuleSystem(inputs, effects, AdditiveOutput(output, base), conjunction)
    # MATLAB multiplies and adds, whatever a Sugeno file says for ImpMethod and AggMethod.
    linear = LinearOutput(output, output.fill, "sum")
    return RuleSystem(inputs, tuple(rules), linear, conjunction)


def _with_relations(
    inputs: tuple[Numeric, ...], rules: list[Rule]
) -> tuple[tuple[Numeric, ...], list[Rule]]:
    """A term like `at_least_low`, if it has just that shape, becomes a relation again."""
    meant: dict[Condition, Condition] = {}
    for variable in inputs:
        for plain, relation in product(variable.sets, RELATIONS[1:]):
            word = f"{relation.replace(' ', '_')}_{plain.word}"
            if replace(related(plain, relation), word=word) in variable.sets:
                meant[Condition(variable.name, word)] = Condition(
                    variable.name, plain.word, relation
                )
    needed = {Condition(each.variable, each.word) for each in meant.values()}
    spare = meant.keys() - needed
    return (
        tuple(
            replace(v, sets=tuple(s for s in v.sets if Condition(v.name, s.word) not in spare))
            for v in inputs
        ),
        [replace(r, conditions=tuple(meant.get(c, c) for c in r.conditions)) for r in rules],
    )


def _as_effects(rules: list[Rule], inputs: dict[str, Numeric]) -> tuple[float, tuple[Rule, ...]]:
    """Constants that always hold make up the base. A lone slope counts from where it is 0."""
    base, effects = 0.0, []
    for rule in rules:
        sets = {c: inputs[c.variable].meaning(c.word, c.relation) for c in rule.conditions}
        conditions = tuple(c for c, each in sets.items() if each.reach < math.inf)
        line = rule.concluding(Line)
        if len(line.slopes) == 1:
            (slope,) = line.slopes
            on, origin = inputs[slope.variable], -line.intercept / slope.coefficient
            if on.low <= origin <= on.high:
                line = Line(0.0, (replace(slope, origin=origin + 0.0),))  # never -0.0
        if conditions or line.slopes:
            effects.append(Rule(conditions, line, rule.weight))
        else:
            base += rule.weight * line.intercept
    return base, tuple(effects)


def _sections(text: str, source: str) -> dict[str, _Section]:
    sections: dict[str, _Section] = {}
    current = _Section(source, "", 0)
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            current = sections[heading[1]] = _Section(source, heading[1], number)
        elif line and line[0] not in "#%":
            key, _, value = (
                (str(number), "", line) if current.name == "Rules" else line.partition("=")
            )
            if re.fullmatch(r"MF\d+", key := key.strip()):  # files misnumber them; order counts
                key = f"MF{1 + sum(other.startswith('MF') for other in current.entries)}"
            current.entries[key] = number, value.strip()
    return sections


def _require_sugeno(system: _Section) -> None:
    with system.entry("Type") as kind:
        if kind.strip("'").lower() != "sugeno":
            raise InputError(
                "a Mamdani system needs area defuzzification; only Sugeno systems are read"
            )
    for key, allowed in (
        ("DefuzzMethod", ("wtaver", "wtsum")),
        ("AndMethod", ("prod", "min")),
        ("NumOutputs", ("1",)),
    ):
        with system.entry(key) as value:
            if value.strip("'") not in allowed:
                raise InputError(f"{key} must be {' or '.join(allowed)}, not {value}")


def _variable(section: _Section, sets: tuple[FuzzySet, ...] = ()) -> Numeric:
    with section.entry("Range") as text:
        low, high = sorted(_numbers(text.strip("[]"), 2))
    return Numeric(section.word("Name"), low, high, (low + high) / 2, sets)


def _input(section: _Section) -> Numeric:
    bare = _variable(section)
    sets: dict[str, FuzzySet] = {}
    for place in range(1, section.count("NumMFs") + 1):
        with section.entry(f"MF{place}") as text:
            word, shape, numbers = _term(text)
            while word in sets:
                word += "'"
            sets[word] = _set(word, shape, numbers, bare)
    return _variable(section, tuple(sets.values()))


def _set(word: str, shape: str, numbers: list[float], on: Numeric) -> FuzzySet:
    if shape not in _N_NUMBERS or len(numbers) < _N_NUMBERS[shape]:
        raise InputError(f"a set must be one of {', '.join(_N_NUMBERS)}, with all its numbers")
    if shape == "gaussmf":
        return Gaussian(word, numbers[1], abs(numbers[0]))
    if shape == "gbellmf":
        return Bell(word, numbers[2], abs(numbers[0]), numbers[1])
    a, start, stop, d = (*numbers[:2], *numbers[1:3]) if shape == "trimf" else numbers[:4]
    far, hair = _SHOULDER * (on.high - on.low), 1e-12 * max(on.high - on.low, abs(start), abs(stop))
    left = None if start < on.low - far else a - hair * (a == start)  # an upright side
    right = None if stop > on.high + far else d + hair * (d == stop)
    if left is None:
        start = stop = on.fill if right is None else stop
    if right is None or start == stop:
        return Triangle(word, left, start, right)
    return Trapezoid(word, left, start, stop, right)


def _lines(section: _Section, inputs: tuple[Numeric, ...]) -> list[Line]:
    lines = []
    for place in range(1, section.count("NumMFs") + 1):
        with section.entry(f"MF{place}") as text:
            _, shape, numbers = _term(text)
            if (shape, len(numbers)) not in (("constant", 1), ("linear", len(inputs) + 1)):
                raise InputError(
                    f"expected a constant, or a linear function of {len(inputs) + 1} numbers"
                )
            slopes = tuple(
                Slope(v.name, slope)
                for v, slope in zip(inputs, numbers[:-1], strict=False)
                if slope
            )
            lines.append(Line(numbers[-1], slopes))
    return lines


def _rule(text: str, inputs: tuple[Numeric, ...], lines: list[Line]) -> list[Rule]:
    """One rule, or none if the line concludes nothing."""
    if not (found := _RULE.fullmatch(text)):
        raise InputError("expected a rule like 1 2, 1 (1) : 1")
    places = [*_numbers(found["terms"], len(inputs)), *_numbers(found["output"], 1)]
    counts = [*(len(each.sets) for each in inputs), len(lines)]
    if not all(
        place.is_integer() and 0 <= place <= count
        for place, count in zip(places, counts, strict=True)
    ):
        raise InputError(
            "a term must be the number of a set, or 0: NOT and hedges are not supported"
        )
    conditions = tuple(
        Condition(v.name, v.words[int(p) - 1]) for v, p in zip(inputs, places, strict=False) if p
    )
    if found["joint"] == "2" and len(conditions) > 1:
        raise InputError("rules joined by OR are not supported")
    if not places[-1]:
        return []
    return [Rule(conditions, lines[int(places[-1]) - 1], _numbers(found["weight"], 1)[0])]


def _term(text: str) -> tuple[str, str, list[float]]:
    if not (found := _TERM.fullmatch(text)):
        raise InputError("expected 'name':'shape',[numbers]")
    return found["name"], found["shape"], _numbers(found["numbers"])


def _numbers(text: str, count: int | None = None) -> list[float]:
    try:
        numbers = [float(part) for part in text.replace(",", " ").split()]
    except ValueError:
        numbers = [math.nan]
    if not all(abs(number) < 1e300 for number in numbers) or count not in (None, len(numbers)):
        raise InputError(f"expected {count or 'only'} numbers, not {text.strip()[:40]!r}")
    return numbers
