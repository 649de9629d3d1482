"""Whether the save shows the kill that the run claims."""

from typing import Any

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.serverlog.alignment import LAG_S, LEAD_S
from enderproof.analysis.serverlog.sessions import ALREADY_KILLED
from enderproof.analysis.text import clock
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.journal.victory import cut_short
from enderproof.verify.outcome import Outcome, cite, failed, passed, skipped, unproven
from enderproof.verify.witnesses.fight import GATEWAYS
from enderproof.verify.witnesses.journal import dispute, first, period
from enderproof.verify.witnesses.testimony import MADE_BEFORE_S, RunWorld, logs, world

# The record changes 200 ticks after health reaches 0, and a dragon killed in flight first flies home.
_DYING_S = 60.0
_SAVE_AGAIN = "Stop the server or run save-all, then copy the world again."


@check("kill", replaces=["dragonKilled"])
def world_kill(case: Case) -> Outcome:
    """The save records a real kill, made during this run: an exit portal and an opened gateway.

    The `DragonKilled` flag alone is not enough. A save older than the kill leaves it unproven, unless the
    player's own files or the server log confirm it.
    """
    if not case.expects_kill:
        return skipped("The run claims no kill")
    found = world(case)
    fight = found.save.fight
    kill = first(case.run, "kill_dragon") or case.first("kill_dragon") or first(case.run, "credits")
    record = found.cite(fight.file)
    if earlier := _killed_before(case, kill):
        return failed("The server log says that this world's dragon had already been killed", earlier)
    if fight.state == "killed":
        return _this_kill(case, found, kill, record)
    if fight.state == "unknown" and fight.gateways != GATEWAYS:
        what = "is incomplete" if fight.recorded else "is missing (Paper keeps it in <world>_the_end)"
        return unproven(f"The save's record of the dragon {what}. Copy the whole world.", record)
    if kill and _saved_too_early(case, found, kill):
        if confirmed := _confirmation(case, found):
            return passed(
                1, f"The last save is older than the kill, but {confirmed[0]}", confirmed[1], record
            )
        when = f"{clock(found.saved)}, too early for the kill at {clock(kill.t)}"
        return unproven(f"The world was last saved at {when}. {_SAVE_AGAIN}", record, cite(kill))
    shown = {"unvisited": "the End was never visited", "alive": "the dragon is alive"}
    message = shown.get(
        fight.state, f"the dragon is flagged as killed, but all {GATEWAYS} gateways are closed"
    )
    return failed(f"In the save {message}", record, *([cite(kill)] if kill else []))


def _this_kill(case: Case, found: RunWorld, kill: Any, record: Evidence) -> Outcome:
    within, saved, kills = period(case.run), found.saved, found.save.fight.kills
    if within and saved is not None and saved < within.start:
        return failed(f"The save holds a kill from before the run: {_written(found)}", record)
    if kill and saved is not None and saved < kill.t - LEAD_S:
        when = f"at {clock(saved)}, before the journal's kill at {clock(kill.t)}"
        return unproven(f"The save holds a kill, but was written {when}. {_SAVE_AGAIN}", record, cite(kill))
    stamps = found.stamps("kill_dragon")
    during = [t for t, _ in stamps if within and within.holds(t)]
    if stamps and not during and kills == 1:
        t, player = stamps[0]
        when = f"{player.splits['kill_dragon']:%Y-%m-%d %H:%M:%S %z}"
        place = found.cite(player.files["advancements"], t)
        if not kill and within and t > within.start and (cut := cut_short(case)):
            return unproven(
                f"The save's only kill, at {when}, comes after the journal breaks off", place, cut
            )
        return failed(f"The save's only kill was {player}'s at {when}, outside this run", place)
    if kills > 1 and within and not during:
        return unproven(f"The save records {kills} kills, and no advancement ties one to this run", record)
    return passed(
        1, f"The save shows a kill: an exit portal, and {kills} of {GATEWAYS} gateways opened", record
    )


def _written(found: RunWorld) -> str:
    return f"it was written at {found.save.last_played:%Y-%m-%d %H:%M:%S} UTC"


def _saved_too_early(case: Case, found: RunWorld, kill: Any) -> bool:
    within, saved, credits = period(case.run), found.saved, first(case.run, "credits")
    if within is None or saved is None:
        return False
    if found.save.fight.state == "unvisited" and saved < within.start - MADE_BEFORE_S:
        return False
    return bool(saved < min(kill.t + _DYING_S, credits.t if credits else float("inf")))


def _confirmation(case: Case, found: RunWorld) -> tuple[str, Evidence] | None:
    """A player's files are written on leaving, so they can be newer than the world's."""
    within, log = period(case.run), logs.find(case)
    for t, player in found.stamps("kill_dragon"):
        if within and within.holds(t) and not dispute(case.run, "kill_dragon", [t]):
            return f"{player} earned its advancement", found.cite(player.files["advancements"], t)
    for line in log.lines if log else ():
        if line.kind == "kill_dragon" and within and within.holds(line.t):
            return None if dispute(case.run, "kill_dragon", [line.t]) else ("the log shows it", line.evidence)
    for player in found.playing:
        entered = any(one is player and within and within.holds(t) for t, one in found.stamps("enter_end"))
        if player.seen_credits and entered:
            return f"{player} has seen the credits", found.cite(player.files["data"])
    return None


def _killed_before(case: Case, kill: Any) -> Evidence | None:
    log = logs.find(case)
    if log is None or kill is None:
        return None
    said = (line for line in log.of("other") if line.message.text == ALREADY_KILLED)
    return next((line.evidence for line in said if line.t < kill.t - LAG_S), None)
