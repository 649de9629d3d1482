"""The crystals, the dragon's health and the last hit."""

from collections import Counter
from typing import Any

from enderproof.analysis.forensics.citing import Row, between, cited
from enderproof.analysis.forensics.team.roster import agent_named
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run

PRINTED_HEALTH = r"(?i)dragon\W{0,3}(?:'s )?(?:health|hp)(?: is)?\W{0,4}(\d+(?:\.\d+)?)"
SAME_BLAST_S = 2


def fight(run: Run) -> Row | None:
    readings = run.rows(query(__file__, "health"), printed=PRINTED_HEALTH)
    marks = run.rows(
        "SELECT kind, actor, t, file, line, x, y, z FROM marks "
        "WHERE kind IN ('crystal', 'blast') AND t IS NOT NULL ORDER BY t, file, line"
    )
    crystals = [mark for mark in marks if mark.kind == "crystal"]
    if not readings and not crystals:
        return None
    blasts = [mark for mark in marks if mark.kind == "blast"]
    hits = [(one, _hitter(run, one, blasts)) for one in readings if (one.change or 0) < 0]
    damage: dict[str | None, float] = {}
    for reading, actor in hits:
        damage[actor] = damage.get(actor, 0) - reading.change
    destroyed = Counter(crystal.actor for crystal in crystals)
    guarded = [one.health for one in readings if crystals and one.t < crystals[-1].t]
    heals = [one.change for one in readings if (one.change or 0) > 0]
    killed = bool(readings) and readings[-1].health == 0
    return {
        "crystals_destroyed": len(crystals) or None,
        "crystals_s": between(crystals[0].t, crystals[-1].t) if crystals else None,
        "last_crystal_s": crystals[-1].t if crystals else None,
        "lowest_health_before_last_crystal": min(guarded, default=None),
        "lowest_health": min((one.health for one in readings), default=None),
        "damage": round(sum(damage.values()), 2) if readings else None,
        "healed": round(sum(heals), 2) if readings else None,
        "killed_s": readings[-1].t if killed else None,
        "last_hit_by": _hitter(run, readings[-1], blasts) if killed else None,
        "by_agent": [
            {
                "actor": actor,
                "crystals": destroyed[actor] if crystals else None,
                "damage": round(damage[actor], 2) if actor in damage else None,
            }
            for actor in sorted({*destroyed, *damage}, key=lambda one: (-destroyed[one], one is None, one))
        ],
        "crystals": [
            {"actor": one.actor, "x": one.x, "y": one.y, "z": one.z} | cited(one) for one in crystals
        ],
        "health": [
            {"health": one.health, "change": one.change and round(one.change, 3)} | cited(one)
            for one in readings
        ],
    }


def _hitter(run: Run, reading: Any, blasts: list[Any]) -> str | None:
    """Whoever merely read the health is not taken for the one who hit."""
    if reading.hit_by:
        return agent_named(run, reading.hit_by) or str(reading.hit_by)
    near = {blast.actor for blast in blasts if abs(blast.t - reading.t) <= SAME_BLAST_S}
    return near.pop() if len(near) == 1 else None
