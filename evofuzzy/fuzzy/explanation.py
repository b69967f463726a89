"""Why a system gave one row its prediction."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.fuzzy.columns import UNSEEN
from evofuzzy.fuzzy.variables import Nominal, Variable


@dataclass(frozen=True)
class Vote:
    """A rule that fired. Shares add up to 1, and contributions to the prediction."""

    rule: str
    firing: float
    share: float
    contribution: float


@dataclass(frozen=True)
class Explanation:
    target: str
    prediction: float
    votes: tuple[Vote, ...]
    notes: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(map(asdict, self.votes))

    def __str__(self) -> str:
        votes = (
            f"{vote.share:7.1%} {vote.contribution:+12.6g}  {vote.rule}" for vote in self.votes
        )
        notes = (f"Note: {note}" for note in self.notes)
        heading = f"{self.target} = {self.prediction:.6g}", f"{'share':>7} {'adds':>12}  rule"
        return "\n".join([*heading, *votes, *notes])


def remarks(variables: Sequence[Variable], cells: NDArray[np.float64]) -> Iterator[str]:
    """What a reader should know about a row's encoded cells."""
    for variable, cell in zip(variables, cells, strict=True):
        if np.isnan(cell):
            fill = variable.show(variable.encoded_fill)
            yield f"{variable.name} is missing, and was filled in with {fill}"
        elif isinstance(variable, Nominal):
            if cell == UNSEEN:
                yield f"{variable.name} has a level that training did not, and matches no rule"
        elif not variable.low <= cell <= variable.high:
            seen = f"{variable.show(variable.low)} to {variable.show(variable.high)}"
            yield f"{variable.name} = {cell:g} is outside the training range, {seen}"
