"""The folder that a forecasting study writes."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from evofuzzy.files import write_text
from evofuzzy.forecast.forecaster import Forecaster
from evofuzzy.forecast.study import Study
from evofuzzy.formats.spreadsheet import to_csv
from evofuzzy.report.forecast.page import write_forecast_page
from evofuzzy.report.forecast.plots import write_plots
from evofuzzy.report.forecast.stored import StoredForecast, rules_text
from evofuzzy.report.records import FORECAST, supersede

Studies = Mapping[str, Study]
"""By the name of the series."""

_TABLES: dict[str, Callable[[Study], pd.DataFrame]] = {
    "comparison.csv": lambda study: study.comparison.assign(horizon=study.horizon),
    "sweep.csv": lambda study: study.sweep,
    "test.csv": lambda study: study.paths.reset_index(),
}


def write_studies(
    folder: Path, forecaster: Forecaster, studies: Studies, run: str
) -> StoredForecast:
    forecaster.save(folder / FORECAST)
    supersede(folder, FORECAST, run)
    write_text(folder / "rules.txt", rules_text(forecaster))
    if by := forecaster.recipe.by:
        studies = {name: _with_shared_column(study) for name, study in studies.items()}
    for file, table_of in _TABLES.items():
        tables = {name: table_of(study) for name, study in studies.items()}
        write_text(folder / file, to_csv(_stacked(tables) if by else tables[""]))
    write_plots(folder, studies, by)
    write_forecast_page(stored := StoredForecast.read(folder))
    return stored


def _with_shared_column(study: Study) -> Study:
    """Each of several series may choose another model, so its column is just called "chosen"."""
    return replace(study, paths=study.paths.rename(columns={study.paths.columns[1]: "chosen"}))


def _stacked(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=["series"]).reset_index("series", allow_duplicates=True)
