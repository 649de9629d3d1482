"""Progress that a server restart undid."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from enderproof.analysis.evidence import Finding
from enderproof.analysis.forensics.citing import incident
from enderproof.analysis.forensics.programs.runs import puts_away
from enderproof.analysis.forensics.state.history import counted, deaths, inventories, unaccounted
from enderproof.analysis.forensics.state.valuables import listed, valuables
from enderproof.analysis.forensics.team.outages import Outage, outages
from enderproof.analysis.forensics.team.roster import agents
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import plain

LOADING_S = 10
LONGEST_S = 1800
"""How far back an earlier inventory is looked for."""


@dataclass(frozen=True)
class Rollback:
    actor: str
    before: Any
    after: Any
    outage: Outage | None
    lost: Counter[str]
    sign: str
    """`emptied`, `reverted`, `valuables` or `advancement`."""
    advancement: str | None = None


@cached
def rollbacks(run: Run) -> list[Rollback]:
    seen = {}
    for outage in outages(run):
        for actor in agents(run):
            if rollback := _across(run, actor, outage):
                seen[actor, rollback.after.t] = rollback
    return sorted([*seen.values(), *_earned_again(run)], key=lambda rollback: rollback.after.t)


def _across(run: Run, actor: str, outage: Outage) -> Rollback | None:
    stock = inventories(run)
    before, after = stock.before(actor, outage.first.t), stock.after(actor, outage.up.t)
    if not before or not after or deaths(run).between(actor, before.t, after.t):
        return None
    had, has = counted(before.inventory), counted(after.inventory)
    lost = unaccounted(run, actor, had - has, before.t, after.t)
    earlier = [counted(row.inventory) for row in stock.between(actor, before.t - LONGEST_S, before.t)]
    # A bot that has only just rejoined may not have been sent its inventory yet.
    following = stock.after(actor, after.t)
    if not lost or (following and had <= counted(following.inventory) and after.t - outage.up.t < LOADING_S):
        return None
    if not has:
        return Rollback(actor, before, after, outage, lost, "emptied")
    if has in earlier and (valuables(lost) or len(lost) > 1 or not puts_away(run, actor, before.t, after.t)):
        return Rollback(actor, before, after, outage, lost, "reverted")
    vanished = [item for item in valuables(lost) if not has[item] and any(not old[item] for old in earlier)]
    if vanished and not has - had and not puts_away(run, actor, before.t, after.t):
        return Rollback(actor, before, after, outage, lost, "valuables")
    return None


def _earned_again(run: Run) -> Iterator[Rollback]:
    """The game announces an advancement once for each player and world."""
    firsts: dict[str, Any] = {}
    for row in run.rows(query(__file__, "advancements")):
        if (first := firsts.get(row.text)) and row.t - first.t > 60:
            outage = next((one for one in reversed(outages(run)) if first.t < one.up.t < row.t), None)
            yield Rollback(row.actor, first, row, outage, Counter(), "advancement", row.title)
        firsts[row.text] = row


def rollback_incidents(run: Run) -> Iterator[Finding]:
    for one in rollbacks(run):
        if one.advancement:
            message = f"Earned [{plain(one.advancement, 60)}] again: the world was rolled back or replaced."
        else:
            message = (
                f"A server restart took {listed(one.lost)} with no death: the world was probably rolled back."
            )
        cited = (one.after, one.before, one.outage and one.outage.up)
        yield incident("rollback", one.actor, message, *cited, items=dict(one.lost), sign=one.sign)
