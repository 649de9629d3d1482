"""The long-run sections of a summary. Each appears only when the journal supports it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from enderproof.analysis.blocks import html_tables
from enderproof.analysis.forensics.citing import Row
from enderproof.analysis.forensics.claims.verdicts import claims
from enderproof.analysis.forensics.cost import cost
from enderproof.analysis.forensics.deaths.section import casualties, losses
from enderproof.analysis.forensics.display import blocks
from enderproof.analysis.forensics.endgame.fight import fight
from enderproof.analysis.forensics.endgame.search import search
from enderproof.analysis.forensics.frames import frame
from enderproof.analysis.forensics.ladder.section import ladder
from enderproof.analysis.forensics.programs.section import program_report
from enderproof.analysis.forensics.support import supported
from enderproof.analysis.forensics.team.section import team
from enderproof.analysis.models.prices import Prices
from enderproof.analysis.serverlog.assistance import assistance
from enderproof.analysis.store.run import Run

if TYPE_CHECKING:
    import polars as pl


class Sections(dict[str, Any]):
    """JSON-ready, and shown as tables in a notebook."""

    def frame(self, table: str) -> "pl.DataFrame":
        """One table, such as `programs.kept`. It has no rows if the journal does not support it."""
        return frame(self, table)

    def _repr_html_(self) -> str:
        return html_tables(blocks(self))


def sections(run: Run, prices: Prices | None = None) -> Sections:
    """By name. A section is an object of figures and tables, and a table is a list of rows."""
    makers: dict[str, Callable[[Run], Row | None]] = {
        "ladder": ladder,
        "team": team,
        "casualties": casualties,
        "losses": losses,
        "programs": program_report,
        "search": search,
        "fight": fight,
        "claims": claims,
        "assistance": _assistance,
        "cost": lambda run: cost(run, prices or Prices()),
    }
    made = {name: make(run) for name, make in makers.items() if name in supported(run)}
    return Sections({name: section for name, section in made.items() if section})


def _assistance(run: Run) -> Row | None:
    graded = assistance(run)
    if not graded:
        return None
    return {"assisted": sum(one.helped for one in graded), "milestones": [one.to_dict() for one in graded]}
