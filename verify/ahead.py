"""What a second thread works out while the first checks run. It changes no result."""

from collections.abc import Callable, Collection
from importlib import import_module
from pathlib import Path

from enderproof.analysis.files import sha256
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run
from enderproof.verify.journal.holdings import holdings
from enderproof.verify.journal.observed import tick


def work_ahead(run: Run, groups: Collection[str], hashes: bool) -> None:
    wanted: list[tuple[bool, str | Callable[[Run], object]]] = [
        ("fair-play" in groups, lambda _: import_module("numpy").ma),
        (True, "marks"),
        ("kill" in groups or "fair-play" in groups, "samples"),
        ("continuity" in groups, tick),
        ("fair-play" in groups, holdings),
        ("fair-play" in groups, _tracks),
        ("claims" in groups, "model_calls"),
        ("camera" in groups, _steerings),
        ("video" in groups and any(run.folder.glob("*.mp4")), lambda _: import_module("av")),
        (hashes, journal_hashes),
    ]
    run.meanwhile(*(need for is_wanted, need in wanted if is_wanted))


@cached
def journal_hashes(run: Run) -> dict[Path, str]:
    return {path: sha256(path) for path in run.journals if path.is_file()}


def _tracks(run: Run) -> None:
    from enderproof.verify.journal.track import tracks

    tracks(run)


def _steerings(run: Run) -> None:
    from enderproof.verify.journal.steering import steerings

    steerings(run)
