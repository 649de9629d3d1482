"""Which analyses a journal can support, in one query."""

from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run


@cached
def supported(run: Run) -> set[str]:
    """The names of the sections that may have something to say."""
    has = run.one(query(__file__, "support"))
    marks = set(has.marks)
    joined = not has.acting and bool(marks & {"spawn", "start"})
    timeless = {
        "ladder": has.tiers or marks & {"tier", "blocked", "escalation", "intention"},
        "programs": has.programs,
        "cost": has.usage,
    }
    timed = {
        "team": has.acting > 1 or has.programs or joined or has.server_starts > 1,
        "casualties": has.deaths,
        "losses": has.deaths or has.programs or "items_dropped" in marks,
        "search": has.programs or has.chat or "eye_throw" in marks,
        "fight": has.dragon or has.programs or "crystal" in marks,
        "claims": has.chat,
        "assistance": has.milestones,
    }
    return {name for name, present in (timeless | (timed if run.timed else {})).items() if present}
