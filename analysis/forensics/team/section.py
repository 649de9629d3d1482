"""The `team` section."""

import math
from collections import Counter
from typing import Any

from enderproof.analysis.forensics.citing import Row, between, cited
from enderproof.analysis.forensics.state.history import deaths
from enderproof.analysis.forensics.team.milestones import active_s, milestones, win
from enderproof.analysis.forensics.team.outages import outages
from enderproof.analysis.forensics.team.roles import dimensions, roles
from enderproof.analysis.forensics.team.rollbacks import rollbacks
from enderproof.analysis.forensics.team.roster import agents, messages
from enderproof.analysis.models.usage import known_sum
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run

TALLIES = ("programs", "deaths", "messages", "notes", "calls", "input_tokens", "output_tokens")
LONGEST_TEXT = 2000


def team(run: Run) -> Row:
    won, whole = win(run), _tallies(run, math.inf)
    restarts = [
        {"seconds": one.down and between(one.down.t, one.up.t), "clean": one.clean} | cited(one.down, one.up)
        for one in outages(run)
    ]
    totals = [_total(run, "to the win", won.t, _tallies(run, won.t))] if won else []
    totals.append(_total(run, "whole run", run.end_s or 0, whole))
    return {
        "agents": len(agents(run)),
        "won_s": won and won.t,
        "messages": totals[-1]["messages"],
        "notes": totals[-1]["notes"],
        "server_restarts": len(restarts),
        "downtime_s": between(0, known_sum(row["seconds"] for row in restarts)),
        "totals": totals,
        "by_agent": whole,
        "milestones": [
            {
                "name": one.name,
                "actor": one.actor,
                "calendar_h": _hours(one.t),
                "active_h": _hours(active_s(run, one.t)),
            }
            | cited(one)
            for one in milestones(run)
        ],
        "roles": roles(run),
        "dimensions": dimensions(run),
        "restarts": restarts,
        "rollbacks": [
            {"actor": one.actor, "sign": one.sign, "items": dict(one.lost), "advancement": one.advancement}
            | cited(one.after, one.before, one.outage and one.outage.up)
            for one in rollbacks(run)
        ],
        "timeline": _timeline(run),
    }


def _hours(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds / 3600, 4)


def _tallies(run: Run, until: float) -> list[Row]:
    said = Counter((one.actor, one.channel == "note") for one in messages(run) if one.t <= until)
    everyone = sorted({*agents(run), *(actor for actor, _ in said)} - {None})
    talked = bool(run.value("SELECT EXISTS (FROM chat)"))
    tallies = []
    for row in run.rows(query(__file__, "totals"), until=until, agents=everyone):
        spoken = {"messages": said[row.actor, False], "notes": said[row.actor, True]}
        found = row._asdict() | (spoken if talked else {})
        tallies.append({"actor": row.actor} | {name: found.get(name) for name in TALLIES})
    return tallies


def _total(run: Run, scope: str, until: float, tallies: list[Row]) -> Row:
    times = {"scope": scope, "calendar_h": _hours(until), "active_h": _hours(active_s(run, until))}
    return times | {name: known_sum(row[name] for row in tallies) for name in TALLIES}


def _timeline(run: Run) -> list[Row]:
    """Each shared event once, however many files tell of it."""
    entries: list[tuple[Any, str, str | None, str | None]] = [
        *((one, "milestone", one.actor, one.name) for one in milestones(run)),
        *((one, "death", one.actor, one.cause) for one in deaths(run).of_all()),
        *((one, one.channel, one.actor, one.text[:LONGEST_TEXT]) for one in messages(run)),
        *((one.first, "restart", None, None) for one in outages(run)),
    ]
    for mark in run.rows(
        "SELECT kind, actor, t, file, line FROM marks "
        "WHERE kind IN ('crystal', 'eye_throw', 'portal_found') AND t IS NOT NULL"
    ):
        entries.append((mark, mark.kind, mark.actor, None))
    entries.sort(key=lambda entry: (entry[0].t, entry[0].file, entry[0].line, entry[1]))
    return [{"kind": kind, "actor": actor, "text": text} | cited(one) for one, kind, actor, text in entries]
