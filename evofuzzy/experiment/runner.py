"""Running the cells that a store lacks: here, in local processes, or on a Dask cluster."""

import platform
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait

from evofuzzy import __version__
from evofuzzy.errors import InputError
from evofuzzy.experiment.plan import Task, library_versions, our_code, spelled_out
from evofuzzy.experiment.store import Result, Store, pack
from evofuzzy.experiment.trials import try_method, warm_up
from evofuzzy.experiment.workers import process_pools

Finished = Iterator[tuple[Task, bytes]]


def run_tasks(
    tasks: Sequence[Task],
    store: Store,
    jobs: int = 1,
    scheduler: str | None = None,
    report: Callable[[float], None] = lambda done: None,
    first_worker: Executor | None = None,
) -> None:
    """Store each cell as soon as it ends. A failure is stored too, and the others go on.

    `first_worker` is a pool of one process, which was started ahead of the others.
    """
    if scheduler is not None:
        finished = _on_cluster(tasks, scheduler)
    elif jobs > 1 and len(tasks) > 1:
        finished = _in_processes(tasks, min(jobs, len(tasks)), first_worker)
    else:
        finished = ((task, run_task(task)) for task in tasks)
    for done, (task, packed) in enumerate(finished, 1):
        store.write(task.cell, packed)
        report(done / len(tasks))


def run_task(task: Task) -> bytes:
    try:
        if our_code(task.method) != task.our_code:
            raise InputError(
                "this worker's evofuzzy differs from the one that planned the cell: install the "
                "same everywhere, and start the workers again"
            )
        trial, front = try_method(task.method, task.cell.random_state, task.train, task.test)
        settings = {key: spelled_out(value) for key, value in task.method.parameters.items()}
        result = Result(
            task.cell, trial, None, task.method.estimator, settings, task.data_hash, _versions()
        )
        return pack(result, front)
    except Exception as error:
        return _failed(task, error)


def _in_processes(tasks: Sequence[Task], jobs: int, first: Executor | None) -> Finished:
    """A pool for each worker, so that one that dies takes only its own cell with it."""
    waiting = deque(tasks)
    running: dict[Future[bytes], tuple[Task, int]] = {}

    def feed(worker: int) -> None:
        if waiting:
            task = waiting.popleft()
            try:
                future = pools[worker].submit(run_task, task)
            except BrokenExecutor:
                pools[worker] = new_pool(1, __name__)
                future = pools[worker].submit(run_task, task)
            running[future] = task, worker

    with process_pools() as new_pool:
        pools = [first or new_pool(1, __name__), *(new_pool(1, __name__) for _ in range(jobs - 1))]
        for method in {task.cell.method: task.method for task in tasks}.values():
            if not method.code.files:  # a user's may crash, and must not take the whole run with it
                warm_up(method)  # compile once, and not in every worker
        for worker in range(jobs):
            feed(worker)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task, worker = running.pop(future)
                feed(worker)
                error = future.exception()
                yield task, future.result() if error is None else _failed(task, error)


def _on_cluster(tasks: Sequence[Task], address: str) -> Finished:
    """The scheduler gives a lost worker's cells to another."""
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install distributed") from None
    try:
        client = Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        waiting = deque(tasks)
        running: dict[object, Task] = {}
        ended = as_completed(loop=client.loop)
        while waiting or running:
            # Only a few cells wait at the scheduler, since each carries its rows.
            room = 2 * max(sum(client.nthreads().values()), 1)
            while waiting and len(running) < room:
                task = waiting.popleft()
                future = client.submit(run_task, task, pure=False)
                running[future] = task
                ended.add(future)
            future = next(ended)
            if future.cancelled():
                raise InputError(f"lost the scheduler at {address}: run the command again to go on")
            task = running.pop(future)
            try:
                packed = future.result()
            except Exception as error:
                packed = _failed(task, error)
            yield task, packed


def _failed(task: Task, error: BaseException) -> bytes:
    cause = " ".join(str(error).split())[:300]
    return pack(Result(task.cell, None, f"{type(error).__name__}: {cause}"))


def _versions() -> dict[str, str]:
    return {"evofuzzy": __version__, "python": platform.python_version(), **library_versions()}
