"""A model as one SELECT over a table named `inputs`, in SQL that SQLite and DuckDB share."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from evofuzzy.errors import InputError
from evofuzzy.formats.exports.columnar import Columns
from evofuzzy.formats.exports.expressions import expression
from evofuzzy.formats.exports.lookups import SPACES, lookup_for, missing_texts
from evofuzzy.formats.exports.templating import render
from evofuzzy.formats.spreadsheet import result_columns
from evofuzzy.fuzzy.columns import UNSEEN
from evofuzzy.fuzzy.formulas import Call, Cell, Formula, Step
from evofuzzy.fuzzy.outputs.kind import Label
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal
from evofuzzy.levels import TRUTHS

_MOST_COLUMNS = 2_000
"""SQLite's default limit."""
_MOST_NESTED = 10
"""Its parser has a stack of 100."""
_PREFIX = "ef_"


class _Column(NamedTuple):
    name: str
    sql: str
    comment: str


class _Query:
    """Working columns in stages: each reads only those of earlier ones.

    They stand before the table's own. Of two columns with one name, both databases rename the
    later, so no column of the table can pass for one of these.
    """

    def __init__(self) -> None:
        self.stages: dict[int, list[_Column]] = defaultdict(list)
        self._stage_of: dict[str, int] = {}

    def add(self, name: str, sql: str, reads: Iterable[str] = (), comment: str = "") -> str:
        name = _PREFIX + name
        self._stage_of[name] = max((self._stage_of[each] + 1 for each in reads), default=0)
        self.stages[self._stage_of[name]].append(_Column(name, sql, _comment(comment)))
        return name


def _spell(formula: Formula) -> str:
    return expression(formula, _atom, _function)


def _atom(part: float | Cell | Step) -> str:
    match part:
        case Step(name):
            return _PREFIX + name
        case Cell(slot):
            return f"{_PREFIX}x{slot}"
    return _number(part)


def _columns_read(formula: Formula) -> list[str]:
    if isinstance(formula, Call):
        return [name for each in formula.arguments for name in _columns_read(each)]
    return [_atom(formula)] if isinstance(formula, Step | Cell) else []


def to_sql(system: RuleSystem, name: str) -> str:
    _require_column_names(system)
    query, columns = _Query(), Columns(system, repeating=("min", "max"))
    numbers = _read_cells(query, system)
    formulas = system.output.formulas(system.base)
    results = [columns.elementary(Step(f"result_{i}", each)) for i, each in enumerate(formulas)]
    best = columns.named(columns.short("max", *results)) if system.output.labels else None
    for step in columns.steps.values():
        query.add(step.name, _spell(step.formula), _columns_read(step.formula), step.comment)
    answers = list(map(_spell, results))
    if best is not None:
        labels = map(_label, system.output.labels)
        answers.insert(0, _case(zip(answers, labels, strict=True), subject=_spell(best)))
    if numbers:
        readable = " AND ".join(f"{each} IS NOT NULL" for each in numbers)
        check = query.add("readable", readable, numbers)
        answers = [_case([(check, answer)]) for answer in answers]
    width = len(system.inputs) + len(answers) + sum(map(len, query.stages.values()))
    if width > _MOST_COLUMNS:
        raise InputError(
            f".sql cannot hold this model, as it needs {width:,} columns and SQLite allows "
            f"{_MOST_COLUMNS:,}: choose a smaller model, or export .c or .py"
        )
    return render(
        "model.sql",
        targets=_comment(", ".join(system.output.names)),
        needed=[_comment(variable.name) for variable in system.used_inputs],
        prefix=_PREFIX,
        stages=[query.stages[stage] for stage in sorted(query.stages)],
        results=list(zip(answers, map(_name, result_columns(system)), strict=True)),
    )


def _require_column_names(system: RuleSystem) -> None:
    counts = Counter(variable.name.encode().lower() for variable in system.inputs)
    for variable in system.used_inputs:
        if not variable.name or counts[variable.name.encode().lower()] > 1:
            why = "SQL tells no names apart by case" if variable.name else "a column needs a name"
            raise InputError(
                f".sql cannot read {variable.name!r}, as {why}: rename it and fit again"
            )


