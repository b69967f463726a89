"""`evofuzzy forecast`."""

import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from evofuzzy.cli.console import announcing_compilation, print_table, say
from evofuzzy.cli.options import Data, Out, Overwrite, Target, reads_tables, run_folder

if TYPE_CHECKING:
    from evofuzzy.data.table import Table


@reads_tables
def forecast(
    data: Data,
    target: Target = None,
    time: Annotated[
        str | None, Option(metavar="COL", help="By default the one column of times, if any.")
    ] = None,
    series: Annotated[
        str | None, Option(metavar="COL", help="Forecast each of its values on its own.")
    ] = None,
    period: Annotated[
        str | None, Option(metavar="SPAN", help="Average over this, such as 3h or month.")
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
    if model is not None:
        _forecast_with(model, data, horizon, reading)
        return

    from evofuzzy.data.roles import doubts, require_no_code
    from evofuzzy.data.table import Reading
    from evofuzzy.experiment.lock import locked
    from evofuzzy.experiment.plan import digest
    from evofuzzy.forecast.forecaster import Forecaster, for_each_series
    from evofuzzy.forecast.series import recipe_for
    from evofuzzy.forecast.study import run_study
    from evofuzzy.report.forecast import folder as report
    from evofuzzy.report.records import FORECAST, record, remove_interrupted, require_free

    table = _table(data, series, reading)
    options = Reading(**reading).for_columns(table.frame)
    time, series = (name and table.require(name) for name in (time, series))
    past, ahead = (tuple(map(table.require, names or ())) for names in (inputs, known))
    recipe = recipe_for(
        table,
        target,
        options,
        time=time,
        by=series,
        period=period,
        lags=lags,
        inputs=past,
        known=ahead,
    )
    if recipe.target not in options.numeric:
        require_no_code(table, recipe.target)
    readings = recipe.readings_in(table)
    folder = out or run_folder(Path(data).stem, "forecast")
    data_hash = digest(readings.to_csv())
    run = record(**asdict(recipe), horizon=horizon, reading=reading, data_hash=data_hash)
    with locked(folder):
        if not overwrite:
            require_free(folder, FORECAST, run)
        with announcing_compilation(), table.blamed():
            recipe = recipe.settled(readings)
            studies = for_each_series(
                recipe, readings, lambda _, part: run_study(part, recipe, horizon)
            )
        doubted = readings[[name for name in recipe.columns if name not in options.numeric]]
        for line in recipe.describe(), *table.notes, *doubts(doubted):
            say(line)
        models = {name: study.forecaster.model for name, study in studies.items()}
        forecaster = Forecaster(recipe, models if series else models[""], table.spelling)
        stored = report.write_studies(folder, forecaster, studies, run)
        if overwrite:
            remove_interrupted(folder)
    print_table(stored.table)
    say(f"Saved in {folder}. Open {folder / 'report.html'} to read it.")
    say(f"Forecast with: evofuzzy forecast READINGS --model {folder}")


def show_forecaster(path: Path) -> None:
    """What `show` prints of a forecast's folder, or of its forecaster file alone."""
    from evofuzzy.forecast.forecaster import Forecaster
    from evofuzzy.report.forecast.stored import StoredForecast, rules_text

    forecaster = Forecaster.load(path / "forecaster.json" if path.is_dir() else path)
    print(forecaster.recipe.describe(), rules_text(forecaster), sep="\n\n")
    if path.is_dir() and (path / "comparison.csv").exists():
        print_table(StoredForecast.read(path).table)


def report_forecast(folder: Path) -> None:
    """What `report` does with a forecast's folder."""
    from evofuzzy.experiment.lock import locked
    from evofuzzy.report.forecast.page import write_forecast_page
    from evofuzzy.report.forecast.stored import StoredForecast

    with locked(folder):
        write_forecast_page(stored := StoredForecast.read(folder))
    print_table(stored.table)
    print(f"Report: {folder / 'report.html'}")


def is_forecast(path: Path) -> bool:
    """Whether it is the folder that `forecast` wrote, or the forecaster in that."""
    if path.is_dir():
        return (path / "forecaster.json").exists() and not (path / "model.json").exists()
    return path.name == "forecaster.json"


def _forecast_with(model: Path, data: str, horizon: int | None, reading: dict[str, Any]) -> None:
    from evofuzzy.forecast.forecaster import Forecaster
    from evofuzzy.formats.spreadsheet import to_csv

    forecaster = Forecaster.load(model / "forecaster.json" if model.is_dir() else model)
    table = _table(data, forecaster.recipe.by, reading | {"fallback": forecaster.spelling})
    table = replace(table, frame=forecaster.named(table.frame))
    readings = forecaster.recipe.readings_in(table)
    with announcing_compilation(), table.blamed():
        if "time_format" in reading:
            recipe = replace(forecaster.recipe, time_format=reading["time_format"])
            forecaster = replace(forecaster, recipe=recipe.settled(readings))
        forecasts = forecaster.forecast(readings, horizon)
    for note in table.notes:
        say(note)
    sys.stdout.write(to_csv(forecasts.reset_index()))


def _table(data: str, series: str | None, reading: dict[str, Any]) -> "Table":
    """The name of a series, such as 007, must stay as it is written."""
    from evofuzzy.data.load import load_table

    nominal = [*reading.get("nominal", ()), *filter(None, [series])]
    return load_table(data, **reading | {"nominal": nominal}).without(reading.get("drop", []))
