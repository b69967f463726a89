"""How good each model of a fit is, in plain words and beside the baselines."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from evofuzzy.data.dataset import Dataset
from evofuzzy.experiment.holdout import Holdout
from evofuzzy.experiment.scores import Score
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.assessment import COVERAGE, Assessment
from evofuzzy.fuzzy.front import Front
from evofuzzy.report.page import thinned
from evofuzzy.report.wording import against, amount, listed, percent

MOST_DOTS = 500
N_BINS = 5
_MEAN = "always guessing the mean"


class Verdicts:
    """A model was fitted on all rows. So its like in the second fit stands in for it on the rows
    that were held out of that. With no second fit, only its training rows can be shown."""

    def __init__(self, front: Front, data: Dataset, holdout: Holdout | None) -> None:
        self._front, self._data, self._holdout = front, data, holdout
        self._seen = front.encode(data.X), data.y.to_numpy(), data.weight
        self._tested, self._fairest, self._rows = front, self._seen, "training"
        if holdout:
            self._tested, test, self._rows = holdout.front, holdout.test, "unseen"
            self._fairest = holdout.front.encode(test.X), test.y.to_numpy(), test.weight
        self._constant = self._tested[0].assess_answers(*self._fairest).baseline
        self._dots = thinned(len(self._constant.weight), MOST_DOTS)

    @property
    def shared(self) -> dict[str, Any]:
        constant = self._constant
        return {
            "rows": self._rows,
            "count": len(constant.weight),
            "weight": None if self._data.weight is None else str(self._data.weight.name),
            "classes": constant.classes,
            "actual": None if constant.classes else constant.actual[self._dots, 0],
        }

    def of(self, index: int) -> dict[str, Any]:
        place, holdout = self._stand_in(index), self._holdout
        seen = self._front[index].assess_answers(*self._seen)
        fairest = self._tested[place].assess_answers(*self._fairest) if holdout else seen
        name = "The most common class, always" if seen.classes else "The mean, always"
        lines = [
            ("These rules", "training", seen.figures),
            (name, self._rows, self._constant.figures),
        ]
        if holdout:
            own = self._tested_name(index, place).capitalize(), self._rows, fairest.figures
            linear = "A linear model", self._rows, holdout.linear.selected.test_figures
            lines = [own, linear, *reversed(lines)]
        positive = self._front[index].output.positive
        return {
            "answer": self._answer(index, place, fairest),
            "remarks": _remarks(fairest, holdout.trial.scores[place] if holdout else None),
            "method": self._method(index, place),
            "lines": lines,
            "pictured": _of_classes(fairest, positive)
            if seen.classes
            else fairest.answers[self._dots, 0],
        }

    def _stand_in(self, index: int) -> int:
        """For the selected model it is the selected one, so that selection is tested too.

        For any other it is the most accurate of those that cost no more in any objective, or else
        of those that exceed it least.
        """
        if not self._holdout:
            return index
        second = self._holdout.front
        if index == self._front.selected_index:
            return second.selected_index
        excess, scores = self._excess[index], self._holdout.trial.scores
        return min(range(len(second)), key=lambda at: (excess[at], scores[at].train_error))

    @cached_property
    def _excess(self) -> Array:
        """`[model, model of the second fit]`: by how much the latter costs more."""
        own, others = _costs(self._front).align(_costs(self._tested), axis=1)
        more = (others.to_numpy(float) - own.to_numpy(float)[:, None]).clip(0)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(np.nansum(more / others.abs().max().to_numpy(float), axis=2))

    def _tested_name(self, index: int, place: int) -> str:
        size = self._tested[place].complexity
        if index == self._front.selected_index:
            return "this method"
        is_alike = size == self._front[index].complexity
        return "a model of this size" if is_alike else f"a model of complexity {size:,}"

    def _answer(self, index: int, place: int, fairest: Assessment) -> str:
        target, own, constant = self._data.y.name, fairest.figures, self._constant.figures
        if self._holdout:
            lead = f"On unseen rows, {self._tested_name(index, place)}"
            linear = self._holdout.linear.selected
            if fairest.classes:
                return (
                    f"{lead} gets {target} right {_share(own)} of the time, against "
                    f"{_share(linear.test_figures)} for a linear model and {_share(constant)} for "
                    "the most common class."
                )
            return _missing_by(
                lead, target, own["rmse"], linear.test_figures["rmse"], "a linear model"
            )
        if estimates := self._front.known_errors.get("held-out"):
            assert self._front.training is not None
            lead = "On held-out folds, a model of this size"
            error, baseline = estimates[index], self._front.training.constant_error
            if fairest.classes:
                beside = against(error, baseline, "the classes' shares alone")
                return f"{lead} has a log loss of {amount(error)}. That is {beside}."
            return _missing_by(lead, target, (2 * error) ** 0.5, (2 * baseline) ** 0.5, _MEAN)
        lead = "This model was not tested on unseen rows. On its training rows, it"
        if fairest.classes:
            return (
                f"{lead} gets {target} right {_share(own)} of the time, against {_share(constant)} "
                "for the most common class."
            )
        return _missing_by(lead, target, own["rmse"], constant["rmse"], _MEAN)

    def _method(self, index: int, place: int) -> str:
        if not self._holdout:
            return (
                "No rows were held out for a second fit. Figures on training rows flatter a model."
            )
        size = self._holdout.front[place].complexity
        is_selected = index == self._front.selected_index
        which = "the model that it selected" if is_selected else "its counterpart of this model"
        return (
            f"The rules on this page were fitted on all {len(self._data):,} rows. The test is of a "
            f"second fit, which did not see {len(self._holdout.test):,} of them: {which}, "
            f"of complexity {size:,}."
        )


def _costs(front: Front) -> pd.DataFrame:
    """The constant has no value in a search's objectives, and its complexity sets it apart."""
    return front.costs.assign(complexity=[system.complexity for system in front])


