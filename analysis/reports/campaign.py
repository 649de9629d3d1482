"""The page over many runs: how far they got, and what went wrong most often."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from markupsafe import Markup

from enderproof.analysis.charts.words import dollars, spoken
from enderproof.analysis.models.usage import known_sum
from enderproof.analysis.reports.facts import Facts, Row
from enderproof.analysis.reports.headline import Figure, cost
from enderproof.analysis.reports.rendering import render
from enderproof.analysis.text import clock
from enderproof.analysis.timing.splits import NAMES

COMMONEST = 8


@dataclass(frozen=True)
class Entry:
    """What the page needs of one run. One that could not be read has only a name and an `error`."""

    name: str
    link: str | None = None
    error: str | None = None
    verdict: str | None = None
    proves_kill: bool = False
    provenance: str | None = None
    elapsed_s: float | None = None
    steps: int | None = None
    deaths: int | None = None
    cost_usd: float | None = None
    splits: dict[str, float | None] = field(default_factory=dict)
    checks: dict[str, str] = field(default_factory=dict)
    """The message of each check that failed or is unproven, by its status and id."""
    findings: dict[str, str] = field(default_factory=dict)
    """The worst message of each kind."""
    finding_count: int | None = None
    actions: dict[str, str] = field(default_factory=dict)
    """How often each action failed, in words."""

    @property
    def furthest(self) -> int | None:
        return max(map(NAMES.index, self.splits), default=None)

    @property
    def kill_s(self) -> float | None:
        return self.splits.get("kill_dragon")


class Common(NamedTuple):
    name: str
    runs: list[Entry]
    example: str


def entry(facts: Facts, name: str, link: str) -> Entry:
    data = facts.data
    return Entry(
        name,
        link,
        verdict=facts.verdict["verdict"] if facts.verdict else None,
        proves_kill=facts.proves_kill,
        provenance=data["provenance"],
        elapsed_s=data["elapsed_s"],
        steps=data["steps"] or None,
        deaths=data["deaths"],
        cost_usd=cost(facts),
        splits={split["name"]: split["t"] for split in data["splits"]},
        checks={
            f"{one['id']} ({one['status']})": one["message"]
            for one in facts.problems
            if one["status"] != "warning"
        },
        findings={spoken(one["kind"]): one["message"] for one in reversed(data["findings"])},
        finding_count=len(data["findings"]),
        actions={
            one["family"]: f"Failed {one['failed']:,} of {one['count']:,} times"
            for one in data["actions"]
            if one["family"] and one["failed"]
        },
    )


def html(entries: Sequence[Entry], policy: str | None) -> str:
    from enderproof.analysis.charts.bars import funnel
    from enderproof.analysis.charts.chart import styled
    from enderproof.analysis.reports.pictures import WIDTH

    context = _context(entries, policy)
    with styled():
        chart = context["reached"] and Markup(
            funnel(context["reached"], context["read"], WIDTH).svg("funnel")
        )
    return render("campaign.html", **context, funnel=chart)


def markdown(entries: Sequence[Entry], policy: str | None) -> str:
    return render("campaign.md", **_context(entries, policy))


def _context(entries: Sequence[Entry], policy: str | None) -> Row:
    reached = Counter(name for one in entries for name in one.splits)
    times = {name: [t for one in entries if (t := one.splits.get(name)) is not None] for name in NAMES}
    common = {"Checks": "checks", "Findings": "findings", "Failing actions": "actions"}
    return {
        "entries": entries,
        "policy": policy,
        "names": NAMES,
        "read": sum(not one.error for one in entries),
        "provenances": Counter(one.provenance for one in entries if one.provenance).most_common(),
        "figures": _figures(entries, times["kill_dragon"], reached["kill_dragon"]),
        "reached": {name: reached[name] for name in NAMES if reached[name]},
        "times": {name: (min(own), median(own)) for name, own in times.items() if own},
        "failures": {title: found for title, key in common.items() if (found := _commonest(entries, key))},
    }


def _figures(entries: Sequence[Entry], kill_times: list[float], kills: int) -> list[Figure]:
    verdicts = Counter(one.verdict or ("unreadable" if one.error else None) for one in entries)
    others = ", ".join(
        f"{verdicts[name]:,} {name}" for name in ("failed", "unproven", "unreadable") if verdicts[name]
    )
    found = [Figure("Runs", f"{len(entries):,}")]
    if any(one.verdict for one in entries):
        found.append(Figure("Verified", f"{verdicts['verified']:,}", others))
    found.append(
        Figure("Kills logged", f"{kills:,}", f"median {clock(median(kill_times))}" if kill_times else "")
    )
    if proved := [(one.kill_s, one.name) for one in entries if one.proves_kill and one.kill_s]:
        found.append(Figure("Fastest verified kill", clock(min(proved)[0]), min(proved)[1]))
    if (usd := known_sum(one.cost_usd for one in entries)) is not None:
        unpriced = sum(one.cost_usd is None for one in entries)
        found.append(Figure("Cost", dollars(usd), f"unknown for {unpriced:,}" if unpriced else ""))
    return found


def _commonest(entries: Sequence[Entry], key: str) -> list[Common]:
    found: dict[str, Common] = {}
    for one in entries:
        for name, example in getattr(one, key).items():
            found.setdefault(name, Common(name, [], example)).runs.append(one)
    return sorted(found.values(), key=lambda common: -len(common.runs))[:COMMONEST]
