"""Tables that fit the page, in LaTeX with no package but booktabs.

In a table that is too wide, spreads go under their means, and then it is cut between columns. One
that is too long goes on in another float.
"""

import re
import textwrap
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile, zip_longest
from typing import NamedTuple

from evofuzzy.report.latex_text import PREAMBLE, escaped, width

# What a page of the article class holds in \footnotesize, at 10, 11 or 12 points.
_PAGE_EMS, _PAGE_LINES = 38.5, 37
_GAP_EMS, _RULE_LINES = 1.0, 2
_HEADING_EMS, _NAME_EMS = 7.0, 12.0
_BOLD_FACTOR = 1.16
_MOST_WAITING_FLOATS = 16


class _Column(NamedTuple):
    numeric: bool
    cells: list[list[str]]
    """The heading and then each row, as lines of LaTeX."""
    ems: float


def to_latex(
    caption: str,
    lines: Sequence[Sequence[str]],
    numeric: Sequence[bool],
    bold: Collection[tuple[int, int]] = (),
) -> list[str]:
    """The floats of one table. Its first line is the header, and `bold` holds (line, column)."""
    blocks = _blocks(list(_columns(lines, numeric, bold, stacked=False)))
    if len(blocks) > 1:
        blocks = _blocks(list(_columns(lines, numeric, bold, stacked=True)))
    pages: list[list[str]] = []
    room = 0
    for height, tabular in (each for block in blocks for each in _tabulars(block)):
        if height > room:
            pages.append([])
            room = _PAGE_LINES
        pages[-1].append(tabular)
        room -= height
    continued = f"{caption.partition('. ')[0].rstrip('.')} (continued)."
    return [
        _float(continued if number else caption, page, is_sequel=number > 0)
        for number, page in enumerate(pages)
    ]


def joined(floats: Sequence[str]) -> str:
    """LaTeX holds only so many floats that wait for their place."""
    text = "".join(
        each + "\\clearpage\n" * (number % _MOST_WAITING_FLOATS == 0)
        for number, each in enumerate(floats, 1)
    )
    return PREAMBLE + text if r"\unicodechar" in text else text


def _columns(
    lines: Sequence[Sequence[str]],
    numeric: Sequence[bool],
    bold: Collection[tuple[int, int]],
    *,
    stacked: bool,
) -> Iterator[_Column]:
    text_ems = min(_NAME_EMS, _PAGE_EMS / (numeric.count(False) + 1) - _GAP_EMS)
    for place, (heading, *cells) in enumerate(zip(*lines, strict=True)):
        if numeric[place]:
            parts = [re.split(" (?=±)", cell) if stacked else [cell] for cell in cells]
            parts.insert(0, _wrapped(heading, _HEADING_EMS))
        else:
            parts = [_wrapped(cell, text_ems) for cell in (heading, *cells)]
        marked = [
            [rf"\textbf{{{x}}}" if (line, place) in bold else x for x in map(escaped, cell)]
            for line, cell in enumerate(parts)
        ]
        ems = _GAP_EMS + max(
            width(part) * (_BOLD_FACTOR if (line, place) in bold else 1)
            for line, cell in enumerate(parts)
            for part in cell
        )
        yield _Column(numeric[place], marked, ems)


def _wrapped(text: str, ems: float) -> list[str]:
    for characters in range(len(text), 1, -1):
        if max(map(width, parts := textwrap.wrap(text, characters) or [""])) <= ems:
            return parts
    return list(text.replace(" ", "")) or [""]


def _blocks(columns: Sequence[_Column]) -> list[list[_Column]]:
    """The leading text columns name the rows, so each block repeats them."""
    names = list(takewhile(lambda column: not column.numeric, columns))
    blocks = [list(names)]
    for column in columns[len(names) :]:
        if len(blocks[-1]) > len(names) and sum(c.ems for c in (*blocks[-1], column)) > _PAGE_EMS:
            blocks.append(list(names))
        blocks[-1].append(column)
    return blocks


def _tabulars(block: Sequence[_Column]) -> Iterator[tuple[int, str]]:
    """Each with its height in lines."""
    header, *rows = (
        [" & ".join(line) + r" \\" for line in zip_longest(*cells, fillvalue="")]
        for cells in zip(*(column.cells for column in block), strict=True)
    )
    overhead = len(header) + _RULE_LINES
    bodies: list[list[str]] = [[]]
    for row in rows:
        if bodies[-1] and overhead + len(bodies[-1]) + len(row) > _PAGE_LINES:
            bodies.append([])
        bodies[-1] += row
    alignment = "".join("r" if column.numeric else "l" for column in block)
    for body in bodies:
        ruled = [r"\toprule", *header, r"\midrule", *body, r"\bottomrule"]
        tabular = [rf"\begin{{tabular}}{{{alignment}}}", *ruled, r"\end{tabular}"]
        yield overhead + len(body), "\n".join(tabular)


def _float(caption: str, tabulars: Sequence[str], *, is_sequel: bool) -> str:
    """Starred, so that it spans a page of two columns."""
    lines = [
        r"\begin{table*}",
        r"\centering" + r"\addtocounter{table}{-1}" * is_sequel,
        rf"\caption{{{escaped(caption)}}}",
        rf"\smallskip\footnotesize\setlength{{\tabcolsep}}{{{_GAP_EMS / 2}em}}",
        "\n\\par\\medskip\n".join(tabulars),
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"
