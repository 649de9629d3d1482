"""Writes docs/checks.md from the checks themselves: `python -m tests.verify.reference`."""

import inspect
import json
from collections import defaultdict
from pathlib import Path

from enderproof.verify.checks.catalogue import all_checks, all_witnesses
from enderproof.verify.policies.loading import builtin_names, load_policy, selected

PAGE = Path(__file__).parents[2] / "docs/checks.md"
INTRO = """# Checks

Every built-in check, by group. A [policy](policies.md) names groups or ids, and sets limits under \
`[limits.ID]`. `python -m tests.verify.reference` writes this page from the code.
"""
OLD_NAMES = """## Names in the Astra/JEV verifier

Its Eyes of Ender variant also forbids deaths, operators and commands. Those are `deaths` (with \
`max_deaths = 0`), `no-operators` and `no-commands`, and `eyes-route` checks the route.
"""


def table(headers, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in (headers, ["---"] * len(headers), *rows))


def prose(doc):
    paragraphs = inspect.cleandoc(doc).replace("|", "\\|").split("\n\n")
    return "<br><br>".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def limits(check):
    return "<br>".join(
        f"`{name}` (unset)" if one.default is None else f"`{name} = {json.dumps(one.default)}`"
        for name, one in check.limits.items()
    )


def page():
    policies = [load_policy(name) for name in builtin_names()]
    groups, old = defaultdict(list), defaultdict(list)
    for policy in (load_policy(), *policies):
        for check in selected(policy):
            groups[check.group] += [check] * (check not in groups[check.group])
    for check in all_checks().values():
        for name in check.replaces:
            old[name].append(f"`{check.id}`")
    parts = [INTRO]
    for group, checks in groups.items():
        users = [f"`{policy.name}`" for policy in policies if checks[0] in selected(policy)]
        rows = [(f"`{check.id}`", prose(check.doc), limits(check)) for check in checks]
        parts += [
            f"## {group}\n\nRun by {', '.join(users)}.\n",
            table(("Check", "Passes when", "Limits"), rows),
        ]
    witnesses = [
        (f"`{name}`", prose(one.doc), ", ".join(f"`{p.name}`" for p in policies if name in p.require))
        for name, one in sorted(all_witnesses().items())
    ]
    parts += [
        "## Witnesses\n\nThe journal is always required.\n",
        table(("Name", "Is", "Required by"), witnesses),
    ]
    names = [(f"`{name}`", ", ".join(ids)) for name, ids in sorted(old.items())]
    return "\n".join([*parts, OLD_NAMES, table(("Old name", "Check"), names)])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
