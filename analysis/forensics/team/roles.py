"""What each agent mostly did, hour by hour, and where."""

from collections import Counter
from itertools import groupby

from enderproof.analysis.forensics.citing import Row, between, cited, share
from enderproof.analysis.forensics.state.history import over_readings
from enderproof.analysis.forensics.team.roster import agents
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.partition import timelines
from enderproof.analysis.timing.stages import visits

ROLES = {
    "fighting": (1.0, r"attack\w*|fight\w*|kill\w*|shoot\w*|pvp|hunt\w*"),
    "building": (1.0, r"place|placing|build\w*|bridge|pillar"),
    "crafting": (1.0, r"craft\w*|smelt\w*|furnace|brew\w*|cook\w*"),
    "mining": (1.0, r"dig|digging|mine|mining|chop\w*|collect|gather\w*|tunnel"),
    "farming": (1.0, r"fish\w*|farm\w*|harvest\w*|plant|breed|sow"),
    "hauling": (0.7, r"deposit\w*|withdraw\w*|container|chest|toss|deliver\w*"),
    # Nearly every job begins with a walk.
    "exploring": (0.3, r"goto|go to|walk\w*|travel\w*|explor\w*|scout\w*|set goal"),
}
WINDOW_S = (60, 3600)


def roles(run: Run) -> list[Row]:
    """A run of under twelve hours is cut into twelve windows."""
    windows = run.rows(
        query(__file__, "roles"),
        window=min(max((run.end_s or 0) / 12, WINDOW_S[0]), WINDOW_S[1]),
        roles=list(ROLES),
        weights=[weight for weight, _ in ROLES.values()],
        patterns=[rf"\b(?:{words})\b" for _, words in ROLES.values()],
    )
    found = []
    for (actor, role), group in groupby(windows, lambda row: (row.actor, row.role)):
        stretch = list(group)
        held = share(sum(row.role_s for row in stretch), sum(row.busy_s for row in stretch))
        seconds = between(stretch[0].t, stretch[-1].end_t)
        found.append({"actor": actor, "role": role, "seconds": seconds, "share": held} | cited(stretch[0]))
    return found


def dimensions(run: Run) -> list[Row]:
    """Distances join the known places with straight lines, so they are lower bounds."""
    blocks = {(row.actor, row.dimension): row.blocks for row in run.rows(over_readings(__file__, "travel"))}
    seconds: Counter[tuple[str, str]] = Counter()
    for stay in visits(run, "dimension"):
        if stay.actor in agents(run):
            active = timelines(run)[stay.actor].active_s(stay.start_s, stay.start_s + stay.seconds)
            seconds[stay.actor, stay.name] += active  # type: ignore[assignment]
    return [
        {"actor": actor, "dimension": name, "seconds": round(total, 3), "blocks": blocks.get((actor, name))}
        for (actor, name), total in sorted(seconds.items())
    ]
