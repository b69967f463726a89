"""The exceptions."""

from collections.abc import Mapping, Sequence
from typing import Any


class InputError(ValueError):
    """A mistake in a user's data, file or settings. The message is one line and names the cause."""


class DoubtWarning(UserWarning):
    """A prediction rests on a filled cell, an unseen level or a value far outside training."""


class WildTargetWarning(UserWarning):
    """A fit left out rows whose targets can only be mistakes."""

    def __init__(self, message: str, rows: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.rows = rows
        """Their places among the rows that the fit was given."""


def first_problem(problems: Sequence[Mapping[str, Any]]) -> str:
    """One line from pydantic's list of what is wrong with a file: the most specific place."""
    problem = max(problems, key=lambda each: (each["loc"] == ("format",), len(each["loc"])))
    place = ".".join(map(str, problem["loc"]))
    return f"{place}{place and ': '}{problem['msg'].removeprefix('Value error, ')}"
