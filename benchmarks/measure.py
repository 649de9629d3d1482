"""Whole-process wall time and peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

BIN = Path(sys.executable).parent


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    cores: float
    """Processor time over wall time."""
    output: str


def measure(command: list[object], repeats: int, codes: tuple[int, ...] = (0,)) -> Cost:
    """The median of `repeats` runs. An exit code outside `codes` is an error, so a crash sets no record."""
    costs = [_once(list(map(str, command)), codes) for _ in range(repeats)]
    return Cost(*(median(cost[field] for cost in costs) for field in range(3)), costs[-1].output)


def cli(*args: object) -> list[object]:
    return [BIN / "enderproof", *args]


def python(code: str, *args: object) -> list[object]:
    return [sys.executable, "-c", f"import sys; {code}", *args]


def _once(command: list[str], codes: tuple[int, ...]) -> Cost:
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=output, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(max(output.tell() - 2000, 0))
        text = output.read().decode(errors="replace")
    if process.returncode not in codes:
        raise RuntimeError(f"{' '.join(command)} exited {process.returncode}:\n{text}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(seconds, megabytes, (usage.ru_utime + usage.ru_stime) / seconds, text)
