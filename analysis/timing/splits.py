"""Splits under the names that speedrunners use (SpeedRunIGT's)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.serverlog.advancements import SPLIT_BY_ID, SPLIT_BY_TITLE
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.stages import changes

NAMES = (
    "obtain_iron_ingot", "obtain_iron_pickaxe", "obtain_lava_bucket", "obtain_obsidian", "enter_nether",
    "enter_bastion", "enter_fortress", "obtain_blaze_rod", "first_portal", "second_portal",
    "enter_stronghold", "enter_end", "kill_dragon", "credits",
)  # fmt: skip
ITEMS = [name.removeprefix("obtain_") for name in NAMES if name.startswith("obtain_")]
ADVANCEMENTS = SPLIT_BY_ID | SPLIT_BY_TITLE
PORTALS = {1: "first_portal", 2: "second_portal"}
CROSSINGS = {"the_nether": "enter_nether", "the_end": "enter_end", "overworld": "leave_nether"}


@dataclass(frozen=True)
class Split:
    """`source` is `logged`, or what it was inferred from: `inventory`, `dimension` or `dragon`."""

    name: str
    t: float | None
    actor: str
    evidence: Evidence
    source: str = "logged"


@cached
def splits(run: Run) -> list[Split]:
    """The first time that any actor reached each split, in order. An actor's own log outranks inference."""
    found = [
        Split(
            ADVANCEMENTS.get(row.name, row.name),
            row.t,
            row.actor,
            Evidence(row.file, row.line, row.t),
            row.source,
        )
        for row in run.rows(query(__file__, "splits"), items=ITEMS)
    ]
    found += _crossings(run)
    logged = {_claim(split) for split in found if split.source == "logged"}
    kept = (split for split in found if split.source == "logged" or _claim(split) not in logged)
    firsts: dict[str, Split] = {}
    for split in _number_portals(sorted(kept, key=lambda split: split.t or 0)):
        if split.name in NAMES:
            firsts.setdefault(split.name, split)
    return list(firsts.values())


def _claim(split: Split) -> tuple[str, str | None]:
    name = "leave_nether" if split.name in PORTALS.values() else split.name
    return name, None if name == "kill_dragon" else split.actor


def _crossings(run: Run) -> Iterator[Split]:
    deaths = run.rows(
        "SELECT actor, t FROM deaths WHERE t IS NOT NULL AND dimension IS DISTINCT FROM 'overworld'"
    )
    since: dict[str, float] = {}
    for row in changes(run):
        if row.what != "dimension":
            continue
        entered, since[row.actor] = since.get(row.actor), row.t
        if entered is None or row.name not in CROSSINGS:
            continue
        # Dying in the Nether also leads to the Overworld, but through no portal.
        if row.name == "overworld" and (
            row.previous != "the_nether"
            or any(d.actor == row.actor and entered <= d.t <= row.t for d in deaths)
        ):
            continue
        yield Split(CROSSINGS[row.name], row.t, row.actor, Evidence(row.file, row.line, row.t), "dimension")


def _number_portals(found: Iterable[Split]) -> Iterator[Split]:
    exits: Counter[str] = Counter()
    for split in found:
        name = split.name
        if name == "leave_nether":
            exits[split.actor] += 1
            name = PORTALS.get(exits[split.actor], name)
        yield Split(name, split.t, split.actor, split.evidence, split.source)
