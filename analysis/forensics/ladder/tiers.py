"""The climb: when each tier was worked on, and whether one was skipped."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from enderproof.analysis.forensics.citing import between
from enderproof.analysis.forensics.ladder.happenings import happenings
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run


@dataclass
class Tier:
    actor: str
    number: int
    first: Any
    skipped: int | None
    """The tier below, if that was not done when this one was reached."""
    name: str | None = None
    completed: Any = None
    seconds: float | None = None


@cached
def tiers(run: Run) -> list[Tier]:
    """In the order reached. A tier that is taken up again adds to its time."""
    ends = dict(run.rows("SELECT actor, max(end_t) AS end_t FROM sessions GROUP BY actor"))
    found = [tier for actor, events in happenings(run).items() for tier in _climb(events, ends.get(actor))]
    names = dict(enumerate(run.claims.tiers or (), 1))
    staged = run.rows(
        "SELECT tier, min(stage) AS stage FROM steps WHERE tier IS NOT NULL "
        "GROUP BY tier HAVING min(stage) = max(stage)"
    )
    stages = dict(staged) if len({row.stage for row in staged}) == len(staged) else {}
    for tier in found:
        tier.name = tier.name or names.get(tier.number) or stages.get(tier.number)
    return found


def _climb(events: list[Any], end: float | None) -> list[Tier]:
    changes = [event for event in events if event.kind in ("tier", "step") and event.tier is not None]
    logs_completion = any(change.text == "completed" for change in changes)
    # A journal that opens on a resumed run cannot show the tiers below its first.
    resumed = next((bool(event.value) for event in events if event.kind == "start"), False)
    floor = changes[0].tier if resumed and changes else 1
    reached: dict[int, Tier] = {}
    for change, following in zip_longest(changes, changes[1:]):
        if change.tier not in reached:
            below = reached.get(change.tier - 1)
            earned = change.tier <= floor or (below and (below.completed or not logs_completion))
            reached[change.tier] = Tier(
                change.actor, change.tier, change, None if earned else change.tier - 1
            )
        tier = reached[change.tier]
        tier.name = tier.name or change.name
        done = change.text == "completed"
        if done and not tier.completed:
            tier.completed = change
        seconds = between(change.t, following.t if following else change.t if done else end)
        if seconds is not None:
            tier.seconds = round((tier.seconds or 0) + seconds, 3)
    return list(reached.values())
