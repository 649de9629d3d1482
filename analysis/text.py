"""Times and untrusted text, as people read them."""

import re
from collections.abc import Iterable
from itertools import count

from enderproof.analysis.errors import UserError

# C0 and C1 controls, line separators, bidirectional overrides and lone surrogates.
_STEERING = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# CI runners obey `##[name]` anywhere in a line, and `::name` wherever wrapping may start one.
_CI_COMMAND = re.compile(
    r"#(?=#(vso)?\[)|:(?=:(error|warning|notice|debug|(end)?group|echo|(add|set|save|stop|remove)-))", re.I
)
_CLOCK = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+(?:\.\d*)?)")


def clock(seconds: float | None, digits: int = 1) -> str:
    """`100.2` as `1:40.2`, with hours where there are any."""
    if seconds is None:
        return "unknown"
    whole, fraction = divmod(round(abs(seconds) * 10**digits), 10**digits)
    hours, minutes, rest = whole // 3600, whole // 60 % 60, whole % 60
    text = f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"
    sign = "-" if seconds < 0 and (whole or fraction) else ""
    return f"{sign}{text}.{fraction:0{digits}}" if digits else sign + text


def parse_clock(value: str | float) -> float:
    """Seconds from `100.2`, `1:40.2` or `1:02:03`."""
    if not isinstance(value, str):
        return float(value)
    match = _CLOCK.fullmatch(value.strip())
    if not match:
        raise UserError(f"{value!r} is not a time. Write seconds, M:SS or H:MM:SS, such as 1:40.2.")
    hours, minutes, seconds = (float(part or 0) for part in match.groups())
    return hours * 3600 + minutes * 60 + seconds


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 step`, `1,200 steps`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def plain(value: object, limit: int | None = None) -> str:
    """One line that cannot steer a terminal or a CI runner, cut to `limit` characters."""
    text = str(value)
    if limit is not None and len(text) > limit:
        text = text[: limit - 1] + "…"
    text = _STEERING.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)
    return _CI_COMMAND.sub(r"\g<0> ", text)


def distinct(names: Iterable[str]) -> list[str]:
    """The names in order, with a number after each one that is already taken."""
    taken: dict[str, None] = {}
    for name in names:
        numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
        taken[next(free for free in numbered if free not in taken)] = None
    return list(taken)
