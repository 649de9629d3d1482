"""A JSON column's value as Python objects."""

import json
import re
from itertools import accumulate
from math import isfinite
from typing import Any

DEEPEST = 100
_NOT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^"\[\]{}]++')


def decoded(text: str | None) -> Any:
    """A value nested deeper than Python can walk stays text. NaN and infinity become None."""
    if text and text.count("[") + text.count("{") > DEEPEST:
        depths = accumulate(1 if bracket in "[{" else -1 for bracket in _NOT_BRACKETS.sub("", text))
        if any(depth > DEEPEST for depth in depths):
            return text
    return json.loads(text or "null", parse_constant=_finite, parse_float=_finite)


def _finite(text: str) -> float | None:
    number = float(text)
    return number if isfinite(number) else None