def _missing_by(lead: str, target: Any, error: float, baseline: float, name: str) -> str:
    beside = against(error, baseline, name)
    return f"{lead} predicts {target} with a typical error of {amount(error)}. That is {beside}."


def _share(figures: dict[str, float]) -> str:
    return percent(figures["accuracy"], 3)


def _remarks(assessment: Assessment, tested: Score | None) -> list[str]:
    """What the one figure of the answer could hide."""
    if assessment.classes:
        recalls, remarks, rows = assessment.recalls, [], "unseen" if tested else "training"
        if absent := list(recalls.index[recalls.isna()]):
            classes = "class" if len(absent) == 1 else "classes"
            remarks.append(f"No {rows} row is of {classes} {listed(absent)}.")
        if recalls.min() < 1:
            found = percent(recalls.min(), 3)
            hardest = list(recalls.index[recalls == recalls.min()])
            are = "class is" if len(hardest) == 1 else "classes are"
            remarks.append(
                f"Its hardest {are} {listed(hardest)}, of whose {rows} rows it finds {found}."
            )
        return remarks
    remarks = []
    if tested and assessment.figures["r2"] <= 0:
        remarks.append(f"It does no better than {_MEAN}.")
    if tested and (covered := tested.test_figures.get("interval_coverage")) is not None:
        remarks.append(f"Its {percent(COVERAGE)} intervals hold {percent(covered)} of those rows.")
    return remarks


def _of_classes(assessment: Assessment, positive: int) -> dict[str, Any]:
    return {
        "confusion": assessment.confusion.to_numpy(),
        "calibration": _calibration(assessment, positive),
    }


def _calibration(assessment: Assessment, positive: int) -> dict[str, Any]:
    """Probabilities in bins, with how often they came true. Of two classes, the positive one's."""
    count = len(assessment.classes)
    classes = np.array([positive]) if count == 2 else np.arange(count)
    said, was = assessment.answers[:, classes], assessment.actual[:, None] == classes
    bins = np.minimum(said * N_BINS, N_BINS - 1).astype(int).ravel()
    weight = assessment.weight[:, None]
    counts = np.bincount(bins, np.broadcast_to(weight > 0, said.shape).ravel())
    mass, given, true = (
        np.bincount(bins, (weight * each).ravel())[counts > 0]
        for each in (np.ones_like(said), said, was)
    )
    return {"said": given / mass, "was": true / mass, "count": counts[counts > 0]}
