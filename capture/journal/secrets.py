"""Keeping keys out of a run folder and out of child processes."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any

REDACTED = "[redacted]"

_VARIABLE = re.compile(r"(?:^|_)(?:API)?(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)(?:_\d+)?$", re.I)
_FIELD = re.compile(
    r"[\w-]*(?:api[-_]?key|password|secret|(?:access|refresh|auth)[-_]?token)|authorization", re.I
)
_FIELD_ENDINGS = ('apikey":', '_key":', '-key":', 'password":', 'secret":', 'token":', 'authorization":')
_SHAPE = re.compile(r"sk-(?:or-v1|proj|ant-[a-z0-9]+)-[A-Za-z0-9_-]{20,}")
# Placeholders and weak passwords, such as `none` or `minecraft`, also occur in honest evidence.
_ORDINARY = re.compile(r".{0,7}|[a-z_]{0,11}|-?\d+")


def without_secrets(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if not _VARIABLE.search(name)}


class Secrets:
    """The values of environment variables that are named like keys, and any others that are added."""

    def __init__(self) -> None:
        self._values: tuple[str, ...] = ()
        for name, value in os.environ.items():
            if _VARIABLE.search(name):
                self.add(value)

    def add(self, value: str) -> None:
        value = value.strip()
        if not _ORDINARY.fullmatch(value):
            escaped = json.dumps(value, ensure_ascii=False)[1:-1]
            self._values = tuple(sorted({*self._values, value, escaped}, key=len, reverse=True))

    def found_in(self, text: str) -> bool:
        return any(value in text for value in self._values) or bool(_SHAPE.search(text))

    def scrub(self, document: str) -> str:
        """Compact JSON text with every secret replaced."""
        lowered = document.lower()
        if self.found_in(document) or any(ending in lowered for ending in _FIELD_ENDINGS):
            return json.dumps(self._without(json.loads(document)), ensure_ascii=False, separators=(",", ":"))
        return document

    def redact(self, text: str) -> str:
        for value in self._values:
            text = text.replace(value, REDACTED)
        return _SHAPE.sub(REDACTED, text)

    def _without(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.redact(value)
        if isinstance(value, list):
            return [self._without(item) for item in value]
        if isinstance(value, dict):
            return {
                self.redact(key): REDACTED
                if isinstance(item, str) and _FIELD.fullmatch(key)
                else self._without(item)
                for key, item in value.items()
            }
        return value
