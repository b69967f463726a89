"""What the benchmarks share. Import it first: it holds every library to one thread."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

for name in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS":
    os.environ[name] = "1"

SIX = ("ele-2", "wankara", "wizmir", "autoMPG6", "stock", "treasury")

# A child inherits its parent's peak memory, so a small process goes in between.
_LAUNCHER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - began, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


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


class Process(NamedTuple):
    seconds: float
    megabytes: float
    printed: str

    def __str__(self):
        return f"{self.seconds:.1f} ({self.megabytes:.0f})"


def python(*arguments, **variables):
    """Run a fresh interpreter, and measure its time and its peak memory."""
    command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{arguments} failed: {done.stderr}")
    seconds, kilobytes = done.stderr.split()[-2:]
    return Process(float(seconds), int(kilobytes) / 1024, done.stdout)


def cli(*arguments, **variables):
    return python("-m", "evofuzzy", *arguments, **variables)


def first_fold(name):
    import evofuzzy as ef

    return next(ef.load_dataset(f"keel:{name}").folds())


def made_up(n_rows, n_inputs=20):
    """Friedman's first function, with idle inputs."""
    from sklearn.datasets import make_friedman1

    return make_friedman1(n_rows, n_inputs, noise=1.0, random_state=1)
