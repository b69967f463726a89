"""The report of an experiment: `fronts.csv`, `tables/`, `figures/` and `report.html`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evofuzzy.experiment.hypervolume import SCALING, hypervolumes
from evofuzzy.experiment.plan import digest
from evofuzzy.experiment.results import PICKS, Results
from evofuzzy.experiment.statistics import LEVEL, compare
from evofuzzy.files import write_text
from evofuzzy.formats.spreadsheet import to_csv
from evofuzzy.fuzzy.measures import MEASURES
from evofuzzy.plot.style import save_figure
from evofuzzy.report import figures
from evofuzzy.report.explorer import explorable
from evofuzzy.report.page import Picture, Section, write_page
from evofuzzy.report.reading import GAP
from evofuzzy.report.tables import Best, ResultTable, rounded

MOST_MODELS = 20
_IN_PRINT = {
    "test_error": "Test error",
    "train_error": "Training error",
    "complexity": "Complexity",
    "rules": "Rules",
}


def write_report(results: Results) -> dict[str, pd.DataFrame]:
    """Returns the numbers of each table, by the name of its file."""
    folder = results.store.folder
    tables = {"fronts": results.fronts()}
    write_text(folder / "fronts.csv", to_csv(tables["fronts"]))
    sections = list(_sections(results))
    for section in sections:
        for table in section.tables:
            table.write(folder / "tables")
            tables[table.name] = table.numbers
    if results.failures.empty:
        for stale in (folder / "tables").glob("failures.*"):
            stale.unlink()
    write_page(folder / "report.html", f"Experiment: {folder.resolve().name}", sections)
    return tables


def is_up_to_date(folder: Path) -> bool:
    """Whether the report is whole, and newer than the plan and every cell."""
    products = [folder / name for name in ("report.html", "fronts.csv", "tables", "figures")]
    if not all(path.exists() for path in products):
        return False
    sources = [folder / "plan.json", *(folder / "cells").iterdir()]
    return products[0].stat().st_mtime_ns > max(path.stat().st_mtime_ns for path in sources)


def summary_table(results: Results, pick: str) -> ResultTable:
    measures = " or ".join(MEASURES[each] for each in dict.fromkeys(results.measures.values()))
    caption = (
        f"Of each run, {PICKS[pick]}: mean ± standard deviation over folds and seeds. Errors are "
        f"{measures}. Where a run failed there is no average."
    )
    summary = results.summary(pick)
    summary = summary if summary["failed"].any() else summary.drop(columns="failed")
    title = "Chosen models" if pick == "chosen" else pick.upper()
    in_print = tuple(
        ResultTable(
            pick,
            title,
            f"{title}: {label.lower()}. {caption}",
            _across(results.by_set(summary, quantity)),
            verbatim_header=True,
            spreads=_across(results.by_set(summary, f"{quantity}_sd")),
            best="lowest",
        )
        for quantity, label in _IN_PRINT.items()
    )
    return ResultTable(pick, title, caption, summary, in_print=in_print)


def _sections(results: Results) -> Iterator[Section]:
    if len(failures := results.failures):
        caption = "Their sets and methods are in no average, figure or test."
        table = ResultTable("failures", "Cells without a result", caption, failures)
        yield Section(
            f"{len(failures)} of {len(results.runs)} cells failed", tables=[table], alarming=True
        )
    yield Section("Summary", tables=[summary_table(results, "chosen")])
    if fronts := list(_fronts(results)):
        note = "Click a model to read it. Each front is that of the first fold and seed."
        yield Section("Fronts and their rules", [note], fronts=fronts)
    errors = results.by_set(results.picked("chosen"), "test_error")
    table = _by_set("test-error", "Test error", "The mean over the chosen models.", errors)
    yield _comparison(results, table, np.log(errors + _floors(results)))
    volumes = results.by_set(hypervolumes(results.complete_models), "hypervolume")
    table = _by_set("hypervolume", "Test hypervolume", SCALING, volumes, "highest")
    yield _comparison(results, table, -volumes)
    gaps = results.by_set(results.picked("chosen"), "conclusion_gap").dropna(axis=1, how="all")
    if not gaps.empty:
        caption = f"The mean over the chosen models, on their training rows. {GAP}"
        table = _by_set("conclusion-gap", "Conclusion gap", caption, gaps)
        yield Section("How true the rules are, one by one", tables=[table])
    tables = [summary_table(results, pick) for pick in PICKS if pick != "chosen"]
    yield Section("FIRST, MEDIAN and LAST models", tables=tables, folded=True)
    for place, dataset in enumerate(results.datasets):
        yield Section(dataset, pictures=list(_pictures(results, dataset)), folded=place > 1)


def _floors(results: Results) -> Any:
    """An error rate can be 0, and its logarithm should not then outweigh every other set."""
    return np.array(
        [[1e-3 if each == "error_rate" else 1e-300] for each in results.measures.values()]
    )


def _by_set(
    name: str, title: str, caption: str, means: pd.DataFrame, best: Best = "lowest"
) -> ResultTable:
    return ResultTable(name, title, caption, _across(means), verbatim_header=True, best=best)


def _across(by_set: pd.DataFrame) -> pd.DataFrame:
    return by_set.rename_axis(index="dataset", columns=None).reset_index()


def _comparison(results: Results, means: ResultTable, losses: pd.DataFrame) -> Section:
    comparison = compare(losses)
    notes, ranks = list(comparison.notes), comparison.ranks.rename_axis("method")
    caption = "The mean over sets; 1 is best."
    tables = [
        means,
        ResultTable(f"{means.name}-ranks", "Ranks", caption, ranks.reset_index(name="mean_rank")),
    ]
    if comparison.friedman:
        statistic, p_value = comparison.friedman
        notes.append(
            f"Friedman, {len(losses)} sets: χ² = {statistic:.2f}, p = {rounded(p_value, 2)}."
        )
    if comparison.pairs is not None:
        caption = (
            "Sets won and lost. Wilcoxon's signed-rank test is two-sided and uncorrected, and "
            "takes errors as logarithms. Holm's p-value is for the gap in mean rank, corrected for "
            "all pairs."
        )
        tables.append(ResultTable(f"{means.name}-pairs", "Pairs", caption, comparison.pairs))
    diagram = figures.critical_difference(comparison, f"Mean rank by {means.title.lower()}")
    caption = f"A bar joins methods that Holm's test does not tell apart at p = {LEVEL}."
    pictures = list(_saved(results, f"ranks-{means.name}", diagram, caption))
    return Section(f"Comparison by {means.title.lower()}", notes, tables, pictures)


def _fronts(results: Results) -> Iterator[dict[str, object]]:
    for result in results.results:
        cell, trial = result.cell, result.trial
        if trial and (cell.fold, cell.seed) == (1, 0) and (front := results.store.front(cell)):
            test_errors = [score.test_error for score in trial.scores]
            yield explorable(f"{cell.dataset}: {cell.method}", front, test_errors, MOST_MODELS)


def _pictures(results: Results, dataset: str) -> Iterator[Picture]:
    stem = _file_stem(dataset)
    if [_file_stem(other).lower() for other in results.datasets].count(stem.lower()) > 1:
        stem += f"-{digest(dataset)[:6]}"
    drawings = {
        "front": (
            figures.mean_fronts,
            "Within each complexity, each run's model of lowest training error, averaged.",
        ),
        "attainment": (
            figures.attainment,
            "The test front that half of the runs attain, banded from 25 % to 75 %.",
        ),
        "convergence": (
            figures.convergence,
            "The lowest training error so far: the median over runs.",
        ),
    }
    for name, (draw, caption) in drawings.items():
        yield from _saved(results, f"{stem}-{name}", draw(results, dataset), caption)


def _saved(results: Results, name: str, drawing: Figure | None, caption: str) -> Iterator[Picture]:
    if drawing is not None:
        path = results.store.folder / "figures" / f"{name}.png"
        save_figure(drawing, path, dpi=150)
        yield Picture(path, caption)


def _file_stem(dataset: str) -> str:
    return re.sub(r"[^\w-]+", "-", dataset)[:60].strip("-") or "data"
