"""The dragon's health as the journal tells it, and the moment of its death."""

from dataclasses import dataclass
from typing import Any

from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.verify.journal.observed import observe

DYING = 9
NOTICED_S = 0.5


@dataclass(frozen=True)
class Fight:
    readings: list[Any]
    logged: Any
    """The agent's own record of the kill, or None."""

    @property
    def zero(self) -> Any:
        """The first reading of health 0, in any phase: a dragon that dies perched never enters phase 9."""
        return next((row for row in self.readings if row.health <= 0), None)

    @property
    def death(self) -> Any:
        """The agent's record, unless a reading shows that it noticed late."""
        zero, logged = self.zero, self.logged
        return zero if zero and (not logged or (zero.t or 0) < (logged.t or 0) - NOTICED_S) else logged

    @property
    def died_in_flight(self) -> bool:
        return any(row.health <= 0 and row.phase == DYING for row in self.readings)


@cached
def fight(run: Run) -> Fight:
    observe(run)
    logged = run.one(
        "SELECT actor, t, file, line FROM milestones WHERE name = 'kill_dragon' ORDER BY t, line"
    )
    return Fight(run.rows(query(__file__, "fight")), logged)
