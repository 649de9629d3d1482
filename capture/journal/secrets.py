"""Keeping keys out of a run folder and out of child processes."""

import json
import re
from collections.abc import Mapping
from typing import Any

from enderproof.analysis.sharing.secrets import (
    KEY_SHAPE,
    ORDINARY,
    REDACTED,
    SECRET_FIELD,
    SECRET_VARIABLE,
    environment_secrets,
)

_FIELD = re.compile(rf"(?:{SECRET_FIELD})$", re.I)
_FIELD_IN_JSON = re.compile(rf'(?:{SECRET_FIELD})":"')
# An identifier such as `hf_tokenizer_from_pretrained` has an issuer's prefix too, but no digit.
_SHAPE = re.compile(rf"(?<![A-Za-z0-9])(?=[A-Za-z_-]{{0,80}}\d)(?:{KEY_SHAPE})")


def without_secrets(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if not SECRET_VARIABLE.search(name)}


class Secrets:
    """The values of environment variables that are named like keys, and any others that are added."""

    def __init__(self) -> None:
        self._values: tuple[str, ...] = ()
        for value in environment_secrets():
            self.add(value)

    def add(self, value: str) -> None:
        value = value.strip()
        if not ORDINARY.fullmatch(value):
            escaped = json.dumps(value, ensure_ascii=False)[1:-1]
            self._values = tuple(sorted({*self._values, value, escaped}, key=len, reverse=True))

    def found_in(self, text: str) -> bool:
        return any(value in text for value in self._values) or bool(_SHAPE.search(text))

    def scrub(self, document: str) -> str:
        """Compact JSON text with every secret replaced."""
        if self.found_in(document) or _FIELD_IN_JSON.search(document.lower()):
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
                if isinstance(item, str) and _FIELD.search(key)
                else self._without(item)
                for key, item in value.items()
            }
        return value
