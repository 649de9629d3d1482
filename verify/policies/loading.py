"""Reads a policy file, and refuses anything in it that would silently do nothing."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from enderproof.analysis.files import BadFile, StrPath, read_toml
from enderproof.verify.checks.catalogue import all_checks, all_witnesses
from enderproof.verify.checks.check import Check
from enderproof.verify.policies.policy import BadPolicy, Policy, known
from enderproof.verify.policies.rules import parse_rule

BUILTIN = Path(__file__).parent
KEYS: dict[str, Any] = {
    "name": str,
    "description": str,
    "extends": str,
    "checks": list[str],
    "skip": list[str],
    "require": list[str],
    "must_win": bool,
    "pins": dict,
    "limits": dict,
    "severity": dict,
    "rules": list[dict],  # type: ignore[type-arg]
}
PINS: dict[str, Any] = {
    "seed": str | int,
    "version": str,
    "difficulty": Literal["peaceful", "easy", "normal", "hard"],
    "game_mode": Literal["survival", "creative", "adventure", "spectator"],
    "planner": str,
    "controller": str,
    "strategy": str,
    "recorder": str,
    "requires_nether": bool,
    "requires_eyes": bool,
    "camera_rate": float,
    "camera_acceleration": float,
}
ALWAYS = "dialect-reviewed"
"""No policy can switch this check off, since a guessed mapping must not verify anything."""
_WORDS = {
    str: "text in quotes",
    int: "a whole number from 0",
    float: "a number from 0",
    bool: "true or false",
    dict: "a table",
}


def builtin_names() -> list[str]:
    return sorted(path.stem for path in BUILTIN.glob("*.toml"))


def load_policy(choice: StrPath | Policy = "speedrun", checks: Iterable[Check] = ()) -> Policy:
    """A built-in policy by name, or a user's by path. `checks` are added to it, and it may tune them."""
    added = tuple(checks)
    if isinstance(choice, Policy):
        return _with_rules(choice, added)
    return _load(choice, Path(), added, ())


def selected(policy: Policy) -> list[Check]:
    """The checks that a policy runs, in the order in which it names them."""
    built_in = all_checks().values()
    named = [one for name in policy.checks for one in built_in if name in (one.id, one.group)]
    kept = [one for one in (*named, *policy.rules) if not policy.skip & {one.id, one.group}]
    return list({one.id: one for one in (*kept, all_checks()[ALWAYS])}.values())


def _load(choice: StrPath, beside: Path, added: tuple[Check, ...], children: tuple[Path, ...]) -> Policy:
    built_in = choice in builtin_names()
    path = BUILTIN / f"{choice}.toml" if built_in else beside / choice
    if not path.is_file():
        raise BadPolicy(f"No policy {choice}. Name a TOML file or one of: {', '.join(builtin_names())}.")
    if path.resolve() in children:
        raise BadPolicy(f"{path.name} extends itself. Extend a built-in policy instead.")
    try:
        data = read_toml(path)
        _typed(data, KEYS, "key")
        # A file that only tunes or adds must not drop every other check.
        parent = data.get("extends", None if "checks" in data else "speedrun")
        if parent is None:
            base = _with_rules(Policy(), added)
        else:
            base = _load(parent, path.parent, added, (*children, path.resolve()))
        policy = _extend(base, data)
    except BadFile as error:
        raise BadPolicy(str(error)) from error
    except BadPolicy as error:
        raise BadPolicy(f"{path.name}: {error}") from error
    name = data.get("name", path.stem)
    return replace(policy, name=name, file=None if built_in else path.absolute())


