"""The run took the route that it claims."""

from typing import Any

from enderproof.analysis.text import clock, counted
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.journal.damage import damaged_lines
from enderproof.verify.journal.fight import fight
from enderproof.verify.journal.holdings import holdings
from enderproof.verify.journal.victory import not_achieved
from enderproof.verify.outcome import Outcome, cite, failed, passed, skipped, unproven

NOTICED_S = 30
"""An agent may note a new dimension only when its action ends, and an action lasts 25 s at most."""
FRAMES = 12


@check("route", replaces=["netherBeforeDragon"])
def nether_route(case: Case) -> Outcome:
    """The player entered the Nether, left it, and only then killed the dragon.

    It applies where the run claims that route. Wherever an entry or an exit is logged, the logged
    dimensions must change with it.
    """
    from enderproof.verify.journal.track import tracks

    run, death = case.run, fight(case.run).death
    crossings = [(one, track) for track in tracks(run) for one in track.crossings]
    entries = [track.cite(one.after) for one, track in crossings if one.entered == "the_nether"]
    exits = [track.cite(one.after) for one, track in crossings if one.left == "the_nether"]
    entered, left = case.first("enter_nether"), case.first("leave_nether")
    told = any(track.dimension.any() for track in tracks(run))
    for logged, seen, what in ((entered, entries, "entry to"), (left, exits, "exit from")):
        spans = [
            (one.since - 5, one.t + NOTICED_S) for one, track in crossings if track.cite(one.after) in seen
        ]
        checkable = logged and told and logged.t < (run.end_s or 0) - 2
        if checkable and not any(start <= logged.t <= stop for start, stop in spans):
            words = f"An {what} the Nether is logged at {clock(logged.t)}, but the dimension does not change"
            return failed(words, cite(logged))
    if not case.claim("requires_nether"):
        return skipped("The run does not claim the Nether route")
    first: Any = entered or next(iter(entries), None)
    second: Any = left or next(iter(exits), None)
    if first is None or second is None:
        words = "The player never entered the Nether" if first is None else "The player never left the Nether"
        return failed(words, cite(death)) if death and not damaged_lines(run) else not_achieved(case, words)
    if not first.t < second.t:
        return failed("The exit from the Nether comes before the entry", cite(second), cite(first))
    if death and not second.t < death.t:
        return failed("The dragon died before the player left the Nether", cite(death), cite(second))
    logs_exits = any("leave_nether" in str(rule.fields.get("name")) for rule in run.dialect.rules)
    if logs_exits and not (entered and left) and second.t < (run.end_s or 0) - NOTICED_S:
        missing, place = ("entry to", first) if not entered else ("exit from", second)
        return unproven(f"The record of the {missing} the Nether is missing", cite(place))
    return passed(2, f"In the Nether from {clock(first.t)} to {clock(second.t)}", cite(first), cite(second))


@check("route")
def eyes_route(case: Case) -> Outcome:
    """On the Eyes of Ender route, the player used up the missing eyes before entering the End.

    The number is the configuration's `missingEyes`, or else one. `items-explained` checks that each eye
    was made from a pearl and blaze powder.
    """
    from enderproof.verify.journal.track import tracks

    if not case.claim("requires_eyes"):
        return skipped("The run does not claim the Eyes of Ender route")
    run, claimed = case.run, case.run.claims.raw.get("missingEyes")
    needed = claimed if type(claimed) is int and 0 < claimed <= FRAMES else 1
    arrivals = [
        track.cite(one.after) for track in tracks(run) for one in track.crossings if one.entered == "the_end"
    ]
    if not arrivals:
        return not_achieved(case, "The player never entered the End")
    if not holdings(run).readings:
        return unproven("The journal logs no inventory")
    arrival = min(arrivals, key=lambda place: place.t or 0)
    moves = [one.delta.get("ender_eye", 0) for one in holdings(run).changes if one.since <= (arrival.t or 0)]
    used = -sum(move for move in moves if move < 0)
    if used < needed:
        return failed(
            f"Entered the End after using {counted(used, 'eye')}; the portal lacked {needed}", arrival
        )
    return passed(
        used, f"Used {counted(used, 'eye')} before entering the End; the portal lacked {needed}", arrival
    )
