"""Death chains: one death leading to the next, as on the way back to dropped items."""

from collections import Counter
from math import dist
from typing import Any

from enderproof.analysis.evidence import Evidence, Finding
from enderproof.analysis.loops.citing import coordinates
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import clock, plain
from enderproof.analysis.timing.partition import timelines

FEWEST_DEATHS = 3
DESPAWN_S = 300
"""Dropped items last five minutes in a loaded chunk."""
RETURN_S = 900
"""Chunks unload when the player respawns far off, so a long way back can still be worth it."""
SAME_AREA = 128
"""Blocks: the range within which mobs stay around a player."""
REMEMBERED = 5


@cached
def death_chains(run: Run) -> list[Finding]:
    """By actor, in order of time."""
    chains: list[list[Any]] = []
    for death in run.rows(
        "SELECT actor, t, file, line, cause, x, y, z, dimension FROM deaths ORDER BY actor, t, file, line"
    ):
        if chains and _follows(chains[-1], death):
            chains[-1].append(death)
        else:
            chains.append([death])
    return [_finding(run, chain) for chain in chains if len(chain) >= FEWEST_DEATHS]


def _place(death: Any) -> tuple[float, float, float] | None:
    return None if None in (death.x, death.y, death.z) else (death.x, death.y, death.z)


def _follows(chain: list[Any], death: Any) -> bool:
    last, here = chain[-1], _place(death)
    if last.actor != death.actor:
        return False
    near = here is not None and any(
        (there := _place(other)) and other.dimension == death.dimension and dist(here, there) <= SAME_AREA
        for other in chain[-REMEMBERED:]
    )
    if death.t is None or last.t is None:
        return near
    return bool(death.t - last.t <= (RETURN_S if near else DESPAWN_S))


def _finding(run: Run, chain: list[Any]) -> Finding:
    first, last = chain[0], chain[-1]
    line = timelines(run).get(first.actor)
    seconds = line.active_s(first.t, last.t) if line and None not in (first.t, last.t) else None
    places = [place for death in chain if (place := _place(death))]
    # The death that is nearest to the others.
    centre = min(places[:50], key=lambda here: sum(dist(here, there) for there in places[:50]), default=None)
    causes = Counter(death.cause for death in chain if death.cause)
    message = f"Died {len(chain)} times"
    message += f" in {clock(seconds, 0)}" if seconds is not None else ""
    if centre:
        close = sum(dist(centre, place) <= SAME_AREA for place in places)
        message += (
            f", {'all' if close == len(chain) else close} within {SAME_AREA} blocks of {coordinates(centre)}"
        )
    if causes:
        message += f" ({', '.join(f'{plain(cause, 40)} ×{count}' for cause, count in causes.most_common(3))})"
    lines = [death.line for death in chain if death.file == first.file]
    return Finding(
        "death_chain", first.actor, first.file, min(lines), max(lines), first.t, seconds,
        f"{message}. Re-equip or make the place safe before going back, or give the items up.",
        {
            "deaths": len(chain), "causes": dict(causes.most_common()), "dimension": first.dimension,
            "position": centre and dict(zip("xyz", centre, strict=True)), "end_s": last.t,
        },
        tuple(Evidence(death.file, death.line, death.t) for death in chain),
    )  # fmt: skip
