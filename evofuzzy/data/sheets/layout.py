"""Finding the header and the first row among a table's first lines."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from evofuzzy.amounts import LIMIT, NUMERAL
from evofuzzy.data.cells import is_blank
from evofuzzy.data.table import Reading, mistake, naming, require_width
from evofuzzy.data.times import LIKE_A_TIME
from evofuzzy.errors import InputError
from evofuzzy.levels import MISSING, folded

HEAD_ROWS = 200
Lines = dict[int, list[str]]
"""Stripped cells by line number, without the lines that are empty."""


class Layout(NamedTuple):
    names: list[str]
    header_line: int
    """0 if there is none."""
    first_line: int
    above: Lines
    """All that is above the first row: titles, the names, units."""
    notes: tuple[str, ...]


def find_layout(
    lines: Lines, reading: Reading, source: str, *, may_name_rows: bool = False
) -> Layout:
    """`may_name_rows` allows R's way of writing: a name for each column but the first."""
    if not lines:
        raise InputError(f"{source}: the file is empty")
    require_width(max(map(_extent, lines.values())), source)
    body = _Body(lines, reading)
    header = reading.header
    if header is None:
        header = _line_with(reading.expected, lines) or _find_header(lines, body, source)
    if header and header not in lines:
        raise mistake(source, header, "there are no column names on this line")
    below = [number for number in lines if number > header]
    units = list(takewhile(lambda n: header and body.is_caption(lines[n]), below))
    if not (rows := [lines[number] for number in below[len(units) :]]):
        raise InputError(f"{source}: the file has no rows")
    first, notes = below[len(units)], []
    above = {number: cells for number, cells in lines.items() if number < first}
    if not header:
        names = [f"x{place}" for place in range(max(body.width, _extent(rows[0])))]
        notes.append(f"found no header, so the columns are x0 to {names[-1]}")
        return Layout(names, 0, first, above, tuple(notes))
    if others := [number for number in above if number != header]:
        notes.append(
            f"took the names from line {header}, and skipped {naming(others)}: see --header"
        )
    cells = lines[header]
    if cells[0] == "#" and len(cells) == body.n_cells + 1:  # as NumPy writes a header
        cells = cells[1:]
    if _extent(rows[0]) > len(cells):
        is_one_short = body.n_cells == len(cells) + 1
        if not (may_name_rows and is_one_short and _have_labels(rows, cells)):
            cause = f"{_extent(rows[0])} values under {len(cells)} names"
            raise mistake(source, first, f"{cause}: name every column, or give --delimiter")
        cells = ["", *cells]
        notes.append("took the first column for row names, since it has no name above it")
    names = [
        f"unnamed{place}" if is_blank(name) else " ".join(name.split())
        for place, name in enumerate(cells[: max(map(_extent, [cells, *rows]))])
    ]
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise mistake(source, header, f"two columns are named {name!r}")
    return Layout(names, header, first, above, tuple(notes))


def _have_labels(rows: list[list[str]], header: list[str]) -> bool:
    """Whether each row begins with a name or a count of its own."""
    labels = [row[0] for row in rows if row != header]
    are_distinct = len(set(labels)) == len(labels)
    return are_distinct and all(label.isdecimal() or not NUMERAL.match(label) for label in labels)


