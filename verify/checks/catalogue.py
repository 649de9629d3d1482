"""Every built-in check and witness."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

from enderproof.verify import checks
from enderproof.verify.case import Witness
from enderproof.verify.checks.check import Check


@cache
def _members() -> list[object]:
    names = sorted(module.name for module in pkgutil.iter_modules(checks.__path__))
    return [value for name in names for value in vars(import_module(f"{checks.__name__}.{name}")).values()]


def all_checks() -> dict[str, Check]:
    return {member.id: member for member in _members() if isinstance(member, Check)}


def all_witnesses() -> dict[str, Witness[Any]]:
    needed = [witness for one in all_checks().values() for witness in one.needs]
    return {member.name: member for member in (*_members(), *needed) if isinstance(member, Witness)}
