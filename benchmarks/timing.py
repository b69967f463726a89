"""What the benchmarks share. Import it first: it holds every library to one thread."""

import os
import subprocess
import sys
import time

for name in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS":
    os.environ[name] = "1"

SIX = ("ele-2", "wankara", "wizmir", "autoMPG6", "stock", "treasury")


def timed(work, clock=time.perf_counter):
    began = clock()
    result = work()
    return clock() - began, result


def best_time(work, seconds=0.3):
    """The quickest of several runs, after one to warm up."""
    repeats = max(1, int(0.02 / timed(lambda: (work(), work()))[0]))
    times, deadline = [], time.perf_counter() + seconds
    while len(times) < 2 or time.perf_counter() < deadline:
        times.append(timed(lambda: [work() for _ in range(repeats)])[0] / repeats)
    return min(times)


def python(*arguments, **variables):
    """The seconds and the peak megabytes of a fresh interpreter."""
    began = time.perf_counter()
    command, quiet = [sys.executable, *map(str, arguments)], subprocess.DEVNULL
    process = subprocess.Popen(command, env=os.environ | variables, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def first_fold(name):
    import evofuzzy as ef

    return next(ef.load_dataset(f"keel:{name}").folds())


def made_up(n_rows, n_inputs=20):
    """Friedman's first function, with idle inputs."""
    from sklearn.datasets import make_friedman1

    return make_friedman1(n_rows, n_inputs, noise=1.0, random_state=1)