class _Body:
    """What rows look like, judging by the later of the lines."""

    def __init__(self, lines: Lines, reading: Reading) -> None:
        self._missing = {*MISSING, *reading.missing}
        later = list(lines.values())[len(lines) // 2 :][-30:]
        self.n_cells = Counter(map(len, later)).most_common(1)[0][0]
        self.rows = [cells for cells in later if len(cells) == self.n_cells]
        self.width = max(map(_extent, self.rows))
        numerals = (NUMERAL.match(cell) for cells in self.rows for cell in cells)
        self._units = {None, *(found["word"] or found["suffix"] for found in numerals if found)}
        self.kinds: dict[int, str] = {}
        """The columns of numbers or times."""
        self.levels: dict[int, Counter[str]] = {}
        """The other columns."""
        for place, cells in enumerate(zip(*self.rows, strict=True)):
            kinds = Counter(filter(None, map(self.kind, reversed(cells))))
            if kinds and (kind := kinds.most_common(1)[0][0]) != "word":
                self.kinds[place] = kind
            elif kinds:
                self.levels[place] = Counter(cells)

    def kind(self, cell: str) -> str | None:
        if cell in self._missing or is_blank(cell):
            return None
        if LIKE_A_TIME.fullmatch(cell):
            return "time"
        if found := NUMERAL.match(cell):  # the height of a sensor, 2 m, is part of a caption
            return "number" if (found["word"] or found["suffix"]) in self._units else "word"
        return "number" if LIMIT.fullmatch(cell) else "word"

    def count_fitting(self, cells: list[str]) -> tuple[int, int]:
        """In the columns of numbers or times: how many cells belong there, and how many do not."""
        kinds = [(self.kind(cells[i]), kind) for i, kind in self.kinds.items() if i < len(cells)]
        fits = [found == expected for found, expected in kinds if found]
        return sum(fits), len(fits) - sum(fits)

    def is_row(self, cells: list[str]) -> bool:
        fitting, misfitting = self.count_fitting(cells)
        return not misfitting and 2 * fitting > len(self.kinds) and len(cells) >= self.width

    def has_level(self, cells: list[str]) -> bool:
        return any(cell in self.levels.get(i, ()) for i, cell in enumerate(cells) if cell)

    def is_caption(self, cells: list[str]) -> bool:
        """Such as a line of units: it has words, and nothing that a row would have."""
        fitting, misfitting = self.count_fitting(cells)
        ones = cells.count("1")  # the unit of a ratio
        return fitting <= ones < misfitting and not self.has_level(cells)

    def n_names(self, cells: list[str]) -> float:
        """How well a line names the columns. The first may be an index, which needs no name."""
        words = {cell for cell in cells[1 : self.n_cells] if cell and not NUMERAL.match(cell)}
        excess = max(_extent(cells) - self.n_cells - 1, 0)
        return len(words - {cells[0]}) + (1 if cells[0] else 0.5) - excess

    def is_text(self, cells: list[str]) -> bool:
        """Whether it has words where numbers belong, or else nothing that a row with gaps has."""
        fitting, misfitting = self.count_fitting(cells)
        has_gaps = any(cell and cell in self._missing for cell in cells)
        return bool(misfitting) or not (fitting or has_gaps or self.has_level(cells))


def _line_with(names: Sequence[str], lines: Lines) -> int:
    """The first that has most of these names, or 0."""
    wanted = set(map(folded, names))
    found = (n for n, row in lines.items() if 2 * len(wanted & set(map(folded, row))) > len(wanted))
    return next(found, 0) if wanted else 0


def _find_header(lines: Lines, body: _Body, source: str) -> int:
    """Of the lines above the first full row, the one that names the most columns."""
    if not body.kinds:
        full = (n for n, cells in lines.items() if 2 * sum(map(bool, cells)) >= body.width + 1)
        return next(full, min(lines))
    above = list(takewhile(lambda number: not body.is_row(lines[number]), lines))
    worded = [number for number in above if body.is_text(lines[number])]
    most = max((body.n_names(lines[number]) for number in worded), default=0)
    # A line of units comes right below the names, whereas a blank line sets off a preamble.
    best = [number for number in worded if body.n_names(lines[number]) == most]
    best = [number for number in best if body.count_fitting(lines[number])[1]] or best
    header = next((n for n in best if set(range(n, best[-1])) <= set(lines)), 0)
    # Ask the user if that line is as much like a row; or if it names half of the columns or
    # fewer, and the first row looks like names.
    fitting, misfitting = body.count_fitting(lines.get(header, []))
    doubtful = header if fitting >= max(misfitting, 1) else 0
    if 2 * most <= body.width and len(above) < len(lines):
        first, *below = list(lines)[len(above) :]
        is_like_names = _may_be_names(lines[first], [lines[number] for number in below], body)
        doubtful = first if is_like_names else doubtful
    if doubtful:
        flags = f"--header {doubtful} or --header 0"
        raise mistake(source, doubtful, f"is this the header? Give {flags}")
    return header


def _may_be_names(cells: list[str], rows: list[list[str]], body: _Body) -> bool:
    """Whether a line of numbers differs from the rows as a header of years or doses would."""

    def counts_off(row: list[str]) -> bool:
        numbers = [int(row[i]) for i in body.kinds if i < len(row) and row[i].isdecimal()]
        steps = {later - earlier for earlier, later in pairwise(numbers)}
        are_years = all(1900 <= number <= 2100 for number in numbers)
        is_even = len(numbers) > 2 and len(steps) == 1
        return len(numbers) == len(body.kinds) and 0 not in steps and (are_years or is_even)

    # Either its numbers rise and its words are none of the levels that rows repeat, or its
    # numbers count off as few rows' do.
    repeat = [min(counts.values()) > 1 for counts in body.levels.values()]
    recurs = any(row[i : i + 1] == [cells[i]] for row in rows for i in body.levels)
    is_unlike = bool(repeat) and all(repeat) and not recurs
    numbers = [cells[place] for place in body.kinds]
    rises = len(numbers) > 1 and numbers == sorted(set(numbers), key=lambda n: (len(n), n))
    return (is_unlike and rises) or (
        counts_off(cells) and 2 * sum(map(counts_off, body.rows)) < len(body.rows)
    )


def _extent(cells: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    return next((end for end in range(len(cells), 0, -1) if not is_blank(cells[end - 1])), 0)
