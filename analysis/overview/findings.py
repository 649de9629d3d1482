"""Everything worth a reader's attention, worst first."""

from dataclasses import replace
from typing import TYPE_CHECKING

from enderproof.analysis.blocks import html_tables
from enderproof.analysis.evidence import Finding
from enderproof.analysis.forensics.incidents import incidents
from enderproof.analysis.loops.circles import loops
from enderproof.analysis.loops.deaths import death_chains
from enderproof.analysis.loops.stalls import stalls
from enderproof.analysis.overview.display import findings_table
from enderproof.analysis.overview.frames import frame
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run

if TYPE_CHECKING:
    import polars as pl

SAME_EPISODE = {"deadlock": "stall", "shuttle": "loop"}
"""Incidents that tell more of a loop or a stall."""


class Findings(list[Finding]):
    """A list that shows as a table in a notebook."""

    @property
    def frame(self) -> "pl.DataFrame":
        return frame("findings", [finding.to_dict() for finding in self])

    def _repr_html_(self) -> str:
        return html_tables([findings_table([finding.to_dict() for finding in self])])


@cached
def findings(run: Run) -> Findings:
    """Ranked by time lost, or by steps where there is no clock."""
    episodes, others = [*loops(run), *stalls(run)], death_chains(run)[:]
    for incident in incidents(run):
        kind = SAME_EPISODE.get(incident.kind)
        same = (
            [i for i, one in enumerate(episodes) if one.kind == kind and _overlap(one, incident)]
            if kind
            else []
        )
        if same:
            episodes[same[0]] = _told_more(episodes[same[0]], incident)
        else:
            others.append(incident)
    return Findings(sorted([*episodes, *others], key=_rank))


def _overlap(one: Finding, other: Finding) -> bool:
    shared = min(one.last_line, other.last_line) - max(one.first_line, other.first_line)
    return (one.actor, one.file) == (other.actor, other.file) and shared > 0


def _told_more(episode: Finding, incident: Finding) -> Finding:
    beside = [place for place in incident.evidence if place not in episode.evidence]
    beats = incident.details.get("heartbeats")
    more = f"The scheduler was deadlocked behind {beats:,} heartbeats." if beats else incident.message
    return replace(
        episode,
        message=f"{episode.message} {more}",
        details={**incident.details, **episode.details, "also": incident.kind},
        related=(*episode.related, *beside),
    )


def _rank(finding: Finding) -> tuple[float, int, float, str, int]:
    seconds, steps = round(finding.seconds or 0, 3), finding.details.get("steps", 0)
    return -seconds, -steps, finding.start_s or 0, finding.file, finding.first_line
