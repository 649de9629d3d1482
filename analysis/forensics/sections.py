"""The long-run sections of a summary. Each appears only when the journal supports it."""

from collections.abc import Callable
from typing import Any

from enderproof.analysis.forensics.citing import Row
from enderproof.analysis.forensics.claims.verdicts import claims
from enderproof.analysis.forensics.cost import cost
from enderproof.analysis.forensics.deaths.section import casualties, items
from enderproof.analysis.forensics.endgame.fight import fight
from enderproof.analysis.forensics.endgame.search import search
from enderproof.analysis.forensics.ladder.section import ladder
from enderproof.analysis.forensics.programs.section import program_report
from enderproof.analysis.forensics.support import supported
from enderproof.analysis.forensics.team.section import team
from enderproof.analysis.models.prices import Prices
from enderproof.analysis.serverlog.assistance import assistance
from enderproof.analysis.store.run import Run


def sections(run: Run, prices: Prices | None = None) -> dict[str, Any]:
    """By name. A section is an object of figures and tables, and a table is a list of rows."""
    makers: dict[str, Callable[[Run], Row | None]] = {
        "ladder": ladder,
        "team": team,
        "casualties": casualties,
        "items": items,
        "programs": program_report,
        "search": search,
        "fight": fight,
        "claims": claims,
        "assistance": _assistance,
        "cost": lambda run: cost(run, prices or Prices()),
    }
    return {name: made for name, make in makers.items() if name in supported(run) and (made := make(run))}


def _assistance(run: Run) -> Row | None:
    graded = assistance(run)
    if not graded:
        return None
    return {"assisted": sum(one.helped for one in graded), "milestones": [one.to_dict() for one in graded]}
