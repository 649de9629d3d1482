"""Everything worth a reader's attention, worst first."""

from typing import TYPE_CHECKING

from enderproof.analysis.evidence import Finding
from enderproof.analysis.forensics.incidents import incidents
from enderproof.analysis.loops.circles import loops
from enderproof.analysis.loops.deaths import death_chains
from enderproof.analysis.loops.stalls import stalls
from enderproof.analysis.overview.display import findings_table, html_table
from enderproof.analysis.overview.frames import frame
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run

if TYPE_CHECKING:
    import polars as pl


class Findings(list[Finding]):
    """A list that shows as a table in a notebook."""

    @property
    def frame(self) -> "pl.DataFrame":
        return frame("findings", [finding.to_dict() for finding in self])

    def _repr_html_(self) -> str:
        return html_table(findings_table([finding.to_dict() for finding in self]))


@cached
def findings(run: Run) -> Findings:
    """Ranked by time lost, or by steps where there is no clock."""
    return Findings(sorted([*loops(run), *stalls(run), *death_chains(run), *incidents(run)], key=_rank))


def _rank(finding: Finding) -> tuple[float, int, float, str, int]:
    seconds, steps = round(finding.seconds or 0, 3), finding.details.get("steps", 0)
    return -seconds, -steps, finding.start_s or 0, finding.file, finding.first_line
