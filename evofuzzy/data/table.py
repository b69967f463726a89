"""What a reader returns, and what readers share."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from mmap import mmap
from typing import Any, Self

import charset_normalizer
import pandas as pd

from evofuzzy.errors import InputError
from evofuzzy.levels import Spelling, finder, folded, level_name, matching

ROW_WEIGHT = "{weight}"
"""The column that holds the weights of Weka's rows."""
MAX_COLUMNS = 10_001
MAX_UNPACKED_BYTES = 2 * 10**9
_BLOCK = 2**16
"""One of plain ASCII fits every encoding, and so need not be looked at."""
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@dataclass(frozen=True)
class Reading:
    """How to read a file, where the file leaves doubt. Each is a flag of the commands."""

    sheet: str | None = None
    header: int | None = None
    """The line of the column names, or 0 if there are none."""
    delimiter: str | None = None
    decimal: str | None = None
    missing: Sequence[str] = ()
    """More spellings of an empty cell."""
    nominal: Sequence[str] = ()
    numeric: Sequence[str] = ()
    """Columns whose numbers are measurements, though they look like classes, ids or codes."""
    drop: Sequence[str] = ()
    time_format: str | None = None
    weight: str | None = None
    """The column that says how much each row counts."""
    fallback: Spelling = field(default_factory=Spelling)
    """That of a model's training table. It has no flag, and nor has the next."""
    expected: Sequence[str] = ()
    """The names of that model's inputs and outputs."""
    keep: Sequence[str] = ()
    """Columns that are also wanted as they are written."""

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"the decimal mark is . or , and not {self.decimal!r}")
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise InputError(f"the delimiter is one character, not {self.delimiter!r}")
        if (self.header or 0) < 0:
            raise InputError("the header is a line number, or 0 for none")
        for name in "missing", "nominal", "numeric", "drop":
            given = getattr(self, name)
            cells = [given] if isinstance(given, str | int | float) else given or ()
            object.__setattr__(self, name, tuple(map(str, cells)))
        missing = dict.fromkeys([*self.fallback.missing, *self.missing])
        object.__setattr__(self, "missing", tuple(missing))

    def for_columns(self, labels: Iterable[str]) -> Self:
        """With each column that it names spelled as the table spells it."""
        if not (self.nominal or self.numeric or self.drop or self.weight):
            return self
        find = finder(labels, folded)
        spelled: dict[str, Any] = {
            flag: [find(name) or name for name in getattr(self, flag)]
            for flag in ("numeric", "drop", *["nominal"] * (not self.expected))
        }
        return replace(self, weight=self.weight and (find(self.weight) or self.weight), **spelled)


@dataclass(frozen=True)
class Table:
    """A file's columns, indexed by line number, and the roles that the file itself gives them."""

    source: str
    frame: pd.DataFrame
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    has_header: bool = True
    declares_types: bool = False
    spelling: Spelling = field(default_factory=Spelling)
    skipped: tuple[int, ...] = ()
    """The lines below the header that are empty or were left out, but for empty ones at the end."""
    gaps: tuple[int, ...] = ()
    """Those of them that lie between rows and have empty cells, as a merely blank line has not."""
    written: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The columns of `Reading.keep`, where the file has them as text."""

    def __post_init__(self) -> None:
        if self.spelling.units:
            self.spelling.note_on(self.frame)

    @property
    def lines(self) -> pd.Index:
        """Every row and skipped line. Results reindexed by it can be pasted beside the file."""
        return self.frame.index.union(self.skipped)

    def require(self, name: str) -> str:
        """The column that a user's name means."""
        if (label := finder(self.frame, folded)(name)) is None:
            raise InputError(f"{self.source}: no column {name!r}; it has: {', '.join(self.frame)}")
        return label

    def weights(self, reading: Reading, targets: Sequence[str]) -> pd.Series | None:
        """Of the labelled rows: the column that was named, or else the weights of Weka's rows."""
        name = ROW_WEIGHT if reading.weight is None else self.require(reading.weight)
        if reading.weight is None and (name not in self.frame or name in reading.drop):
            return None
        cells = self.labelled(targets)[0][name]
        weight = pd.to_numeric(cells.astype(object), errors="coerce").astype(float)
        if len(wrong := cells[~weight.between(0, math.inf, inclusive="left")]):
            cell = "an empty cell" if pd.isna(wrong.iloc[0]) else repr(level_name(wrong.iloc[0]))
            cause = f"a weight is a number of at least 0, and column {name!r} has {cell}"
            raise mistake(self.source, wrong.index[0], cause)
        if len(weight) and not weight.any():
            raise InputError(f"{self.source}: every weight in column {name!r} is 0")
        return weight

    def as_written(self, name: str) -> pd.Series:
        """A column as text, in which 007 is still 007."""
        label = self.require(name)
        if label in self.written:
            return self.written[label]
        return self.frame[label].astype(object).map(level_name, na_action="ignore")

    def named_for(self, inputs: Sequence[str], outputs: Sequence[str]) -> Self:
        """Without a header, the columns are a model's inputs, or laid out as in its training."""
        width = self.frame.shape[1]
        if self.has_header or {*inputs, *outputs} <= set(self.frame.columns):
            meant = matching(self.frame, dict.fromkeys([*inputs, *outputs]))
            return replace(self, frame=self.frame.rename(columns=meant))
        if width != len(inputs):
            raise InputError(
                f"{self.source}: it has no header, and {width} columns for {len(inputs)} inputs"
            )
        return replace(self, frame=self.frame.set_axis(inputs, axis=1))

    def without(self, columns: Sequence[str]) -> Self:
        labels = filter(None, map(finder(self.frame, folded), columns))
        return replace(self, frame=self.frame.drop(columns=list(labels)))

    def labelled(self, targets: Sequence[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The rows that have these targets, and the targets."""
        for name in set(targets).difference(self.frame.columns):
            raise InputError(f"it has no column {name!r}, the model's target")
        rows = self.frame.dropna(subset=list(targets))
        return rows, rows[list(targets)]

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Name this file in any complaint about its rows."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.source}: {error}") from None


def encoding_of(content: bytes | mmap, source: str) -> str:
    """The first that fits. The library's own ranking takes a line of units for garbled text."""
    blocks = (content[start : start + _BLOCK] for start in range(_BLOCK, len(content), _BLOCK))
    telling = content[:_BLOCK] + b"".join(block for block in blocks if not block.isascii())
    matches = charset_normalizer.from_bytes(
        telling, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        raise InputError(f"{source}: not a text file in UTF-8, UTF-16 or Windows-1252")
    return min((match.encoding for match in matches), key=_ENCODINGS.index)


def decode(content: bytes, source: str) -> str:
    return content.decode(encoding_of(content, source)).removeprefix("\ufeff")


def mistake(source: str, line: int, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}")


def naming(lines: Sequence[int], unit: str = "line") -> str:
    """As in `line 4`, or `lines 4, 9, 12, 20, 31 and 7 more`."""
    more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
    return f"{unit}{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:5]))}{more}"


def require_width(width: int, source: str) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"{source}: it has {width:,} columns, and the limit is {MAX_COLUMNS:,}")


def require_small(unpacked_bytes: int, source: str) -> None:
    if unpacked_bytes > MAX_UNPACKED_BYTES:
        raise InputError(f"{source}: it unpacks to over {MAX_UNPACKED_BYTES / 1e9:g} GB")
