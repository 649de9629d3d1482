"""A policy as the checks see it."""

from collections.abc import Mapping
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
