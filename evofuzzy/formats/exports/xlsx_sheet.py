"""What a workbook's cells hold: the formulas of one row, and the tables that they look up."""

import math
from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import Literal, NamedTuple

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from evofuzzy.formats.exports import xlsx_formulas as excel
from evofuzzy.formats.exports.columnar import Columns
from evofuzzy.formats.exports.lookups import SPACES, lookup_for, missing_texts
from evofuzzy.formats.spreadsheet import result_columns
from evofuzzy.fuzzy.columns import UNSEEN
from evofuzzy.fuzzy.doubts import FAR, FILLED, UNSEEN_LEVEL
from evofuzzy.fuzzy.formulas import Cell, Step
from evofuzzy.fuzzy.outputs.kind import Label
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal, Numeric

ROW = "\0"
"""Stands for the row's number in a formula."""
TABLES = "Tables"
_FILL = -2
"""The code of a missing cell, until it is filled."""
_OFFSET = 3
"""Tables hold codes raised by this, since a key that is not there gives 0."""

Role = Literal["result", "doubt", "rule", "working"]


class Column(NamedTuple):
    header: str
    formula: str
    role: Role
    shown_as: str = "General"


class Sheet:
    """First come the columns to paste into, and then `columns`. A pasted one is found by its name.

    A user's text is never part of a formula, but stands in `tables`.
    """

    def __init__(self, system: RuleSystem) -> None:
        self.system = system
        self.n_pasted = len(system.inputs) + len(system.output.names)
        self.tables: list[tuple[str, list[Label]]] = []
        self._cells: dict[str | int, str] = {}
        self._pasted = f"$A{ROW}:${xl_col_to_name(self.n_pasted - 1)}{ROW}"
        self._names = self.table("input", [variable.name for variable in system.used_inputs])
        self._missing = self._lookup("missing", dict.fromkeys(missing_texts(system), _FILL))
        self.places = [self._place(slot) for slot in range(len(system.used_inputs))]
        """For `TABLES`: the formula that finds each used input among the headers."""
        self._place_table = self.table("its column", [""] * len(self.places))
        self.places_at = len(self.tables) - 1

        # Results, the doubt and the rules stand before the working, whose addresses they read.
        self._n_shown = len(result_columns(system)) + 1 + system.n_rules
        self._working: list[Column] = []
        self._is_used = self._add("is in use", f"COUNTA({self._pasted})>0")
        shown = self._shown_columns()
        in_use, *working = self._working
        self.columns = [*map(self._if_used, shown), in_use, *map(self._if_used, working)]

    def table(self, header: str, cells: Iterable[Label]) -> str:
        """Add a column to `TABLES`, and return its range."""
        letter = xl_col_to_name(len(self.tables))
        self.tables.append((header, cells := list(cells)))
        return f"{TABLES}!${letter}$2:${letter}${max(len(cells), 1) + 1}"

    def _shown_columns(self) -> list[Column]:
        """The working that they need is added on the way."""
        system, steps = self.system, Columns(self.system)
        parts, labels = system.output.rule_parts(system.base), system.output.labels
        doubts = [self._read(slot) for slot in range(len(system.used_inputs))]
        results = list(map(steps.elementary, system.output.formulas(system.base)))
        rules = list(map(steps.elementary, parts.formulas))
        for step in steps.steps.values():
            self._cells[step.name] = self._add(step.name, excel.spell(step.formula, self._cell_of))

        answers = [excel.spell(each, self._cell_of) for each in results]
        if labels:
            answers.insert(0, self._likeliest())
        formats = [_number_format(system)] + ["0.0%"] * len(labels)
        shown = [
            Column(header, answer, "result", shown_as)
            for header, answer, shown_as in zip(result_columns(system), answers, cycle(formats))
        ]
        shown.append(Column("doubt", self._joined(doubts), "doubt"))
        part_format = formats[0] if parts.meaning == "adds" and not labels else "0.000"
        for index, (text, rule) in enumerate(zip(system.rule_texts(), rules, strict=True)):
            header = f"Rule {index}: {parts.meaning}\n{text}"
            shown.append(Column(header, excel.spell(rule, self._cell_of), "rule", part_format))
        return shown

    def _lookup(
        self, header: str, codes: Mapping[str, int] | Mapping[float, int]
    ) -> tuple[str, str]:
        return self.table(header, codes), self.table("code", (c + _OFFSET for c in codes.values()))

    def _add(self, header: str, formula: str) -> str:
        """Add a working column, and return the address of its cell."""
        self._working.append(Column(header, formula, "working"))
        return f"{xl_col_to_name(self.n_pasted + self._n_shown + len(self._working) - 1)}{ROW}"

    def _if_used(self, column: Column) -> Column:
        return column._replace(formula=f'IF({self._is_used},{column.formula},"")')

    def _cell_of(self, formula: Step | Cell) -> str:
        return self._cells[formula.name if isinstance(formula, Step) else formula.slot]

    def _place(self, slot: int) -> str:
        """The one column with an input's exact name; else the one like it; else "none"."""
        headers = "Rows!" + self._pasted.replace(ROW, "$1")
        name, formula = f"INDEX({self._names},{slot + 1})", '"none"'
        for form in "LOWER(TRIM({}))", "{}":
            alike = f"EXACT({form.format(headers)},{form.format(name)})"
            place = f"SUMPRODUCT({alike}*COLUMN({headers}))"
            formula = f"IF(SUMPRODUCT({alike}*1)=1,{place},{formula})"
        return formula

    def _read(self, slot: int) -> str:
        """Add the columns that fill and encode an input. Returns the cell with its doubt."""
        variable = self.system.used_inputs[slot]
        place = f"INDEX({self._place_table},{slot + 1})"
        cell, label = f"INDEX({self._pasted},1,{place})", f"input {slot}"
        text = self._add(f"{label}, text", excel.as_text(cell))
        spaced = excel.replaced(text, [(space, " ") for space in SPACES])
        trimmed = self._add(f"{label}, trimmed", f"TRIM({spaced})")
        if isinstance(variable, Nominal):
            read = self._add(f"{label}, level", self._level(variable, label, text, trimmed))
            is_missing, strange = f"{read}={_FILL}", f'IF({read}={UNSEEN},"{UNSEEN_LEVEL}","")'
        else:
            read = self._add(f"{label}, number", self._number(cell, trimmed))
            is_missing, strange = self._is_missing(read), _far(variable, read)
        filled = f"IF({is_missing},{excel.number(variable.encoded_fill)},{read})"
        self._cells[slot] = self._add(f"{label}, filled: {variable.name}", filled)
        unread = f'IF(ISNUMBER({place}),"cannot be read","no column has this name")'
        cause = self._add(
            f"{label}, cause", f'IFERROR(IF({is_missing},"{FILLED}",{strange}),{unread})'
        )
        return f'IF({cause}="","","; "&INDEX({self._names},{slot + 1})&": "&{cause})'

    def _number(self, cell: str, text: str) -> str:
        """Empty text if it is missing, and an error if it is no plain number."""
        mark = self.system.spelling.decimal or "."
        is_plain = excel.is_made_of(text, f"0123456789+-eE{mark}")
        written = f"IF({is_plain},{excel.number_in(text, mark)},#VALUE!)"
        truth = f'IF({text}="true",1,IF({text}="false",0,{written}))'
        is_missing = f"{excel.looked_up(text, *self._missing)}>0"
        return f'IF(ISNUMBER({cell}),{cell}*1,IF({is_missing},"",{truth}))'

    def _is_missing(self, number: str) -> str:
        markers = filter(math.isfinite, self.system.spelling.markers)
        tests = [f'{number}=""', *(f"{number}={excel.number(each)}" for each in markers)]
        return f"OR({','.join(tests)})"

    def _level(self, variable: Nominal, label: str, text: str, trimmed: str) -> str:
        lookup = lookup_for(variable, self.system, missing=_FILL)
        folded = trimmed
        for start in range(0, len(lookup.replacements), excel.MOST_NESTED):
            pairs = lookup.replacements[start : start + excel.MOST_NESTED]
            folded = self._add(f"{label}, replaced", excel.replaced(folded, pairs))
        folded = self._add(f"{label}, folded", f"LOWER({folded})")
        tiers = [
            (cell, self._lookup(f"{variable.name}, {tier}", codes))
            for tier, cell, codes in (
                ("exact", text, lookup.exact),
                ("trimmed", trimmed, lookup.trimmed),
                ("folded", folded, lookup.folded),
            )
            if codes
        ]
        if numbers := {float(key): code for key, code in lookup.numbers.items() if len(key) <= 16}:
            number = self._add(f"{label}, as a number", _code_in(folded))
            tiers.append((number, self._lookup(f"{variable.name}, numbers", numbers)))
        formula = str(UNSEEN)
        for cell, table in reversed(tiers):
            found = excel.looked_up(cell, *table)
            formula = f"IF({found}>0,{found}-{_OFFSET},{formula})"
        return formula

    def _likeliest(self) -> str:
        labels = self.system.output.labels
        first, last = (xl_col_to_name(self.n_pasted + place) for place in (1, len(labels)))
        chances = f"{first}{ROW}:{last}{ROW}"
        return f"INDEX({self.table('class', labels)},MATCH(MAX({chances}),{chances},0))"

    def _joined(self, doubts: list[str]) -> str:
        if len(doubts) <= excel.MOST_NESTED:
            return f"MID({'&'.join(doubts)},3,32767)" if doubts else '""'
        first = self._add("doubts", "&".join(doubts[: excel.MOST_NESTED]))
        return self._joined([first, *doubts[excel.MOST_NESTED :]])


def _number_format(system: RuleSystem) -> str:
    """Four digits of a typical prediction, so that a column's points line up."""
    if system.output.labels:
        return "General"
    typical = float(abs(system.predict_encoded(np.full((1, len(system.inputs)), np.nan))).min())
    decimals = 3 - math.floor(math.log10(typical)) if typical else 3
    return "General" if decimals > 9 else f"#,##0.{'0' * decimals}".removesuffix(".")


def _far(variable: Numeric, number: str) -> str:
    low, high = map(excel.number, variable.ordinary)
    return f'IF(OR({number}<{low},{number}>{high}),"{FAR}","")'


def _code_in(text: str) -> str:
    """The number that a level spells. Excel keeps 15 digits, and 1.000 may be a thousand."""
    text = f'SUBSTITUTE({text},",",".")'
    marks = f'LEFT({text},1)<>".",LEFT(RIGHT({text},4),1)<>"."'
    is_code = f"AND(LEN({text})>0,LEN({text})<16,{marks},{excel.is_made_of(text, '0123456789.-')})"
    return f'IFERROR(IF({is_code},{excel.number_in(text, ".")},""),"")'
