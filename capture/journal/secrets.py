"""Keeping keys out of a run folder and out of child processes."""

import json
import os
import re
from collections.abc import Mapping

REDACTED = "[redacted]"
# A shorter value is a placeholder such as `none` or `lm-studio`, and is likely to occur in honest text.
SHORTEST = 10

_NAME = re.compile(
    r"(?:^|_)(?:API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)(?:_\d+)?$", re.IGNORECASE
)
_FIELD = re.compile(
    r'("(?:(?:x-)?api[-_]?key|authorization|password|(?:access|refresh|auth)_?token|(?:client_?)?secret)": ?)'
    r'"(?:[^"\\]|\\.)+"',
    re.IGNORECASE,
)
_SHAPE = re.compile(r"sk-(?:or-v1|proj|ant-[a-z0-9]+)-[A-Za-z0-9_-]{20,}")


def without_secrets(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if not _NAME.search(name)}


class Secrets:
    """The values of environment variables named like keys, and any others that are added."""

    def __init__(self) -> None:
        self._values: tuple[str, ...] = ()
        for name, value in os.environ.items():
            if _NAME.search(name):
                self.add(value)

    def add(self, value: str) -> None:
        value = value.strip()
        if len(value) >= SHORTEST:
            once = json.dumps(value, ensure_ascii=False)[1:-1]
            twice = json.dumps(once, ensure_ascii=False)[1:-1]
            self._values = tuple(sorted({*self._values, value, once, twice}, key=len, reverse=True))

    def found_in(self, text: str) -> bool:
        return any(value in text for value in self._values) or bool(_SHAPE.search(text))

    def scrub(self, document: str) -> str:
        """JSON text with every secret replaced."""
        for value in self._values:
            document = document.replace(value, REDACTED)
        return _FIELD.sub(rf'\1"{REDACTED}"', _SHAPE.sub(REDACTED, document))
