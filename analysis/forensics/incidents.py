"""The findings of the long-run analyses."""

from enderproof.analysis.evidence import Finding
from enderproof.analysis.forensics.claims.verdicts import false_claims
from enderproof.analysis.forensics.deaths.findings import idle_deaths, item_incidents
from enderproof.analysis.forensics.ladder.findings import ladder_incidents
from enderproof.analysis.forensics.programs.section import stale_programs
from enderproof.analysis.forensics.support import supported
from enderproof.analysis.forensics.team.rollbacks import rollback_incidents
from enderproof.analysis.store.run import Run

FINDERS = {
    "ladder": ladder_incidents,
    "team": rollback_incidents,
    "casualties": idle_deaths,
    "losses": item_incidents,
    "programs": stale_programs,
    "claims": false_claims,
}


def incidents(run: Run) -> list[Finding]:
    """In order of time."""
    found = (finding for name, find in FINDERS.items() if name in supported(run) for finding in find(run))
    return sorted(found, key=lambda finding: (finding.start_s or 0, finding.file, finding.first_line))
