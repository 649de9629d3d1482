"""Each death with what the journal shows around it."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

from enderproof.analysis.forensics.programs.runs import programs, running, words
from enderproof.analysis.forensics.state.history import (
    counted,
    deaths,
    distance,
    inventories,
    marks,
    over_readings,
    whereabouts,
)
from enderproof.analysis.forensics.team.milestones import milestones
from enderproof.analysis.forensics.team.roster import sayings
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run

RESPAWN_S = 30
BACK_WITHIN, BACK_BY_S = 12.0, 1800
FAR_FROM_HOME = 200
DRAGON = re.compile(r"ender.?dragon|dragon.?breath", re.IGNORECASE)
NETHER_ONLY = re.compile(r"ghast|blaze|wither.skeleton|piglin.brute|magma.cube", re.IGNORECASE)
AVOIDABLE = ("fall", "lava", "fire", "drowning", "void", "cactus", "suffocation", "kill command")
INTENT = re.compile(
    r"suicid|kill(?:ing)? ?(?:my|it)?self|/kill\b|death.?(?:warp|teleport|tp)\b"
    r"|\b(?:die|dying|died|death|jump\w*|drown\w*)\b.{0,40}\b(?:on purpose|deliberate|intentional)"
    r"|\b(?:deliberate|intentional)\w*.{0,30}\b(?:die|dying|died|death|jump|drown|fall|respawn)"
    r"|\b(?:die|dying|jump\w*|drown\w*)\b.{0,30}\bto (?:respawn|(?:get|go|return|travel) (?:back|home))"
    r"|\b(?:die|dying|death|respawn\w*)\b.{0,40}\b(?:way|ride|trip|shortcut) (?:home|back)",
    re.IGNORECASE,
)
DOUBT = re.compile(
    r"\b(?:not|never|no|avoid\w*|without|if|accident\w*|on (?:the|my) way)\b|n't\b|\?", re.IGNORECASE
)


@dataclass
class Death:
    actor: str
    t: float
    file: str
    line: int
    cause: str | None
    x: float | None
    y: float | None
    z: float | None
    dimension: str | None
    inventory: dict[str, int | None] | None
    program: Any = None
    idle: bool | None = None
    """None for an actor whose programs are not logged around this time."""
    deliberate: str | None = None
    """Why it looks so: `said`, `program` or `behaviour`."""
    back_s: float | None = None

    @property
    def by_dragon(self) -> bool:
        return bool(DRAGON.search(self.cause or ""))


@cached
def circumstances(run: Run) -> list[Death]:
    found = [Death(*row) for row in deaths(run).of_all()]
    for death in found:
        death.dimension = death.dimension or _dimension(run, death)
        death.program = running(run, death.actor, death.t)
        own = programs(run).get(death.actor)
        # A program is logged at its end, so one that was cut short leaves no record.
        if death.program or (own and own[0].t <= death.t <= own[-1].t):
            death.idle = death.program is None
    spots = [
        {"id": index} | {key: getattr(death, key) for key in ("actor", "t", "x", "y", "z", "dimension")}
        for index, death in enumerate(found)
        if None not in (death.x, death.y, death.z)
    ]
    if spots:
        limits = {"near": BACK_WITHIN, "longest": BACK_BY_S}
        for index, t in run.rows(over_readings(__file__, "returns"), spots=json.dumps(spots), **limits):
            found[index].back_s = round(t - found[index].t, 3)
    for death in found:
        death.deliberate = _deliberate(run, death)
    return found


def _dimension(run: Run, death: Death) -> str | None:
    if death.by_dragon or NETHER_ONLY.search(death.cause or ""):
        return "the_end" if death.by_dragon else "the_nether"
    seen = whereabouts(run).before(death.actor, death.t)
    if seen is None:
        return None
    dimension, since = seen.dimension, seen.t
    previous = deaths(run).before(death.actor, death.t - 0.001)
    if previous and previous.t > since:
        respawn = marks(run, "respawn").after(death.actor, previous.t - 0.5)
        dimension = "overworld"
        since = respawn.t if respawn and respawn.t - previous.t < RESPAWN_S else previous.t
    # Mineflayer also says "respawn" on passing a portal, without saying to where.
    for _ in marks(run, "respawn").between(death.actor, since + 0.001, death.t - 0.5):
        dimension = _beyond_portal(run, death) if dimension == "overworld" else dimension and "overworld"
    return str(dimension) if dimension else None


def _beyond_portal(run: Run, death: Death) -> str | None:
    if death.t < _end_opened(run):
        return "the_nether"
    return "the_end" if death.cause == "void" else None


@cached
def _end_opened(run: Run) -> float:
    return next((one.t for one in milestones(run) if one.name in ("enter_stronghold", "enter_end")), math.inf)


def _means_to(text: str) -> bool:
    return any(INTENT.search(line[:400]) and not DOUBT.search(line[:400]) for line in text.split("\n"))


def _deliberate(run: Run, death: Death) -> str | None:
    previous, following = (
        deaths(run).before(death.actor, death.t - 0.001),
        deaths(run).after(death.actor, death.t),
    )
    since = max(death.t - 180, (previous.t + min(previous.t + 120, death.t)) / 2 if previous else -math.inf)
    until = min(death.t + 60, (death.t + following.t) / 2 if following else math.inf)
    if any(_means_to(said.text) for said in sayings(run).between(death.actor, since, until)):
        return "said"
    if death.program and _means_to(words(run, death.actor, death.program.t, death.t)):
        return "program"
    if death.cause not in AVOIDABLE or death.idle or death.back_s is not None:
        return None
    # It put everything away, then died of something avoidable far from its bed, and never went back.
    held = inventories(run).between(
        death.actor, max(death.t - 600, previous.t if previous else -math.inf), death.t
    )
    home = whereabouts(run).after(death.actor, death.t)
    emptied = (
        len(held) > 1 and not counted(held[-1].inventory) and any(counted(row.inventory) for row in held)
    )
    return "behaviour" if emptied and home and (distance(death, home) or 0) > FAR_FROM_HOME else None
