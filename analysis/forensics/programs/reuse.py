"""What is kept between programs, and how often it is used again."""

import re
from collections import defaultdict
from typing import Any

from enderproof.analysis.forensics.citing import Row, cited
from enderproof.analysis.forensics.programs.source import read
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run

GUARD = re.compile(
    r"cancel|stale|abort|supersed|guard|epoch|generation|(?:^|_)gen$|(?-i:Gen$)|still_?(?:mine|current|active)"
    r"|(?:is_?current|current_?(?:run|prog\w*)|(?:run|prog(?:ram)?)_?(?:id|token|seq))$",
    re.IGNORECASE,
)


@cached
def reuse(run: Run) -> Row:
    kinds: dict[str, str] = {}
    firsts: dict[str, Any] = {}
    users: defaultdict[str, list[Any]] = defaultdict(list)
    definers: defaultdict[str, int] = defaultdict(int)
    declarers: defaultdict[str, list[Any]] = defaultdict(list)
    guarded = 0
    for program in run.rows(
        "SELECT actor, t, file, line, code FROM programs WHERE code IS NOT NULL ORDER BY t, file, line"
    ):
        source = read(program.code)
        for name in source.used | source.stored.keys():
            users[name].append(program)
        for name, function in source.stored.items():
            kinds[name] = "helper" if function else kinds.get(name, "state")
            firsts.setdefault(name, program)
            definers[name] += 1
        for name in source.functions - source.stored.keys():
            declarers[name].append(program)
        guarded += any(map(GUARD.search, source.used))
    for mark in run.rows(
        "SELECT actor, t, file, line, name, text FROM marks WHERE kind = 'kept' AND name IS NOT NULL "
        "ORDER BY t, file, line"
    ):
        kinds[mark.name] = mark.text or kinds.get(mark.name, "state")
        firsts.setdefault(mark.name, mark)
    kept = [
        {"name": name, "kind": kind, "actor": firsts[name].actor}
        | _spread(users[name])
        | {"reused": len(users[name]) - definers[name]}
        | cited(firsts[name])
        for name, kind in kinds.items()
    ]
    copied = [
        {"name": name} | _spread(programs) | cited(programs[0])
        for name, programs in declarers.items()
        if len(programs) > 1
    ]
    return {
        "kept_items": len(kept),
        "helpers": sum(kind == "helper" for kind in kinds.values()),
        "guarded": guarded,
        "kept": sorted(kept, key=_most_used),
        "copied": sorted(copied, key=_most_used),
    }


def _spread(programs: list[Any]) -> Row:
    return {"programs": len(programs), "agents": len({program.actor for program in programs})}


def _most_used(row: Row) -> tuple[int, str]:
    return -row["programs"], row["name"]
