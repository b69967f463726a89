"""Bringing a folder up to date with a config."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path

from evofuzzy.estimator.progress import progress_bar
from evofuzzy.estimator.settings import threads
from evofuzzy.experiment.config import Config
from evofuzzy.experiment.plan import load_sets, plan_tasks
from evofuzzy.experiment.results import Results
from evofuzzy.experiment.runner import run_tasks
from evofuzzy.experiment.store import Store


@contextmanager
def completed(
    config: Config,
    out: Path,
    jobs: int,
    scheduler: str | None,
    say: Callable[[str], None] | None,
    first_worker: Executor | None = None,
) -> Iterator[Results]:
    """Run the cells that are missing. The folder stays locked until the block ends."""
    tell = say or (lambda _: None)
    sets, store, workers = load_sets(config), Store(out), threads(jobs)
    tasks = list(plan_tasks(config, sets))
    for dataset, _ in sets:
        for note in dataset.notes:
            tell(f"{dataset.name}: {note}")
    with store.locked():
        if aside := store.begin([task.cell for task in tasks]):
            tell(f"{out} held results of other data, settings or code. They are now in {aside}.")
        missing = [task for task in tasks if store.result(task.cell).trial is None]
        tell(f"{len(tasks):,} cells, of which {len(missing):,} to run.")
        if missing:
            with progress_bar("Running", visible=say is not None) as progress:
                run_tasks(missing, store, workers, scheduler, progress, first_worker)
        yield Results(out)
