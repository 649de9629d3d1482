"""The `casualties` and `losses` sections."""

from collections import Counter
from statistics import median

from enderproof.analysis.forensics.citing import Row, cited, share
from enderproof.analysis.forensics.deaths.circumstances import Death, circumstances
from enderproof.analysis.forensics.deaths.recovery import delay, recoveries
from enderproof.analysis.forensics.state.valuables import VALUABLE
from enderproof.analysis.store.run import Run


def casualties(run: Run) -> Row:
    deaths = circumstances(run)
    placed = [death.idle for death in deaths if death.idle is not None]
    returns = [death.back_s for death in deaths if death.back_s is not None]
    return {
        "deaths": len(deaths),
        "by_dragon": sum(one.by_dragon for one in deaths) if any(one.cause for one in deaths) else None,
        "during_programs": placed.count(False) if placed else None,
        "between_programs": placed.count(True) if placed else None,
        "deliberate": sum(bool(death.deliberate) for death in deaths),
        "median_back_s": round(median(returns), 3) if returns else None,
        "by_cause": _by(deaths, "cause"),
        "by_agent": _by(deaths, "actor"),
        "by_dimension": _by(deaths, "dimension"),
        "each": [
            {key: getattr(death, key) for key in ("actor", "cause", "dimension", "x", "y", "z", "idle")}
            | {
                "program": death.program and death.program.id,
                "deliberate": death.deliberate,
                "back_s": death.back_s,
            }
            | cited(death, death.program)
            for death in deaths
        ],
    }


def _by(deaths: list[Death], key: str) -> list[Row]:
    counts = Counter(getattr(death, key) for death in deaths)
    return [
        {key: name, "deaths": count, "share": share(count, len(deaths))}
        for name, count in counts.most_common()
    ]


def losses(run: Run) -> Row | None:
    found = recoveries(run)
    if not found:
        return None
    outcomes = Counter(drop.outcome for drop in found)
    dropped, recovered, lost = Counter[str](), Counter[str](), Counter[str]()
    for drop in (drop for drop in found if drop.outcome != "kept"):
        dropped.update(drop.items)
        recovered.update(drop.recovered)
        lost.update(drop.items - drop.recovered if drop.outcome != "unknown" else {})
    return {
        outcome: outcomes[outcome] for outcome in ("recovered", "partly_recovered", "lost", "kept", "unknown")
    } | {
        "by_item": [
            {"item": item, "dropped": count, "recovered": recovered[item], "lost": lost[item]}
            for item, count in sorted(
                dropped.items(), key=lambda pair: (pair[0] not in VALUABLE, -pair[1], pair[0])
            )
        ],
        "drops": [
            {
                "actor": drop.at.actor,
                "how": drop.how,
                "items": dict(drop.items),
                "inferred": drop.seen is not None,
                "outcome": drop.outcome,
                "recovered": dict(drop.recovered),
                "recovered_by": drop.pickup and drop.pickup.actor,
            }
            | dict(zip(("after_s", "spare_s"), delay(drop), strict=True))
            | cited(drop.at, drop.seen, drop.pickup)
            for drop in found
        ],
    }
