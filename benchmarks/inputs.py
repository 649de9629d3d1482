"""The synthetic runs that the benchmarks read. Each is made on first use."""

import shutil
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from fixtures.astra.generate import generate as astra
from fixtures.longwalk import generate as long_walk
from fixtures.team.generate import generate as team

CAMPAIGN_RUNS = 500
_DISTINCT_RUNS = 20


def _campaign(root: Path, seed: int) -> Path:
    """Twenty different runs, each in 25 places, to spare the disk and the generator."""
    for number in range(CAMPAIGN_RUNS):
        place = root / f"{number:03}"
        if number < _DISTINCT_RUNS:
            astra(place, name="run", seed=seed + number, video="blank")
        else:
            shutil.copytree(root / f"{number % _DISTINCT_RUNS:03}", place, copy_function=_link)
    return root


def _link(source: str, target: str) -> None:
    Path(target).hardlink_to(source)


def _steps(count: int) -> Callable[[Path, int], Path]:
    return lambda root, seed: long_walk(root, steps=count, seed=seed)


MAKERS: dict[str, Callable[[Path, int], Path]] = {
    "nine minutes": lambda root, seed: astra(
        root, name="run", seed=seed, preset="nether-final-08", video="full"
    ),
    "ten hours": lambda root, seed: astra(root, name="run", seed=seed, minutes=655, video="blank"),
    "team, 27 hours": lambda root, seed: team(root, seed=seed),
    "4 GB": lambda root, seed: astra(root, name="run", seed=seed, minutes=7500, video="blank"),
    "100,000 steps": _steps(100_000),
    "a million steps": _steps(1_000_000),
    "500 runs": _campaign,
}


def made(name: str, work: Path, seed: int) -> Path:
    root = work / f"{''.join(filter(str.isalnum, name))}-{seed}"
    note = root / "made.txt"
    if not note.exists():
        shutil.rmtree(root, ignore_errors=True)
        root.mkdir(parents=True)
        # A child's peak memory reads no lower than its parent's, so this process stays small.
        with ProcessPoolExecutor(1) as pool:
            note.write_text(str(pool.submit(_make, name, root, seed).result().relative_to(root)))
    return root / note.read_text()


def _make(name: str, root: Path, seed: int) -> Path:
    return MAKERS[name](root, seed)


def journal_bytes(run: Path) -> int:
    return sum(file.stat().st_size for file in run.rglob("*.jsonl"))
