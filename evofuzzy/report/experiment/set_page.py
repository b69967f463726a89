"""The page of one set in an experiment, on which any model of any run can be read."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from evofuzzy.experiment.results import Results
from evofuzzy.experiment.store import Result, Store
from evofuzzy.report.curves import FAR_COMPLEXITY, SetCurves, trade_off_curves
from evofuzzy.report.experiment.standings import Standings
from evofuzzy.report.page import write_page


def write_set_page(path: Path, results: Results, standings: Standings, curves: SetCurves) -> None:
    dataset = standings.dataset
    runs = [_run(each, results.store) for each in results.results if each.cell.dataset == dataset]
    with_rules = {run["method"] for run in runs if run["readable"]}
    ranked = [place.method for place in standings.places]
    failed = list(dict.fromkeys(run["method"] for run in runs if run["method"] not in ranked))
    methods = [*ranked, *failed]
    data = {
        "measure": standings.measure,
        "methods": methods,
        "firstToRead": next((name for name in methods if name in with_rules), methods[0]),
        "winner": next(iter(standings.winners), None),
        "runs": runs,
        "curves": [
            {**each._asdict(), "label": each.label, "is_level": each.is_level}
            for each in curves.methods
        ],
        "tradeOffs": [
            {"objective": name, "fronts": {each.name: each.mean_front for each in along.methods}}
            for name, along in trade_off_curves(results, dataset).items()
        ],
    }
    write_page(path, "set", dataset, data, standings=standings, failed=failed, far=FAR_COMPLEXITY)


def _run(result: Result, store: Store) -> dict[str, Any]:
    cell, trial = result.cell, result.trial
    readable = store.readable(cell) if trial else None
    return {
        "method": cell.method,
        "fold": cell.fold,
        "seed": cell.seed,
        "file": store.path(cell).relative_to(store.folder).as_posix(),
        "failure": result.failure,
        "models": trial.scores if trial else [],
        "readable": readable and b64encode(readable).decode(),
    }
