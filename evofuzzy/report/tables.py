"""A table of results, as CSV, Markdown and LaTeX."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from evofuzzy.files import write_text
from evofuzzy.formats.spreadsheet import to_csv
from evofuzzy.report import latex
from evofuzzy.report.wording import rounded

Best = Literal["lowest", "highest"]
_BLANK = "–"  # noqa: RUF001


@dataclass(frozen=True)
class ResultTable:
    name: str
    title: str
    caption: str
    numbers: pd.DataFrame
    """At full precision. A column `x_sd` is shown as the spread of `x`."""
    verbatim_header: bool = False
    """The columns have users' names, so none is a spread."""
    spreads: pd.DataFrame | None = None
    """For such a table, in the shape of `numbers`."""
    best: Best | None = None
    """Which numbers of a row are bold, in LaTeX and on pages."""
    in_print: tuple["ResultTable", ...] = ()
    """Tables that take its place in LaTeX."""

    @property
    def header(self) -> list[str]:
        return [c if self.verbatim_header else c.replace("_", " ") for c in self._shown]

    @property
    def numeric(self) -> list[bool]:
        return [self.numbers[column].dtype.kind in "fiu" for column in self._shown]

    @property
    def rows(self) -> list[list[str]]:
        spreads = self.spreads
        if spreads is None:
            own = [] if self.verbatim_header else [c for c in self.numbers if c.endswith("_sd")]
            spreads = self.numbers[own].rename(columns=lambda name: name.removesuffix("_sd"))
        spreads = spreads.reindex(columns=self._shown)
        return [
            [_cell(row[c], spread[c]) for c in self._shown]
            for row, spread in zip(
                self.numbers.to_dict("records"), spreads.to_dict("records"), strict=True
            )
        ]

    @property
    def best_cells(self) -> set[tuple[int, int]]:
        """By their places in `rows`."""
        if not self.best:
            return set()
        values = self.numbers[self._shown].loc[:, self.numeric]
        best = values.min(axis=1) if self.best == "lowest" else values.max(axis=1)
        rows, columns = values.eq(best, axis=0).to_numpy(bool).nonzero()
        return set(zip(rows.tolist(), map(self._shown.index, values.columns[columns]), strict=True))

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
        return latex.joined([each for table in self.in_print or [self] for each in table._floats()])

    def _floats(self) -> list[str]:
        caption = self.caption + (f" The {self.best} of each set is in bold." if self.best else "")
        bold = {(row + 1, place) for row, place in self.best_cells}
        header = [" ".join(name.split()) for name in self.header]
        return latex.to_latex(caption, [header, *self.rows], self.numeric, bold)

    @property
    def _shown(self) -> list[str]:
        return [c for c in self.numbers.columns if self.verbatim_header or not c.endswith("_sd")]


def _cell(value: Any, spread: float) -> str:
    if not isinstance(value, float):
        return " ".join(str(value).split())
    if math.isnan(value):
        return _BLANK
    if not spread > 0:
        return f"{value:,.0f}" if value.is_integer() and value < 1e7 else rounded(value, 3)
    return f"{rounded(value, 3)} ± {rounded(spread, 2)}"


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~#])", r"\\\1", text)
