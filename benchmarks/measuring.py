"""Timing whole commands, with the memory of all their processes together."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

BIN = Path(sys.executable).parent
_SECONDS_BETWEEN_LOOKS = 0.1


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(
    *command: object,
    env: dict[str, str] | None = None,
    stop: Callable[[psutil.Popen], bool] = lambda process: False,
) -> Cost:
    """Wall time, and the peak sum of resident memory, sampled ten times a second.

    `stop` is called as often, until it says that it has stopped the process.
    """
    started, is_stopped = time.perf_counter(), False
    with psutil.Popen(
        list(map(str, command)),
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            is_stopped = is_stopped or stop(process)
            deadline = time.perf_counter() + _SECONDS_BETWEEN_LOOKS
            while process.poll() is None and time.perf_counter() < deadline:
                time.sleep(0.005)
        if process.returncode and not is_stopped:
            raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - started, peak / 1e6)


def catalog(path: Path, *args: object) -> Cost:
    return measure(BIN / "catalog", "--db", path, *args)


def megabytes(path: Path) -> float:
    return path.stat().st_size / 1e6
