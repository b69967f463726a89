"""`evofuzzy experiment` and `evofuzzy report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Exit, Option

from evofuzzy.cli.console import announcing_compilation, parse_settings, print_table, say
from evofuzzy.cli.forecast import is_forecast, report_forecast
from evofuzzy.cli.options import Knowledge, Settings, Target, Weight, reads_tables
from evofuzzy.errors import InputError

if TYPE_CHECKING:
    from evofuzzy.experiment.results import Results

Jobs = Annotated[int, Option(metavar="N", help="Local processes; -1 for all cores.")]


@reads_tables
def experiment(
    context: Context,
    data: Annotated[list[str] | None, Argument(metavar="[DATA]...", help="The sets.")] = None,
    methods: Annotated[
        str | None, Option(metavar="A,B", help="The learners and baselines.")
    ] = None,
    seeds: Annotated[
        int | None, Option(metavar="N", help="Runs on each fold; by default 1.")
    ] = None,
    target: Target = None,
    weight: Weight = None,
    split: Annotated[
        str | None, Option(metavar="HOW", help="shuffle, time, time:COL or group:COL.")
    ] = None,
    settings: Settings = None,
    knowledge: Knowledge = None,
    jobs: Jobs = -1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on a Dask cluster.")
    ] = None,
    config: Annotated[
        Path | None, Option(metavar="FILE", help="A TOML file; flags override it.")
    ] = None,
    out: Annotated[Path, Option(metavar="DIR")] = Path("runs/experiment"),
    **reading: Any,
) -> None:
    """Cross-validate methods on sets, and write a report. A rerun computes only what is missing."""
    from evofuzzy.experiment.workers import head_start

    is_alone = jobs == 1 or scheduler is not None
    worker = None if is_alone else context.with_resource(head_start("evofuzzy.experiment.runner"))

    from evofuzzy.experiment.config import read_config
    from evofuzzy.experiment.session import completed
    from evofuzzy.report.experiment.folder import is_up_to_date

    names = [name.strip() for name in (methods or "").split(",") if name.strip()]
    flags: dict[str, Any] = {
        "data": data,
        "methods": names,
        "seeds": seeds,
        "target": target,
        "split": split,
    }
    flags |= {"weight": weight, "settings": parse_settings(settings, knowledge), **reading}
    plan = read_config(config, flags)
    with announcing_compilation(), completed(plan, out, jobs, scheduler, say, worker) as results:
        _conclude(results, jobs, rewrite=not is_up_to_date(out))


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="An experiment's or a forecast's.")],
    jobs: Jobs = -1,
) -> None:
    """Write an experiment's tables, figures and pages again, or a forecast's page."""
    if folder.is_dir() and is_forecast(folder):
        report_forecast(folder)
        return
    if (folder / "model.json").exists() and not (folder / "plan.json").exists():
        raise InputError(f"{folder} holds a fit, whose page needs its rows: run that fit again")

    from evofuzzy.experiment.results import Results
    from evofuzzy.experiment.store import Store

    store = Store(folder)
    store.cells()  # leave no lock in a folder that holds no experiment
    with store.locked():
        _conclude(Results(folder), jobs, rewrite=True)


def _conclude(results: "Results", jobs: int, *, rewrite: bool) -> None:
    from evofuzzy.report.experiment.comparisons import summary_table
    from evofuzzy.report.experiment.folder import write_report

    if rewrite:
        write_report(results, jobs)
    print_table(summary_table(results, "chosen"))
    print(f"Report: {results.store.folder / 'report.html'}")
    for line in *results.wild_lines(), *results.failure_lines():
        say(line)
    if len(results.failures):
        raise Exit(1)
