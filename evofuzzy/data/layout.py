"""Finding the header and the first row in a grid of cells."""

from collections import Counter
from typing import NamedTuple

from evofuzzy.data.cells import MISSING, NUMBER, is_blank
from evofuzzy.data.table import Reading, mistake, require_width
from evofuzzy.errors import InputError

HEAD_ROWS = 200
Lines = dict[int, list[str]]
"""Stripped cells by line number, without the lines that are empty."""


class Layout(NamedTuple):
    names: list[str]
    header_line: int | None
    first_line: int
    notes: tuple[str, ...]


def find_layout(lines: Lines, reading: Reading, source: str) -> Layout:
    """The header is the one full row above the first row with numbers where numbers belong."""
    if not lines:
        raise InputError(f"{source}: the file is empty")
    filled = {
        n: [i for i, cell in enumerate(cells) if not is_blank(cell)] for n, cells in lines.items()
    }
    require_width(max(places[-1] + 1 for places in filled.values()), source)
    header = (
        _find_header(lines, filled, reading, source) if reading.header is None else reading.header
    )
    if header and header not in lines:
        raise mistake(source, header, "there are no column names on this line")
    rows = [number for number in lines if number > header]
    if not rows:
        raise InputError(f"{source}: the file has no rows")
    notes = (
        [f"skipped the lines above the header, which is on line {header}"]
        if header > min(lines)
        else []
    )
    if not header:
        width = max(filled[number][-1] + 1 for number in rows)
        note = f"found no header, so the columns are x0 to x{width - 1}"
        return Layout([f"x{place}" for place in range(width)], None, rows[0], (note,))
    width = max(filled[number][-1] + 1 for number in (header, rows[0]))
    if width > len(lines[header]):
        cause = f"{width} values under {len(lines[header])} names"
        raise mistake(source, rows[0], f"{cause}: name every column, or give --delimiter")
    cells = lines[header][:width]
    names = [
        f"unnamed{i}" if is_blank(name) else " ".join(name.split()) for i, name in enumerate(cells)
    ]
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise mistake(source, header, f"two columns are named {name!r}")
    return Layout(names, header, rows[0], tuple(notes))


def _find_header(lines: Lines, filled: dict[int, list[int]], reading: Reading, source: str) -> int:
    missing, later = {*MISSING, *reading.missing}, list(lines.values())[len(lines) // 2 :]
    numbers = Counter(
        i for cells in later for i, cell in enumerate(cells) if NUMBER.fullmatch(cell)
    )
    present = Counter(i for cells in later for i, cell in enumerate(cells) if cell not in missing)
    numeric = [place for place, count in numbers.items() if 2 * count > present[place]]
    above: dict[int, int] = {}
    for number, cells in lines.items():
        there = [cells[i] for i in numeric if i < len(cells) and cells[i] not in missing]
        n_numbers = sum(bool(NUMBER.fullmatch(cell)) for cell in there)
        is_full = 2 * len(filled[number]) > len(filled[max(lines)])
        is_whole = len(cells) >= len(lines[max(lines)])
        if numeric and is_full and 2 * n_numbers > len(there):
            if n_numbers < len(there) and not above:
                raise mistake(
                    source, number, f"is this the header? Give --header {number} or --header 0"
                )
            break
        if numeric and is_whole and n_numbers == len(there) and (there or is_full):
            break  # a row of data with gaps
        above[number] = len({0, *filled[number]})  # an index column has no name
    widest = max(above.values(), default=0)
    full = [number for number, size in above.items() if size == widest]
    if numeric and len(full) > 1 and widest > 1:
        raise InputError(
            f"{source}: lines {full[0]} and {full[1]} both look like the header: give --header"
        )
    return full[0] if full else 0
