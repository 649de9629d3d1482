"""A claimed kill in a run that need have no save and no video."""

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.text import clock
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.journal.fight import fight
from enderproof.verify.outcome import Outcome, cite, failed, passed, skipped, unproven
from enderproof.verify.witnesses.testimony import logs, world

# `/say` comes as a server message too, after the name in brackets.
ANNOUNCED = (
    "SELECT t, file, line FROM chat WHERE channel = 'server' "
    r"AND regexp_full_match(text, '\S*[^\s\]>] has made the advancement \[Free the End\]') "
    "ORDER BY t, file, line"
)


@check("team")
def kill_witnessed(case: Case, *, slack_s: float = 60.0) -> Outcome:
    """A claimed kill has a witness: the dragon's health, the server's announcement or the save.

    The announcement must come within `slack_s` of the claim. With no witness the kill is unproven, and it
    fails if the End was never entered and every agent was seen elsewhere just before and after.
    """
    if not case.expects_kill:
        return skipped("The run claims no kill")
    run, claim = case.run, case.first("kill_dragon") or case.first("credits")
    battle, log, save = fight(run), logs.find(case), world.find(case)
    if battle.death and any(reading.health > 0 for reading in battle.readings):
        return passed(1, "The journal follows the dragon's health to its death", cite(battle.death))
    announced = [cite(row) for row in run.rows(ANNOUNCED)]
    announced += [line.evidence for line in (log.lines if log else ()) if line.kind == "kill_dragon"]
    for place in announced:
        # The credits can come long after the kill.
        early = claim is None or claim.t is None or place.t is None or claim.name == "credits"
        if early or abs((place.t or 0) - claim.t) <= slack_s:
            return passed(1, f"The server announced the kill at {clock(place.t)}", place)
    if save and save.save.fight.state == "killed":
        return passed(1, "The save records a kill", save.cite(save.save.fight.file))
    cited = [cite(claim)] if claim else []
    if claim and claim.t is not None and (elsewhere := _elsewhere(case, claim.t, slack_s)):
        return failed(
            f"A kill is claimed at {clock(claim.t)}, but no agent was in the End", *cited, *elsewhere
        )
    return unproven("Only the agents say that the dragon died. Pass --logs DIR or --world DIR.", *cited)


def _elsewhere(case: Case, t: float, slack_s: float) -> list[Evidence]:
    """Where each agent was just before `t`, if all are accounted for outside the End."""
    from enderproof.analysis.forensics.state.history import whereabouts
    from enderproof.analysis.forensics.team.milestones import milestones
    from enderproof.analysis.forensics.team.roster import agents

    run = case.run
    if any(milestone.name == "enter_end" for milestone in milestones(run)):
        return []
    sides = [
        side(agent, t) for agent in agents(run) for side in (whereabouts(run).before, whereabouts(run).after)
    ]
    away = all(row and abs(row.t - t) <= slack_s and row.dimension != "the_end" for row in sides)
    return [cite(row) for row in sides[::2]] if away else []
