"""Numbers as people write them: 1.234,5 and 48% and ($12.00)."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Mark = Literal[".", ","]

_MINUS = "\\-\N{MINUS SIGN}"
_SPACE = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
_GROUPING = f"{_SPACE}'\N{RIGHT SINGLE QUOTATION MARK}"
_EXPONENT = r"(?:[eE][+-]?\d+)?"
_SYMBOL = r"[A-Z]{0,2}\$|[%‰€£¥¢₹₩₽₺₪₫₴₦₱฿]|°[CF]?|USD|EUR|GBP|CHF|JPY|CNY|INR|[kK]r\.?|R[sp]\.?"
_WORD = rf"[{_SPACE}][A-Za-zµμΩ][^ ]*|[kMmcµ]?(?:[gmslLWV]|Wh|Hz|Pa)|[rp]pm|bar|lbs?"
"""Without a space, only a common unit: 1st and 2B are no numbers."""
_NIL = rf"^({_SYMBOL})[{_SPACE}]*-$|^-[{_SPACE}]*({_SYMBOL})$"
"""An accountant's zero: `$ -`."""


def _numeral(digits: str) -> str:
    """A pattern for both Python and Arrow."""
    return (
        rf"^(?P<open>\(?)(?P<sign>[+{_MINUS}]?)(?:(?P<prefix>{_SYMBOL})[{_SPACE}]*)?"
        rf"(?P<minus>[({_MINUS}]?)(?P<digits>{digits})"
        rf"(?:[{_SPACE}]?(?P<suffix>{_SYMBOL})|(?P<word>{_WORD}))?"
        r"(?P<close>[)-]?)$"
    )


def _written_with(mark: str) -> str:
    grouping = f"[{',' if mark == '.' else '.'}{_GROUPING}]"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""
    whole = rf"[1-9]\d{{0,2}}(?:{grouping}\d{{3}})+{lakhs}|\d+"
    return _numeral(rf"(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+){_EXPONENT}")


WRITTEN_WITH = {mark: _written_with(mark) for mark in ".,"}
NUMERAL = re.compile(_numeral(rf"[.,]?\d(?:[\d.,]|[{_GROUPING}]\d{{3}})*{_EXPONENT}"))
LIMIT = re.compile(r"[<>≤≥]=? ?-?[\d.,]+[^\d]*")
"""A laboratory's `<0.5`: it belongs among numbers, yet no number can stand for it."""


def plain_numbers(cells: pa.ChunkedArray, mark: Mark) -> NDArray[np.float64] | None:
    """None unless every cell is null, or a number with nothing around it."""
    chunks = [*cells[:20].chunks[:1], *cells.chunks]  # a cast fails slowly, so try a few first
    try:
        numbers = [(_marks_swapped(c) if mark == "," else c).cast(pa.float64()) for c in chunks]
    except pa.ArrowInvalid:
        return None
    values: NDArray[np.float64] = pa.chunked_array(numbers[1:], pa.float64()).to_numpy()
    return values if values.flags.writeable else values.copy()


def written_numbers(cells: Sequence[str], mark: Mark) -> tuple[NDArray[np.float64], str]:
    """The numbers, with NaN for other text, and the unit that is written beside them.

    Numbers in different units count as text. A symbol may be left off some cells, but a word may
    not, since 3 million is not 3. As in a spreadsheet, 48% is 0.48.
    """
    texts = pc.replace_substring_regex(pa.array(cells, pa.string()), _NIL, r"\10\2")
    found = pc.extract_regex(texts, WRITTEN_WITH[mark])
    part = dict(zip((field.name for field in found.type), found.flatten(), strict=True))
    has = {name: pc.utf8_length(text).fill_null(0).to_numpy() > 0 for name, text in part.items()}
    digits = pc.replace_substring_regex(part["digits"], rf"[^\deE+\-{mark}]", "")
    values = pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy(False)
    signs = pc.binary_join_element_wise(
        part["open"], part["sign"], part["minus"], part["close"], ""
    )
    is_negative = pc.is_in(signs, pa.array(["-", "\N{MINUS SIGN}", "()"])).to_numpy(False)
    is_positive = pc.is_in(signs, pa.array(["", "+"])).to_numpy(False)
    values = np.select([is_positive, is_negative], [values, -values], np.nan)
    beside = pc.binary_join_element_wise(part["prefix"], part["suffix"], part["word"], "")
    beside = pc.utf8_trim_whitespace(beside)
    units = set(beside.drop_null().unique().to_pylist()) - (set() if has["word"].any() else {""})
    if len(units) > 1:
        return np.where(has["prefix"] | has["suffix"] | has["word"], np.nan, values), ""
    if units == {"%"}:
        is_marked = has["prefix"] | has["suffix"]
        if np.count_nonzero(~is_marked & (abs(values) > 0)) > is_marked.sum():
            return np.where(is_marked, np.nan, values), ""  # the others may be hundredths already
        values /= 100
    return values, "".join(units)


def _marks_swapped(cells: pa.Array) -> pa.Array:
    """Commas for points and points for commas, at a tenth of the cost of replacing text."""
    validity, offsets, characters = cells.buffers()
    codes, difference = np.frombuffer(characters, np.uint8), np.uint8(ord(",") ^ ord("."))
    swapped = codes ^ ((codes | difference) == ord(".")) * difference
    buffers = [validity, offsets, pa.py_buffer(swapped)]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)
