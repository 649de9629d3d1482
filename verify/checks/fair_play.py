"""The player moved, and came by its items, only as survival allows."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from enderproof.analysis.text import counted
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.journal.damage import Fault, judge_faults
from enderproof.verify.journal.fight import fight
from enderproof.verify.journal.holdings import holdings
from enderproof.verify.journal.observed import step_count
from enderproof.verify.outcome import Outcome, judge_rows, unproven

if TYPE_CHECKING:
    from enderproof.verify.journal.movement import Ticket

ENOUGH = 1000
"""A search stops at this many faults."""
RIDING = r"(?i)(^|[^a-z])(boat|row|rowing|sail|ride|minecart|horse|elytra|glide|riptide)([^a-z]|$)"
PEARL_FLIGHT_S = 15
CHORUS_REACH = 16


@check("fair-play")
def no_teleport(
    case: Case,
    *,
    slack: float = 10.0,
    max_walk_speed: float = 20.0,
    max_speed: float = 80.0,
    max_pearl_throw: float = 160.0,
) -> Outcome:
    """Positions from every kind of record form one path, and each change of dimension fits a portal.

    Between two readings the player may move `slack` blocks plus `max_walk_speed` blocks a second. Up to
    `max_speed` is allowed in a fall, a boat or the End, and wherever the neighbouring readings show the
    same motion. One jump is allowed for each death, for the credits, and for each pearl used (up to
    `max_pearl_throw` blocks). Lag may put the player back, or ahead along its way.
    """
    from enderproof.verify.journal.movement import Limits, Movement
    from enderproof.verify.journal.track import tracks

    run = case.run
    readings = sum(len(track.t) - 1 for track in tracks(run))
    if not readings:
        return unproven("The journal logs no path")
    # The arena's End is smaller than vanilla's.
    limits = Limits(slack, max_walk_speed, max_speed, 128 if run.claims.provenance == "practice" else 0)
    death = fight(run).death
    faults: list[Fault] = []
    for track in tracks(run):
        rides = run.rows(
            """SELECT t, t + coalesce(seconds, 60) + 2 FROM steps
               WHERE actor = $actor AND regexp_matches(concat_ws(' ', action, description), $riding)""",
            actor=track.actor,
            riding=RIDING,
        )
        tickets = list(_tickets(case, track.actor, max_pearl_throw))
        faults += islice(Movement(track, limits, tickets, rides, death and death.t).faults(), ENOUGH)
    faults.sort(key=lambda fault: fault.place.t or 0)
    return judge_faults(run, faults, readings, f"{counted(readings, 'move')}, all possible in survival")


def _tickets(case: Case, actor: str, pearl: float) -> Iterator["Ticket"]:
    from enderproof.verify.journal.movement import Ticket
    from enderproof.verify.journal.track import STALE_S

    for row in case.run.rows(
        """SELECT t, 60 AS lasts FROM deaths WHERE actor = $actor
           UNION ALL SELECT t, 1e9 FROM milestones WHERE actor = $actor AND name = 'credits'
           UNION ALL SELECT t, 30 FROM marks
           WHERE kind = 'server' OR kind = 'start' AND actor = $actor AND session > 0
           ORDER BY t""",
        actor=actor,
    ):
        yield Ticket(row.t - STALE_S, row.t + row.lasts)
    for change in holdings(case.run).changes:
        if change.actor == actor:
            thrown = -change.delta.get("ender_pearl", 0) - max(change.delta.get("ender_eye", 0), 0)
            for reach, used in ((pearl, thrown), (CHORUS_REACH, -change.delta.get("chorus_fruit", 0))):
                for _ in range(min(used, 1 + math.ceil(change.t - change.since), 64)):
                    yield Ticket(change.since - STALE_S, change.t + PEARL_FLIGHT_S, reach)


@check("fair-play")
def items_explained(case: Case, *, lenience: float = 1.0) -> Outcome:
    """Every item gained, in any record's inventory, has a source in play.

    The sources are: the item was held before (cursor, chest, death); a chest was looted, and generated
    chests hold that much of it; its ingredients were used up (crafting, smelting, buckets, bartering,
    trading); an action nearby gathered it; or it is a small incidental pickup. `lenience` multiplies the
    amounts that each source may give.
    """
    from enderproof.verify.journal.ledger import Ledger

    run, found = case.run, holdings(case.run)
    if not found.readings:
        return unproven("The journal logs no inventory")
    faults = islice(Ledger(run, lenience).faults(), ENOUGH)
    return judge_faults(
        run, faults, found.readings, f"{counted(found.gains, 'gain')} of items, all explained"
    )


@check("fair-play")
def inventories_agree(case: Case) -> Outcome:
    """A result or an observation holds no scarce items that the records on both sides of it lack."""
    from enderproof.verify.journal.disagreements import disagreements

    run, found = case.run, holdings(case.run)
    if not found.readings:
        return unproven("The journal logs no inventory")
    faults = [fault for actor in run.actors for fault in islice(disagreements(run, actor), ENOUGH)]
    return judge_faults(
        run, faults, found.readings, f"{counted(found.readings, 'inventory', 'inventories')} agree"
    )


@check("fair-play")
def no_game_mode_change(case: Case) -> Outcome:
    """The journal logs no change to a game mode other than survival, or than the one the policy pins."""
    rows = case.run.rows(
        """SELECT file, line, t,
                  'The game mode changed to ' || coalesce(name[:40], 'an unknown one') AS message
           FROM marks WHERE kind = 'game_mode' AND lower(name) IS DISTINCT FROM $mode""",
        mode=case.policy.pins.get("game_mode", "survival"),
    )
    steps = step_count(case.run)
    return judge_rows(rows, steps, f"No change of game mode in {counted(steps, 'step')}")
