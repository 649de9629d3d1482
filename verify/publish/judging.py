"""A run's verdict, with what a report adds to it."""

from contextlib import suppress
from pathlib import Path

from enderproof.analysis.errors import UserError
from enderproof.analysis.overview.totals import Summary
from enderproof.analysis.reports.facts import Judgement
from enderproof.analysis.store.run import Run
from enderproof.verify.case import Case, Options
from enderproof.verify.outcome import Status
from enderproof.verify.verdict import Verdict
from enderproof.verify.witnesses import testimony

QUOTED = 6
"""Lines that a report quotes. Finding one means reading the journal up to it."""


def judgement(verdict: Verdict, summary: Summary) -> Judgement:
    run, lines = summary.run, {}
    cited = [one.evidence[0] for one in verdict.problems if one.status is Status.FAIL and one.evidence]
    journals = {path.name for path in run.journals}
    for place in [place for place in cited if place.line and Path(place.file).name in journals][:QUOTED]:
        with suppress(UserError):
            lines[str(place)] = run.record(place.file, place.line or 0)
    told = verdict.to_dict()
    for check in told["checks"]:
        check["message"] = from_beside(run.folder, check["message"])
    return Judgement(told, _misfit(verdict, summary), lines)


def from_beside(run: Path, message: str) -> str:
    """Paths begin at the run's name, because where it lies on this machine is nothing to a reader."""
    return message.replace(str(run), run.name)


def _misfit(verdict: Verdict, summary: Summary) -> str | None:
    """A run never chooses its policy, but a reader should know when the usual one asks the wrong things."""
    if verdict or verdict.policy != "speedrun":
        return None
    if "ladder" in summary.sections or "programs" in summary.sections or len(summary.run.actors) > 1:
        kind = "ladder" if "ladder" in summary.sections else "team"
        return (
            f"It was judged as a speedrun, but looks like a {kind} run, for which there is `--policy {kind}`."
        )
    if summary.run.claims.file is None and not any(row["name"] == "kill_dragon" for row in summary["splits"]):
        return "It was judged as a speedrun, but claims no kill. `--policy none` leaves the verdict out."
    return None


def witnessed_players(run: Run, world: Path | None, logs: Path | None) -> set[str]:
    """Those whom the save, the log and the operators' list name, and whom a check may therefore name."""
    case, names = Case(run, options=Options(world=world, logs=logs)), set[str | None]()
    if save := testimony.world.find(case):
        names.update(player.name for player in save.players)
    if operators := testimony.ops.find(case):
        names.update(account.name for account in operators.accounts)
    if log := testimony.logs.find(case):
        names.update(line.message.player for line in log.lines)
    return {name for name in names if name}
