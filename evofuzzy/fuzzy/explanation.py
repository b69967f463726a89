"""Why a system gave one row its prediction."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.fuzzy.columns import UNSEEN
from evofuzzy.fuzzy.variables import Nominal, Variable


@dataclass(frozen=True)
class Vote:
    """A rule that fired. For a number, contributions add up to the prediction, and shares to 1.

    Effects that add up have no shares, and their base and any limit are votes too. Where rules
    conclude classes there are the votes of the winner and of its rival, and no contributions.
    """

    target: str
    rule: str
    firing: float
    share: float | None
    contribution: float | None


class Factor(Vote):
    """Such contributions multiply to the prediction, or to the odds."""


@dataclass(frozen=True)
class Explanation:
    """What `RuleSystem.explain` returns. Print it, or take its `votes` as a table."""

    targets: tuple[str, ...]
    prediction: Any
    votes: tuple[Vote, ...]
    notes: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        """A row for each rule that fired, with the fields of `Vote`."""
        return pd.DataFrame(map(asdict, self.votes))

    def __str__(self) -> str:
        values = self.prediction if len(self.targets) > 1 else [self.prediction]
        shown = (f"{value:.6g}" if isinstance(value, float) else value for value in values)
        lines = [f"{name} = {value}" for name, value in zip(self.targets, shown, strict=True)]
        for place, (target, votes) in enumerate(groupby(self.votes, attrgetter("target"))):
            lines += _vote_lines(target, list(votes), is_first=place == 0)
        return "\n".join([*lines, *(f"Note: {note}" for note in self.notes)])

    __repr__ = __str__


def _vote_lines(target: str, votes: list[Vote], *, is_first: bool) -> list[str]:
    if votes[0].contribution is None:
        heading = f"{'Winner' if is_first else 'Rival'}: {target}"
        return [heading, *(f"{vote.share:7.1%}  {vote.rule}" for vote in votes)]
    if isinstance(votes[0], Factor):
        lines = [f"{vote.firing:7.1%} {vote.contribution:12.6g}  {vote.rule}" for vote in votes]
        return [f"{'holds':>7} {'multiplies':>12}  {target}", *lines]
    if votes[0].share is None:
        lines = [f"{vote.firing:7.1%} {vote.contribution:+12.6g}  {vote.rule}" for vote in votes]
        return [f"{'holds':>7} {'adds':>12}  to {target}", *lines]
    shown = [vote for vote in votes if (vote.share or 0) >= 5e-4]
    lines = [f"{vote.share:7.1%} {vote.contribution:+12.6g}  {vote.rule}" for vote in shown]
    if faint := votes[len(shown) :]:
        share, adds = sum(v.share or 0 for v in faint), sum(v.contribution or 0 for v in faint)
        lines.append(f"{share:7.1%} {adds:+12.6g}  {len(faint)} more, which fire faintly")
    return [f"{'share':>7} {'adds':>12}  to {target}", *lines]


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