def _extend(base: Policy, data: dict[str, Any]) -> Policy:
    base = _with_rules(base, map(parse_rule, data.get("rules", ())))
    checks = all_checks() | {rule.id: rule for rule in base.rules}
    names = {*checks, *(one.group for one in checks.values())}
    more, skip = data.get("checks", []), data.get("skip", [])
    severity = {rule["id"]: rule["severity"] for rule in data.get("rules", ()) if "severity" in rule}
    severity |= data.get("severity", {})
    known([*more, *skip, *severity], names, "check or group")
    known(severity.values(), ("error", "warning"), "severity")
    if ALWAYS in (*skip, *severity):
        raise BadPolicy(f"{ALWAYS} cannot be switched off. Review the dialect and pass it with --dialect.")
    known(data.get("require", ()), {"journal", *all_witnesses()}, "witness")
    _typed(data.get("pins", {}), PINS, "pin")
    pins = {key: _seed(value) if key == "seed" else value for key, value in data.get("pins", {}).items()}
    policy = replace(
        base,
        description=data.get("description", ""),
        checks=(*base.checks, *more),
        skip=(base.skip - set(more)) | set(skip),
        require=frozenset({"journal", *data.get("require", base.require)}),
        must_win=data.get("must_win", base.must_win),
        pins={**base.pins, **pins},
        limits=_limits(base.limits, data.get("limits", {}), checks),
        warnings=_warnings(base.warnings, severity, checks.values()),
    )
    running = {one.id for one in selected(policy)}
    if idle := sorted(set(data.get("limits", ())) - running):
        raise BadPolicy(f"It sets limits for {idle[0]}, which it does not run. Add that id to `checks`.")
    if running == {ALWAYS}:
        raise BadPolicy('It runs no check. Add `extends = "speedrun"`, or list some in `checks`.')
    return policy


def _with_rules(policy: Policy, rules: Iterable[Check]) -> Policy:
    kept = list(policy.rules)
    for rule in rules:
        if not isinstance(rule, Check):
            raise BadPolicy(f"{rule!r} is not a check. Decorate the function with @check().")
        if any(rule.id in (one.id, one.group) for one in (*all_checks().values(), *kept)):
            raise BadPolicy(f"The id {rule.id} is taken. Choose another.")
        kept.append(rule)
    return replace(policy, rules=tuple(kept))


def _limits(
    inherited: Mapping[str, Mapping[str, Any]], given: dict[str, Any], checks: Mapping[str, Check]
) -> dict[str, Mapping[str, Any]]:
    known(given, checks, "check under [limits]")
    for name, limits in given.items():
        if not isinstance(limits, dict):
            raise BadPolicy(f"Limits go in a table of their own. Write [limits.{name}], then the limits.")
        hints = get_type_hints(checks[name].function) if checks[name].limits else {}
        _typed(limits, {key: hints.get(key, Any) for key in checks[name].limits}, f"limit of {name}")
    return {name: {**inherited.get(name, {}), **given.get(name, {})} for name in (*inherited, *given)}


def _warnings(inherited: frozenset[str], severity: dict[str, str], checks: Iterable[Check]) -> frozenset[str]:
    def level(one: Check) -> str:
        return severity.get(one.id) or severity.get(one.group) or ("warning" if one.id in inherited else "")

    return frozenset(one.id for one in checks if level(one) == "warning" and one.id != ALWAYS)


def _seed(value: str | int) -> str:
    if not re.fullmatch(r"-?[0-9]{1,19}", str(value)):
        raise BadPolicy(f"The seed {value!r} is not a whole number. Give the number that /seed shows.")
    return str(int(value))


def _typed(table: dict[str, Any], kinds: dict[str, Any], what: str) -> None:
    known(table, kinds, what)
    for key, value in table.items():
        if not _fits(value, kinds[key]):
            raise BadPolicy(f"`{key}` cannot be {value!r}. Give {_describe(kinds[key])}.")


def _fits(value: Any, kind: Any) -> bool:
    origin, parts = get_origin(kind), get_args(kind)
    if kind == str | int:
        return type(value) in parts
    if origin in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin is not None:
        return isinstance(value, list) and all(_fits(item, parts[0]) for item in value)
    if kind in (int, float):
        return type(value) in (int, kind) and not math.isnan(value) and value >= 0
    return kind is Any or isinstance(value, kind)


def _describe(kind: Any) -> str:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return " or ".join(_describe(part) for part in parts if part is not NoneType)
    if origin is Literal:
        return f"one of {', '.join(map(str, parts))}"
    return _WORDS.get(kind, str(kind)) if origin is None else f"a list, each item {_describe(parts[0])}"
