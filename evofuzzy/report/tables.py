"""A table of results, as CSV, Markdown and LaTeX."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from evofuzzy.files import write_text
from evofuzzy.formats.spreadsheet import to_csv

_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
    "–": "--",  # noqa: RUF001
}
_BLANK = "–"  # noqa: RUF001


@dataclass(frozen=True)
class ResultTable:
    name: str
    title: str
    caption: str
    numbers: pd.DataFrame
    """At full precision. A column `x_sd` is shown as the spread of `x`."""
    verbatim_header: bool = False

    @property
    def header(self) -> list[str]:
        return [c if self.verbatim_header else c.replace("_", " ") for c in self._shown]

    @property
    def numeric(self) -> list[bool]:
        return [self.numbers[column].dtype.kind in "fiu" for column in self._shown]

    @property
    def rows(self) -> list[list[str]]:
        return [
            [
                _cell(row[c], None if self.verbatim_header else row.get(f"{c}_sd"))
                for c in self._shown
            ]
            for row in self.numbers.to_dict("records")
        ]

    def write(self, folder: Path) -> None:
        write_text(folder / f"{self.name}.csv", to_csv(self.numbers))
        write_text(folder / f"{self.name}.md", self.to_markdown())
        write_text(folder / f"{self.name}.tex", self.to_latex())

    def to_markdown(self) -> str:
        header, *rows = ([_markdown(cell) for cell in row] for row in [self.header, *self.rows])
        rule = ["---:" if numeric else "---" for numeric in self.numeric]
        lines = "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])
        return f"{_markdown(self.caption)}\n\n{lines}\n"

    def to_latex(self) -> str:
        """It needs the booktabs package."""
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [self.header, *self.rows])
        columns = "".join("r" if numeric else "l" for numeric in self.numeric)
        body = [r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        tabular = [rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}"]
        caption = rf"\caption{{{_latex(self.caption)}}}"
        return "\n".join([r"\begin{table}", r"\centering", caption, *tabular, r"\end{table}", ""])

    @property
    def _shown(self) -> list[str]:
        return [c for c in self.numbers.columns if self.verbatim_header or not c.endswith("_sd")]


def rounded(value: float, digits: int = 4) -> str:
    """A number to about so many digits, with an exponent only where it would be long without."""
    if value == 0 or not 1e-4 <= abs(value) < 1e7:
        return f"{value:.{digits}g}"
    return f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"


def _cell(value: Any, spread: float | None) -> str:
    if not isinstance(value, float):
        return " ".join(str(value).split())
    if math.isnan(value):
        return _BLANK
    if spread is None or not spread > 0:
        return f"{value:,.0f}" if value.is_integer() and value < 1e7 else rounded(value, 3)
    return f"{rounded(value, 3)} ± {rounded(spread, 2)}"


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~#])", r"\\\1", text)


def _latex(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))
