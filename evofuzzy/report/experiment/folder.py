"""The report of an experiment: `fronts.csv`, `tables/`, `figures/` and the pages."""

import re
from collections import Counter
from functools import partial
from pathlib import Path

import pandas as pd

from evofuzzy.estimator.settings import threads
from evofuzzy.experiment.code import our_digest
from evofuzzy.experiment.plan import digest
from evofuzzy.experiment.results import PICKS, Results
from evofuzzy.experiment.statistics import LEVEL
from evofuzzy.experiment.store import PRODUCTS
from evofuzzy.experiment.workers import process_pools
from evofuzzy.files import write_text
from evofuzzy.formats.spreadsheet import to_csv
from evofuzzy.fuzzy.measures import MEASURES
from evofuzzy.plot.style import save_figure
from evofuzzy.report import figures
from evofuzzy.report.curves import SetCurves, curves_of, trade_off_curves
from evofuzzy.report.experiment import comparisons
from evofuzzy.report.experiment.comparisons import Contest
from evofuzzy.report.experiment.set_page import write_set_page
from evofuzzy.report.experiment.standings import Standings
from evofuzzy.report.page import PAGE, write_page
from evofuzzy.report.tables import ResultTable
from evofuzzy.report.wording import counted, listed

SET_PAGES = "report-sets"
SETS_A_WORKER = 8
"""A process needs the figures of so many to make up for its start."""


def write_report(results: Results, jobs: int = 1) -> dict[str, pd.DataFrame]:
    """Returns the numbers of each table, by the name of its file."""
    folder, stems = results.store.folder, _file_stems(results.datasets)
    contests = [comparisons.by_error(results), comparisons.by_hypervolume(results)]
    contests += (comparisons.by_trade_off(results, each) for each in results.trade_offs)
    failures, gaps = comparisons.failure_table(results), comparisons.gap_table(results)
    summaries = [comparisons.summary_table(results, pick) for pick in PICKS]
    summaries += [*comparisons.figure_tables(results), *comparisons.objective_tables(results)]
    tables = [*filter(None, [failures, gaps]), *summaries, *(t for c in contests for t in c.tables)]
    write_text(folder / "fronts.csv", to_csv(fronts := results.fronts()))
    _write_tables(folder / "tables", tables)

    chosen = results.picked("chosen")
    sets = [Standings.of(name, MEASURES[results.measures[name]], chosen) for name in stems]
    curves = {name: curves_of(results, name) for name in stems}
    for each in sets:
        path = folder / SET_PAGES / f"{stems[each.dataset]}.html"
        write_set_page(path, results, each, curves[each.dataset])
    _write_ranks(folder / "figures", contests)
    _write_figures(folder / "figures", {stems[name]: curves[name] for name in stems}, jobs)
    _write_trade_offs(folder / "figures", results, stems)
    write_page(  # last, since its time tells whether the report is whole
        folder / PAGE,
        "experiment",
        f"Experiment: {folder.resolve().name}",
        report_code=_report_code(),
        answer=_answer(sets, contests[0]),
        results=results,
        sets=sets,
        links={name: f"{SET_PAGES}/{stem}.html" for name, stem in stems.items()},
        contests=contests,
        level=LEVEL,
        failures=failures,
        gaps=gaps,
        summaries=summaries,
        picks=PICKS,
    )
    return {"fronts": fronts} | {table.name: table.numbers for table in tables}


def is_up_to_date(folder: Path) -> bool:
    """Whether the report is whole, made by this code, and newer than the plan and every cell."""
    if not all((folder / name).exists() for name in PRODUCTS):
        return False
    if _report_code().encode() not in (folder / PAGE).read_bytes():
        return False
    sources = [folder / "plan.json", *(folder / "cells").iterdir()]
    return (folder / PAGE).stat().st_mtime_ns > max(path.stat().st_mtime_ns for path in sources)


def _report_code() -> str:
    """A hash of the modules and the pages' assets. A cell's key covers neither."""
    assets = sorted(Path(__file__).parent.with_name("assets").glob("*/[!.]*"))
    return digest(our_digest((__name__,)), [path.read_text("utf-8") for path in assets])


def _answer(sets: list[Standings], contest: Contest) -> list[str]:
    """The main finding, and then how far it can be trusted."""
    wins = Counter(method for each in sets for method in each.winners)
    if len(sets) == 1 or not wins:
        return [sets[0].answer]
    most = max(wins.values())
    leaders = [method for method, count in wins.items() if count == most]
    sentences = [
        f"{listed(leaders)} {'has' if len(leaders) == 1 else 'each have'} the lowest test error "
        f"on {most} of {counted(len(sets), 'set')}."
    ]
    if len(ranks := contest.ranks) > 1:
        best, *others = ranks
        firsts = [each.method for each in ranks if each.rank == best.rank]
        sentences.append(f"The best mean rank, {best.rank:.2f}, is that of {listed(firsts)}.")
        if contest.comparison.holm is not None:
            alike = [each.method for each in others if each.rank <= best.last]
            sentences.append(
                f"Holm's test does not tell {best.method} apart from {listed(alike)}."
                if alike
                else f"Holm's test tells {best.method} apart from every other method."
            )
    return [*sentences, *contest.comparison.notes]


def _write_tables(folder: Path, tables: list[ResultTable]) -> None:
    for stale in folder.glob("failures.*"):  # a rerun may have mended them all
        stale.unlink()
    for table in tables:
        table.write(folder)


def _write_ranks(folder: Path, contests: list[Contest]) -> None:
    for contest in contests:
        title = f"Mean rank by {contest.means.title.lower()}"
        if diagram := figures.critical_difference(contest.comparison, title):
            save_figure(diagram, folder / f"ranks-{contest.means.name}.png", figures.DPI)


def _write_figures(folder: Path, curves: dict[str, SetCurves], jobs: int) -> None:
    """They take longer than all the rest of a large report."""
    workers = min(threads(jobs), len(curves) // SETS_A_WORKER)
    with process_pools() as new_pool:
        each_of = new_pool(workers).map if workers > 1 else map
        list(each_of(partial(figures.write_figures, folder), curves, curves.values()))


def _write_trade_offs(folder: Path, results: Results, stems: dict[str, str]) -> None:
    for dataset, stem in stems.items():
        for objective, curves in trade_off_curves(results, dataset).items():
            figure = figures.fronts_against(curves, objective)
            save_figure(figure, folder / f"{stem}-front-{objective}.png", figures.DPI)


def _file_stems(datasets: list[str]) -> dict[str, str]:
    """Distinct even where the file system ignores case."""
    stems = {name: re.sub(r"[^\w-]+", "-", name)[:60].strip("-") or "data" for name in datasets}
    uses = Counter(stem.lower() for stem in stems.values())
    return {
        name: stem if uses[stem.lower()] == 1 else f"{stem}-{digest(name)[:6]}"
        for name, stem in stems.items()
    }
