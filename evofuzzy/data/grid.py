"""Cutting the rows of a text file into cells."""

import io
from collections.abc import Callable, Iterator, Sequence
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from evofuzzy.data.table import encoding_of
from evofuzzy.errors import InputError


class Text(NamedTuple):
    """A file's bytes. They are decoded as they are read, which spares a copy of a large file."""

    content: bytes | mmap
    encoding: str = "utf_8"

    @classmethod
    def of(cls, content: bytes | mmap, source: str) -> Self:
        return cls(content, encoding_of(content, source))

    @classmethod
    def read(cls, path: Path, source: str) -> Self:
        """Mapping a large file takes a fraction of the time of copying it. A pipe has no size."""
        with path.open("rb") as file:
            is_large = path.stat().st_size > 2**20
            content = mmap(file.fileno(), 0, access=ACCESS_READ) if is_large else file.read()
        return cls.of(content, source)

    def has(self, part: bytes, start: int = 0) -> bool:
        return self.content.find(part, start) >= 0

    def lines(self) -> Iterator[str]:
        """Whatever ends a line in the file, a line feed ends it here."""
        file = io.TextIOWrapper(pa.BufferReader(self.content), self.encoding)
        yield file.readline().removeprefix("\ufeff")
        yield from file

    def edited(self, edit: Callable[[str], str]) -> "Text":
        return Text(edit("".join(self.lines())).encode())


class Grid(NamedTuple):
    cells: pa.Table
    """Text, or null where a cell is empty. A blank line is a row of nulls."""
    lines: pd.Index
    ragged: dict[int, int]
    """The rows that were padded or cut to fit: for the place of each, how many values it had."""


def grid_of(rows: Sequence[Sequence[str]], width: int) -> pa.Table:
    columns = ([row[i] or None if i < len(row) else None for row in rows] for i in range(width))
    return pa.table({str(i): pa.array(cells, pa.string()) for i, cells in enumerate(columns)})


def split_rows(
    text: Text,
    first_line: int,
    width: int,
    split: Callable[[str], list[str]],
    source: str,
    **syntax: Any,
) -> Grid:
    """`syntax` is for Arrow's parser. `split` gets the rows in which that finds another width."""
    odd: dict[int, list[str]] = {}

    def set_aside(row: Any) -> str:
        odd[row.number - first_line] = split(row.text)
        return "skip"

    names = [str(place) for place in range(width)]
    try:
        cells = csv.read_csv(
            pa.py_buffer(text.content),
            # With threads, the parser does not know a row's number.
            csv.ReadOptions(
                use_threads=False,
                block_size=max(2**20, 2**12 * width),  # each block is a chunk of every column
                skip_rows=first_line - 1,
                column_names=names,
                encoding=text.encoding,
            ),
            csv.ParseOptions(ignore_empty_lines=False, invalid_row_handler=set_aside, **syntax),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        raise InputError(
            f"{source}: a row runs on for over a megabyte: is a quotation mark left open?"
        ) from None
    if odd:
        places = np.delete(np.arange(len(cells) + len(odd)), list(odd))
        cells = pa.concat_tables([cells, grid_of(list(odd.values()), width)])
        cells = cells.take(np.argsort(np.append(places, list(odd)), kind="stable"))
    ragged = {place: len(row) for place, row in odd.items() if len(row) != width}
    return Grid(cells, pd.RangeIndex(first_line, first_line + len(cells), name="line"), ragged)


def holds(cells: pa.ChunkedArray, characters: bytes) -> bool:
    """A quick look at a column's memory. If it is a slice, the rest of the column counts too."""
    blocks = (chunk.buffers()[2].to_pybytes() for chunk in cells.chunks if len(chunk))
    return any(character in block for block in blocks for character in characters)
