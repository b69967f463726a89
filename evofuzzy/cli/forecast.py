"""`evofuzzy forecast`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from evofuzzy.cli.console import announcing_compilation, print_table, say
from evofuzzy.cli.options import Data, Out, Overwrite, Target, reads_tables, remembered, run_folder

if TYPE_CHECKING:
    from evofuzzy.data.table import Table


@reads_tables
def forecast(
    data: Data,
    target: Target = None,
    time: Annotated[
        str | None, Option(metavar="COL", help="By default the one column of times, if any.")
    ] = None,
    period: Annotated[
        str | None, Option(metavar="SPAN", help="Average over this, such as 3h.")
    ] = None,
    lags: Annotated[int, Option(metavar="N", help="Earlier periods to use.")] = 1,
    known: Annotated[
        list[str] | None, Option(metavar="COL", help="An input that is known ahead. Repeatable.")
    ] = None,
    inputs: Annotated[
        list[str] | None,
        Option("--input", metavar="COL", help="An input of which only the past is known."),
    ] = None,
    horizon: Annotated[
        int | None, Option(metavar="N", help="Periods in a free run; by default up to a day.")
    ] = None,
    model: Annotated[
        Path | None, Option(metavar="FILE", help="Forecast with this saved model instead.")
    ] = None,
    out: Out = None,
    overwrite: Overwrite = False,
    **reading: Any,
) -> None:
    """Learn to forecast a series; or, with --model, forecast from new readings."""
    from evofuzzy.data.load import load_table

    table = load_table(data, **(remembered(model) if model else {}) | reading)
    table = table.without(reading.get("drop", []))
    if model is not None:
        _forecast_with(model, table, horizon)
        return

    from evofuzzy.experiment.plan import digest
    from evofuzzy.forecast.series import recipe_for
    from evofuzzy.forecast.study import run_study
    from evofuzzy.report import forecast as report
    from evofuzzy.report.records import record, require_free

    with table.blamed():
        recipe = recipe_for(table.frame, target, time, period, lags, inputs or (), known or ())
    readings = recipe.readings_in(table)
    folder = out or run_folder(Path(data).stem, "forecast")
    data_hash = digest(readings.to_csv())
    run = record(**asdict(recipe), horizon=horizon, reading=reading, data_hash=data_hash)
    if not overwrite:
        require_free(folder, report.PRODUCTS, run)
    with announcing_compilation(), table.blamed():
        study = run_study(readings, recipe, horizon)
    say(study.forecaster.recipe.describe())
    report.write_study(folder, study, run)
    print_table(report.comparison_table(study))
    say(f"Saved in {folder}. Forecast with: evofuzzy forecast READINGS --model {folder}")


def _forecast_with(model: Path, table: "Table", horizon: int | None) -> None:
    from evofuzzy.forecast.forecaster import Forecaster
    from evofuzzy.formats.spreadsheet import to_csv

    forecaster = Forecaster.load(model / "forecaster.json" if model.is_dir() else model)
    with announcing_compilation(), table.blamed():
        forecasts = forecaster.forecast(forecaster.recipe.readings_in(table), horizon)
    sys.stdout.write(to_csv(forecasts.reset_index()))
