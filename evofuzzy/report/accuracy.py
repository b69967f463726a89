"""Tables of how well a fit predicts."""

import pandas as pd

from evofuzzy.data.dataset import Dataset
from evofuzzy.experiment.holdout import Holdout
from evofuzzy.fuzzy.assessment import Assessment
from evofuzzy.fuzzy.front import Front
from evofuzzy.levels import FEW_LEVELS
from evofuzzy.report.tables import ResultTable

_HEADINGS = {
    "half_mse": "half_MSE",
    "rmse": "RMSE",
    "r2": "R²",
    "accuracy": "accuracy",
    "log_loss": "log_loss",
    "auc": "AUC",
}


def accuracy_tables(front: Front, data: Dataset, holdout: Holdout | None) -> list[ResultTable]:
    """The selected model's errors; and for classes, what becomes of the rows of each."""
    fairest, rows = front.selected.assess(data.X, data.y, data.weight), "training"
    lines = [("these rules", rows, fairest.figures)]
    caption = "No rows were held out for a second fit."
    if holdout:
        test, rows = holdout.test, "held out"
        fairest = holdout.front.selected.assess(test.X, test.y, test.weight)
        lines.append(("this method", rows, fairest.figures))
        lines.append(("linear model", rows, holdout.linear.selected.test_figures))
        caption = f"A held-out error is that of a second fit, without {len(test):,} rows."
        if covered := fairest.figures.get("interval_coverage"):
            caption += f" Its 90 % intervals hold {100 * covered:.0f} % of them."
        if n_wild := holdout.trial.n_wild_rows:
            caption += f" It left out {n_wild} of its own training rows as wild."
    if fairest.classes:
        lines.append(("majority class", rows, fairest.baseline.figures))
    if data.weight is not None:
        caption += f" Rows are weighted by {data.weight.name}."
    shown = {name: heading for name, heading in _HEADINGS.items() if name in fairest.figures}
    table = pd.DataFrame(
        [{"model": model, "rows": part, **figures} for model, part, figures in lines],
        columns=["model", "rows", *shown],
    )
    errors = ResultTable("accuracy", "Errors", caption, table.rename(columns=shown))
    return [errors, _class_table(fairest, rows)] if fairest.classes else [errors]


def _class_table(assessment: Assessment, rows: str) -> ResultTable:
    confusion = assessment.confusion
    is_readable = len(confusion) <= FEW_LEVELS
    table = confusion.add_prefix("as ") if is_readable else confusion.sum(axis=1).to_frame("rows")
    table["recall"] = assessment.recalls
    table["majority's recall"] = assessment.baseline.recalls
    caption = (
        f"What the rows of each class were predicted as ({rows}; each counts by any weight). "
        "Recall is the share of them that was found."
    )
    table = table.rename_axis("class").reset_index()
    return ResultTable("classes", "Classes", caption, table, verbatim_header=True)