def _read_cells(query: _Query, system: RuleSystem) -> list[str]:
    """Add each used input, filled and encoded. Returns the numeric ones, which may be NULL."""
    numbers = []
    for slot, variable in enumerate(system.used_inputs):
        # Without the table's name, SQLite would take an unknown column for a string.
        text = f"CAST(inputs.{_name(variable.name)} AS VARCHAR)"
        if isinstance(variable, Nominal):
            _read_level(query, system, variable, slot, text)
            continue
        cell, fill = f"inputs.{_name(variable.name)}", _number(variable.fill)
        number = f"CAST({cell} AS DOUBLE)"
        markers = [_number(each) for each in system.spelling.markers if math.isfinite(each)]
        missing = ", ".join(map(_text, [*missing_texts(system), "-nan"]))
        tests = [
            (f"{cell} IS NULL OR TRIM({text}) IN ({missing})", fill),
            *((f"LOWER({text}) = '{truth}'", _number(int(n))) for truth, n in TRUTHS.items()),
            # SQLite would read any other text as 0.
            (f"LTRIM({text}, '0123456789+-.eE ') <> '' OR LTRIM({text}, '+-.eE ') = ''", "NULL"),
            *([(f"{number} IN ({', '.join(markers)})", fill)] if markers else []),
        ]
        numbers.append(query.add(f"x{slot}", _case(tests, number, apart=True), (), variable.name))
    return numbers


def _read_level(query: _Query, system: RuleSystem, variable: Nominal, slot: int, text: str) -> None:
    lookup = lookup_for(variable, system, missing=int(variable.encoded_fill))
    exact = query.add(f"text{slot}", f"COALESCE({text}, '')", (), variable.name)
    spaced = _replaced(exact, [(space, " ") for space in SPACES])
    trimmed = query.add(f"trimmed{slot}", f"TRIM({spaced})", [exact])
    folded = trimmed
    for start in range(0, len(lookup.replacements), _MOST_NESTED):
        sql = _replaced(folded, lookup.replacements[start : start + _MOST_NESTED])
        folded = query.add(f"replaced{slot}_{start}", sql, [folded])
    folded = query.add(f"folded{slot}", f"LOWER({folded})", [folded])
    tiers = [(exact, lookup.exact), (trimmed, lookup.trimmed), (folded, lookup.folded)]
    if lookup.numbers:
        number = query.add(f"number{slot}", _without_idle_zeros(folded), [folded])
        tiers.append((number, {key.lstrip("0"): code for key, code in lookup.numbers.items()}))
    codes = [
        _case(((_text(key), _number(code)) for key, code in table.items()), subject=column)
        for column, table in tiers
        if table
    ]
    sql = "COALESCE(\n    " + ",\n    ".join([*codes, _number(UNSEEN)]) + ")"
    query.add(f"x{slot}", sql, [column for column, _ in tiers], f"The level of {variable.name}")


def _without_idle_zeros(text: str) -> str:
    """007 is "7.", and 0.50 is ".5". Three digits after the mark may be thousands."""
    text = f"REPLACE({text}, ',', '.')"
    other = f"LTRIM({text}, '0123456789.-') <> '' OR {text} LIKE '.%' OR {text} LIKE '%.___'"
    tests = [
        (f"{text} = '' OR {other}", "NULL"),
        (f"{text} LIKE '%.%'", f"LTRIM(RTRIM({text}, '0'), '0')"),
    ]
    return _case(tests, f"LTRIM({text} || '.', '0')", apart=True)


def _replaced(text: str, pairs: Sequence[tuple[str, str]]) -> str:
    for old, new in pairs:
        text = f"REPLACE({text}, {_text(old)}, {_text(new)})"
    return text


def _function(operation: str, arguments: list[str]) -> str:
    """SQLite has no GREATEST, and DuckDB no MAX of several arguments."""
    match operation, arguments:
        case "equals", (first, second):
            return _case([(f"{first} = {second}", _number(1))], _number(0))
        case "if_below", (first, second, then, otherwise):
            return _case([(f"{first} < {second}", then)], otherwise)
        case "min" | "max", (*firsts, last):
            sign = "<=" if operation == "min" else ">="
            tests = (
                (" AND ".join(f"{own} {sign} {other}" for other in arguments[place + 1 :]), own)
                for place, own in enumerate(firsts)
            )
            return _case(tests, last)
    return f"{operation.upper()}({arguments[0]})"


def _case(
    tests: Iterable[tuple[str, str]], otherwise: str = "", *, subject: str = "", apart: bool = False
) -> str:
    parts = [f"CASE {subject}".strip(), *(f"WHEN {test} THEN {then}" for test, then in tests)]
    parts += [f"ELSE {otherwise}"] if otherwise else []
    return ("\n    " if apart else " ").join(parts) + " END"


def _number(value: float) -> str:
    """The exponent makes it a double, and neither an integer nor a decimal."""
    text = repr(float(value))
    return text if "e" in text else f"{text}e0"


def _label(label: Label) -> str:
    return _text(label) if isinstance(label, str) else str(label).upper()


def _text(text: str, quote: str = "'") -> str:
    if "\0" in text:
        raise InputError(f".sql cannot hold {text!r}, as SQL has no NUL: export .c or .py")
    return quote + text.replace(quote, quote * 2) + quote


def _name(name: str) -> str:
    return _text(name, '"')


def _comment(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)
