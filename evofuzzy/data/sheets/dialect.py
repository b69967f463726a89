"""What separates the cells of a text table."""

import re

from evofuzzy.data.cells import is_blank
from evofuzzy.data.table import Reading

_MARKS = [",", ";", "\t", "|"]
_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*(?:[eE][+-]?\d+)?")
_SPACED_NUMBERS = re.compile(f"{_NUMBER.pattern}(?: {_NUMBER.pattern})+")
_ALIGNED = re.compile(r"(?<!\S)-?\d[\d.]*  +-?\.?\d[\d.eE+-]*(?!\S).*")


def find_delimiter(head: list[str], reading: Reading) -> str:
    """From rows well below any title. Spaces that pad cells are taken out first."""
    lines = [line.rstrip("\n") for line in head if not is_blank(line)]
    sample = "\n".join(line.strip(" ") for line in lines[-21:-1] or lines)
    if 2 * len(_ALIGNED.findall(sample)) > sample.count("\n"):  # then tabs only line up columns too
        sample = sample.replace("\t", " ")
    sample = re.sub(r" *([,;\t|]) *|( ) +", r"\1\2", sample)[:20_000]
    rows = re.sub(r'"[^"]*"', "x", sample).split("\n")[:20]
    if all(_SPACED_NUMBERS.fullmatch(row) and not re.search(r"\. .*,", row) for row in rows):
        return " "  # any comma is a decimal mark
    if (
        (reading.decimal or reading.fallback.decimal) == ","
        and not re.search("[,;]", "".join(lines[:1]))
        and all(map(_NUMBER.fullmatch, rows[1:]))
    ):
        return ";"  # a single column
    marks = [mark for mark in _MARKS if all(mark in row for row in rows)]
    steady = [mark for mark in marks if mark != "," and len({r.count(mark) for r in rows}) == 1]
    if len(marks) == 1 or (len(steady) == 1 and not re.search(r"\D,|,\D", " ".join(rows))):
        return (steady or marks)[0]  # any other commas are in numbers
    import clevercsv  # slow to import

    candidates = _MARKS if marks else [*_MARKS, " "]
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=candidates) if sample else None
    return getattr(dialect, "delimiter", "") or ","
