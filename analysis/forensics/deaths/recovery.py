"""Whether dropped items were picked up again, by whom, and how long before they would have despawned."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from enderproof.analysis.forensics.deaths.drops import Drop, drops
from enderproof.analysis.forensics.state.history import Series, counted, deaths, distance, inventories, marks
from enderproof.analysis.forensics.state.valuables import valuables
from enderproof.analysis.loops.deaths import DESPAWN_S, RETURN_S
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run

NEAR = 32
INSTANT_S = 2


class Gain(NamedTuple):
    """Items that came to an actor after `since` and by `t`. `items` shrinks as drops claim them."""

    actor: str
    t: float
    since: float
    items: Counter[str]
    places: tuple[Any, ...]


@cached
def recoveries(run: Run) -> list[Drop]:
    """Every drop with its outcome: `recovered`, `partly_recovered`, `lost`, `kept` or `unknown`."""
    found = drops(run)
    if not found:
        return []
    logged = Series(
        Gain(mark.actor, mark.t, mark.t, counted(mark.items), (mark,))
        for mark in marks(run, "items_picked_up").of_all()
    )
    inferred = Series(_gains(run))
    # What is picked up belongs to the latest drop that fits.
    for drop in reversed(found):
        if _kept(run, drop):
            drop.outcome = "kept"
            continue
        _claim(drop, logged)
        _claim(drop, inferred)
        drop.outcome = _outcome(run, drop, bool(logged.by_actor))
    return [drop for drop in found if drop.sure or (drop.pickup and drop.pickup.actor != drop.at.actor)]


def _gains(run: Run) -> Iterator[Gain]:
    for actor, readings in inventories(run).by_actor.items():
        for before, after in pairwise(readings):
            died = deaths(run).between(actor, before.t, after.t)
            items = counted(after.inventory) - counted(None if died else before.inventory)
            for mark in marks(run, "items_picked_up").between(actor, before.t + 0.001, after.t + 0.001):
                items -= counted(mark.items)
            if items:
                yield Gain(
                    actor,
                    after.t,
                    died[-1].t if died else before.t,
                    items,
                    (after,) if died else (after, before),
                )


def _kept(run: Run, drop: Drop) -> bool:
    """Still held at the next reading, with no sign of a return: `keepInventory`, or fetched unseen."""
    after = inventories(run).after(drop.at.actor, drop.at.t)
    if drop.how != "death" or after is None or not drop.items <= counted(after.inventory):
        return False
    if marks(run, "items_picked_up").between(drop.at.actor, drop.at.t, after.t):
        return False
    apart = distance(drop.at, after)
    return bool(after.t - drop.at.t < INSTANT_S or apart is None or apart > NEAR)


def _claim(drop: Drop, gains: Series) -> None:
    wanted = valuables(drop.items) or drop.items
    for gain in gains.of_all(drop.at.t, drop.at.t + RETURN_S):
        taken = (drop.items - drop.recovered) & gain.items
        if not taken or gain.since > drop.at.t + RETURN_S:
            continue
        apart = [one for place in gain.places if (one := distance(drop.at, place)) is not None]
        near, in_time = min(apart, default=0) <= NEAR, gain.since <= drop.at.t + DESPAWN_S
        if gain.since == gain.t:
            fits = near
        else:
            # An inventory also grows by mining, so a gain must resemble what was dropped.
            exact = all(gain.items[item] == count for item, count in wanted.items())
            most = (taken & wanted).total() * 2 >= wanted.total()
            rare = bool(valuables(wanted)) and wanted.total() > 1
            fits = (near and (most if in_time else exact)) or (exact and rare and in_time)
        if fits:
            gain.items.subtract(taken)
            drop.recovered += taken
            drop.pickup = gain.places[0] if taken & wanted or not drop.pickup else drop.pickup


def _outcome(run: Run, drop: Drop, pickups_logged: bool) -> str:
    wanted = valuables(drop.items) or drop.items
    if drop.recovered & wanted:
        return "recovered" if wanted <= drop.recovered else "partly_recovered"
    watched = pickups_logged or inventories(run).after(drop.at.actor, drop.at.t)
    return "lost" if watched and (run.end_s or 0) >= drop.at.t + DESPAWN_S else "unknown"


def delay(drop: Drop) -> tuple[float | None, float | None]:
    """Seconds until the pick-up, and seconds then left. In an unloaded chunk items last longer."""
    if not drop.pickup:
        return None, None
    after = round(drop.pickup.t - drop.at.t, 3)
    return after, round(DESPAWN_S - after, 3) if after <= DESPAWN_S else None
