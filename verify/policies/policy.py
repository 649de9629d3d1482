"""A policy as the checks see it."""

import difflib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from enderproof.analysis.errors import UserError

if TYPE_CHECKING:
    from enderproof.verify.checks.check import Check


class BadPolicy(UserError):
    """A policy cannot be read, or names something that does not exist."""


@dataclass(frozen=True)
class Policy:
    name: str = "custom"
    description: str = ""
    checks: tuple[str, ...] = ()
    """Groups and ids to run."""
    skip: frozenset[str] = frozenset()
    require: frozenset[str] = frozenset({"journal"})
    """Witnesses without which the run is unproven."""
    must_win: bool = True
    """Whether a run without a kill fails. If not, the kill is checked only where the run claims one."""
    pins: Mapping[str, Any] = field(default_factory=dict)
    limits: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By check id, then by the name of the limit."""
    warnings: frozenset[str] = frozenset()
    """Ids of the checks that are reported without deciding the verdict."""
    rules: "tuple[Check, ...]" = ()
    file: Path | None = None

    @property
    def reads_records(self) -> bool:
        """A user's Python check may read whole records, which a lean run does not keep."""
        return any(rule.group != "rules" for rule in self.rules)


def known(names: Iterable[Any], allowed: Collection[str], what: str) -> None:
    """Refuses the first name that is not allowed, and suggests the nearest."""
    for name in names:
        if not isinstance(name, str) or name not in allowed:
            near = difflib.get_close_matches(str(name), allowed, 1)
            choices = f"Use one of: {', '.join(sorted(allowed))}." if allowed else "It has none."
            raise BadPolicy(f"Unknown {what} {name!r}. " + (f"Did you mean {near[0]}?" if near else choices))
