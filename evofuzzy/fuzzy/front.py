"""Rule systems that trade error against complexity."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Matrix
from evofuzzy.fuzzy.assessment import Assessment
from evofuzzy.fuzzy.columns import Rows, as_frame, encode
from evofuzzy.fuzzy.measured import Measured
from evofuzzy.fuzzy.measures import as_rmse
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import layout_of
from evofuzzy.levels import Spelling


@dataclass(frozen=True)
class Training(Measured):
    """Each system's error on all training rows, and that of the best constant prediction."""

    errors: tuple[float, ...]
    constant_error: float
    held_out_errors: tuple[float, ...] | None = None
    """Each system's estimated error on rows that its search did not see."""
    measure: Literal["error_rate"] | None = None
    """Where it is not that of the systems' kind: format version 1 held error rates for classes."""
    losses: tuple[float, ...] | None = None
    """What the search made small on the training rows, where that is not the error."""


@dataclass(frozen=True)
class Objective(Measured):
    """What a search traded against error, for each system. Lower is better."""

    name: str
    values: tuple[float | None, ...]
    """None for a system that the search did not make: the constant."""


@dataclass(frozen=True, repr=False)
class Front(Sequence[RuleSystem]):
    """A sequence of rule systems, simplest first, of which one is `selected`.

    An estimator has one as `front_`, and `load` returns one. `print` shows each system's size and
    errors, and `select` chooses another.

    A copy with other systems loses the errors and objectives that were measured on these.
    """

    systems: tuple[RuleSystem, ...]
    selected_index: int = 0
    training: Training | None = None
    objectives: tuple[Objective, ...] = ()
    """There are none where the search had complexity alone."""

    def __post_init__(self) -> None:
        if not self.systems:
            raise InputError("a front needs at least one model")
        if not 0 <= self.selected_index < len(self):
            raise InputError(
                f"there is no model {self.selected_index}: the front has 0 to {len(self) - 1}"
            )
        if len({tuple(map(layout_of, system.inputs)) for system in self}) > 1:
            raise InputError("the models of a front must have the same inputs")
        if self.training and not self.training.is_of(tuple(self.systems)):
            vars(self)["training"] = None
        vars(self)["objectives"] = tuple(o for o in self.objectives if o.is_of(tuple(self.systems)))
        for rows, errors in self.known_errors.items():
            if len(errors) != len(self):
                raise InputError(f"a front needs one {rows} error for each model")
        if self.training and len(self.training.losses or self) != len(self):
            raise InputError("a front needs one loss for each model, or none")
        for objective in self.objectives:
            if len(objective.values) != len(self):
                raise InputError(f"a front needs one value of {objective.name!r} for each model")

    @property
    def costs(self) -> pd.DataFrame:
        """A column for each objective but the error."""
        complexity = Objective("complexity", tuple(system.complexity for system in self))
        objectives = self.objectives or [complexity]
        return pd.DataFrame({each.name: each.values for each in objectives}, dtype=float)

    @property
    def known_errors(self) -> dict[str, tuple[float, ...]]:
        """Those that were stored with it, as "training" and "held-out"."""
        if not (training := self.training):
            return {}
        known = {"training": training.errors, "held-out": training.held_out_errors}
        return {rows: errors for rows, errors in known.items() if errors is not None}

    @property
    def selected(self) -> RuleSystem:
        """The system to predict with."""
        return self.systems[self.selected_index]

    @property
    def measure(self) -> str:
        """The name of its errors: "half_mse", or for classes "log_loss"."""
        return (self.training and self.training.measure) or self.systems[0].output.measure

    def select(self, index: int | None = None, *, max_complexity: int | None = None) -> Self:
        """The same front with another model selected.

        That is the model at `index` (negative counts from the end), or else the one with the lowest
        training error, among those of at most `max_complexity` if that is given. A front that was
        found under Huber's or Poisson's loss goes by that loss.
        """
        if index is not None and max_complexity is not None:
            raise InputError("choose a model by its index or by a complexity limit, not by both")
        if index is None:
            index = self._most_accurate(max_complexity)
        return replace(self, selected_index=index % len(self) if -len(self) <= index < 0 else index)

    def with_spelling(self, spelling: Spelling) -> Self:
        """The same front, whose systems read new rows as a table of this spelling was read."""
        if all(system.spelling == spelling for system in self):
            return self
        return replace(self, systems=tuple(system.with_spelling(spelling) for system in self))

    def errors(
        self, X: Rows, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> NDArray[np.float64]:
        """Each system's error on the given rows, by the front's `measure`."""
        figures = [each.figures for each in self.assess(X, y, sample_weight)]
        if self.measure == "error_rate":
            return np.array([1 - each["accuracy"] for each in figures])
        return np.array([each[self.measure] for each in figures])

    def assess(self, X: Rows, y: Any, sample_weight: Any = None) -> Iterator[Assessment]:
        """How well each system predicts the given rows. Intervals are left aside."""
        rows = self.encode(X)
        return (system.assess_answers(rows, y, sample_weight) for system in self)

    def encode(self, X: Rows) -> Matrix:
        """As `RuleSystem.encode`, once for all systems."""
        first = self.systems[0]
        inputs = first.inputs
        used = {variable.name for system in self for variable in system.used_inputs}
        needed = [index for index, variable in enumerate(inputs) if variable.name in used]
        return encode(as_frame(X, inputs, first.output.names), inputs, needed, first.spelling)

    def to_frame(self) -> pd.DataFrame:
        """A row for each system: its size, any other objectives, and its stored errors."""
        held_out = self.known_errors.get("held-out")
        return pd.DataFrame(
            {
                "complexity": [system.complexity for system in self],
                "rules": [system.n_rules for system in self],
                **self.costs.drop(columns=["complexity", "rules"], errors="ignore"),
                f"train_{self.measure}": self.training.errors if self.training else np.nan,
                **({f"held_out_{self.measure}": held_out} if held_out else {}),
                "selected": np.arange(len(self)) == self.selected_index,
            }
        )

    def summary(self) -> pd.DataFrame:
        """`to_frame` with the measures that people know: RMSE and R²."""
        frame = self.to_frame()
        if not self.training or self.measure != "half_mse":
            return frame
        for rows in "train", "held_out":
            if (name := f"{rows}_half_mse") in frame:
                errors, place = frame[name], list(frame).index(name)
                frame.insert(place + 1, f"{rows}_rmse", as_rmse(errors))
                frame.insert(place + 2, f"{rows}_r2", 1 - errors / self.training.constant_error)
        # Both half MSEs would make a line too wide for a terminal.
        halves = ["train_half_mse", "held_out_half_mse"]
        return frame.drop(columns=halves) if halves[1] in frame else frame

    @overload
    def __getitem__(self, index: int) -> RuleSystem: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[RuleSystem]: ...
    def __getitem__(self, index: int | slice) -> RuleSystem | Sequence[RuleSystem]:
        return self.systems[index]

    def __len__(self) -> int:
        return len(self.systems)

    def __repr__(self) -> str:
        return str(self.summary().to_string())

    def _repr_html_(self) -> str:
        return str(self.summary().to_html(max_rows=30))

    def _most_accurate(self, max_complexity: int | None) -> int:
        limit = np.inf if max_complexity is None else max_complexity
        allowed = [index for index, system in enumerate(self) if system.complexity <= limit]
        if not allowed:
            simplest = min(system.complexity for system in self)
            raise InputError(f"no model is as simple as {limit}: the simplest has {simplest}")
        if not self.training:
            return allowed[-1]
        return min(allowed, key=(self.training.losses or self.training.errors).__getitem__)


def front_of_model(model: Any) -> Front:
    """From a fitted estimator, a front or one system."""
    if isinstance(model, RuleSystem):
        return Front((model,))
    front = getattr(model, "front_", model)
    if not isinstance(front, Front):
        raise InputError(
            f"this {type(model).__name__} has no rules: if it learns any, fit it first"
        )
    return front
