"""Where an unknown journal keeps the position, the inventory and its changes."""

import re
from functools import partial
from itertools import pairwise
from typing import Any

from enderproof.analysis.dialects.drafting.kinds import Kinds, Section, written
from enderproof.analysis.dialects.drafting.survey import is_number, is_text, slot, word
from enderproof.analysis.dialects.fields import FieldPath, write_path

_DRAGON = "(ender)?(dragon|boss|battle)"
_CHANGE = "(inventory|inv|items?)?(delta|change|diff)s?"
_NOT_OWN = re.compile(
    r"saw|see|near|visible|entit|block|mob|dest|goal|target|home|spawn|dragon|boss|arg|param|input|with|object"
    r"|action|^to$|^from$|veloc|look|dir|rot|waypoint"
)
_NOT_HELD = re.compile(
    r"gain|los[st]|delta|diff|change|add|remov|need|want|usage|token|stat|prob|score|count"
)
_COUNTED = {r"[a-z_]+ ?[x×:=] ?\d+": r'"\1":\2,', r"\d+ ?[x×]? [a-z_]+": r'"\2":\1,'}


def state(kinds: Kinds) -> Section:
    found = _place(kinds)
    found["dimension"] = kinds.name("dimension dim", is_text)
    found["inventory"] = _inventory(kinds)
    health = kinds.find("health hp", lambda value: is_number(value) or is_text(value), dragon_health(kinds))
    values = kinds.survey.values(health) if health else []
    # A health that is often zero is a placeholder, not a death.
    if health and values.count(0) < 0.2 * len(values):
        numeric = all(map(is_number, values))
        found["health"] = written(health) if numeric else {"field": written(health), "match": "([0-9.]+)"}
    return {key: value for key, value in found.items() if value}


def dragon_health(kinds: Kinds) -> FieldPath | None:
    return kinds.find(rf"{_DRAGON}\.?(health|hp)", is_number)


def changes(kinds: Kinds) -> Section:
    """Items gained and lost, logged apart or as one set of signed counts."""
    gained = kinds.name(rf"(inventory|inv|items)?(gained|gains?) {_CHANGE}\.added", _is_items)
    lost = kinds.name(rf"(inventory|inv|items)?(lost|loss|losses) {_CHANGE}\.removed", _is_items)
    signed = kinds.find(rf"{_CHANGE} delta(inventory|inv|items)", _is_counts)
    if gained or lost or not signed:
        return {"gained": gained, "lost": lost}
    counts = f"[(e.key, abs(e.value)) FOR e IN map_entries(as_items({slot(signed)})) IF e.value"
    signs = {"gained": ">", "lost": "<"}
    return {key: {"sql": f"to_json(map_from_entries({counts} {sign} 0]))"} for key, sign in signs.items()}


def _place(kinds: Kinds) -> Section:
    names = "(bot|agent|player|end)?(position|pos)(after)? location loc coords? coordinates xyz at where"
    if position := kinds.name(names, _is_position):
        return {"position": position}
    if x := kinds.find("x (pos|position|loc|bot|player|p)x xpos", is_number):
        siblings = {word(path[-1]): path for path in kinds.survey.fields if path[:-1] == x[:-1]}
        return {axis: written(siblings.get(word(x[-1]).replace("x", axis))) for axis in "xyz"}
    return {"position": written(_by_value(kinds, lambda value: not is_text(value) and _is_position(value)))}


def _inventory(kinds: Kinds) -> Any:
    names = "inventory(after)? inv(after)? items bag backpack carrying carried has"
    if path := kinds.find(names, _is_items) or kinds.find("held holding", _is_stock):
        return _stacks(kinds, path)
    for form, pair in _COUNTED.items():
        if text := kinds.find(names, partial(_begins, form)):
            stack = form.replace("[a-z_]+", "([a-z_]+)").replace(r"\d+", r"(\d+)")
            pairs = f"regexp_replace({slot(text)}, '{stack}[,; ]*', '{pair}', 'g')"
            return {"sql": f"'{{' || rtrim({pairs}, ',') || '}}'"}
    unnamed = _by_value(kinds, _is_stock)
    counts = [value for value in kinds.survey.values(unnamed) if isinstance(value, dict)] if unnamed else []
    # Unlike a set of gauges, an inventory's keys come and go; unlike a step's gains, they mostly stay.
    keys = [frozenset(value) for value in counts]
    lasting = sum(before <= after for before, after in pairwise(keys)) > 0.8 * len(keys)
    named_otherwise = unnamed and _NOT_HELD.search(word(write_path(unnamed)))
    return written(unnamed) if len(set(keys)) > 1 and lasting and not named_otherwise else None


def _stacks(kinds: Kinds, path: FieldPath) -> Any:
    """Stacks with keys of their own are given the usual ones."""
    lists = (value for value in kinds.survey.values(path) if isinstance(value, list) and value)
    stack = next(lists, [None])[0]
    if not isinstance(stack, dict) or {"count", "quantity", "qty"} & set(stack):
        return written(path)
    sql = slot(path)
    for usual, fits in (("name", is_text), ("count", is_number)):
        own = [key for key, value in stack.items() if fits(value) and key not in ("slot", "type", "id")]
        if len(own) == 1 and own[0] != usual and own[0].isalnum():
            sql = f"""replace({sql}, '"{own[0]}":', '"{usual}":')"""
    return {"sql": sql} if sql != slot(path) else written(path)


def _by_value(kinds: Kinds, fits: Any) -> FieldPath | None:
    """The field of any name with such values, if most records have it."""
    others = [path for path in kinds.survey.fields if _NOT_OWN.search(word(write_path(path)))]
    path = kinds.find(".*", fits, *others)
    return path if path and len(kinds.survey.fields[path]) > len(kinds.survey.records) / 2 else None


def _is_position(value: Any) -> bool:
    if isinstance(value, dict):
        return {"x", "z"} <= set(value)
    if isinstance(value, list):
        return len(value) == 3 and all(map(is_number, value))
    return is_text(value) and len(value) < 100 and len(re.findall(r"-?\d+(?:\.\d+)?", value)) == 3


def _begins(form: str, value: Any) -> bool:
    return is_text(value) and bool(re.match(form, value))


def _is_counts(value: Any) -> bool:
    return isinstance(value, dict) and all(map(is_number, value.values()))


def _is_items(value: Any) -> bool:
    return isinstance(value, list) or _is_counts(value)


def _is_stock(value: Any) -> bool:
    return _is_items(value) and not _is_position(value)
