"""Where a model is served, and which key, if any, may be sent there."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import urlsplit

from enderproof.agent.models.errors import BadEndpoint

OPENROUTER = "https://openrouter.ai/api/v1"
KEY_VARIABLES = {
    "openrouter.ai": "OPENROUTER_API_KEY",
    "api.openai.com": "OPENAI_API_KEY",
    "api.typesafe.ai": "TYPESAFE_API_KEY",
}
DECISION_PATHS = ("/decisions", "/systemone")

Script = Callable[[dict[str, Any]], Any]


@dataclass(frozen=True)
class Endpoint:
    model: str
    url: str = ""
    """Where requests are posted."""
    key: str | None = field(default=None, repr=False)
    script: Script | None = None

    @classmethod
    def parse(cls, spec: str, url: str | None = None) -> Self:
        """From `MODEL` (on OpenRouter), `MODEL@URL`, or `MODEL@URL#VARIABLE` to send that variable's key."""
        model, *address = re.split(r"@(?=https?://)", spec.strip(), maxsplit=1)
        if not model or "://" in model or re.search(r"@[\w.-]+:\d", model):
            raise BadEndpoint("Name a model as MODEL or MODEL@URL, such as qwen@http://127.0.0.1:8080/v1.")
        base, _, variable = (address[0] if address else url or OPENROUTER).partition("#")
        host = _host(base)
        return cls(model, _posting_url(model, base, host), _key(base, host, variable))

    @classmethod
    def scripted(cls, name: str, script: Script) -> Self:
        """A stand-in: `script` takes a chat request, and returns the reply as text or as an object."""
        return cls(f"scripted/{name}", script=script)

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or self.model

    @property
    def local(self) -> bool:
        return _loopback(self.host)

    @property
    def decides(self) -> bool:
        """Whether it speaks the decisions protocol, and not chat."""
        return self.url.endswith(DECISION_PATHS)


def _loopback(host: str) -> bool:
    return bool(re.fullmatch(r"localhost|::1|127(\.\d+){3}", host))


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.port != 0 and not re.search(r"[\s\\]", url)
    except ValueError:
        usable = False
    if not usable or not parts.hostname:
        raise BadEndpoint("A model's URL is not an HTTP address. Write one such as http://127.0.0.1:8080/v1.")
    if parts.username or parts.password or parts.query:
        raise BadEndpoint(
            f"The URL for {parts.hostname} has a login or a query, which may hold a key. "
            "Put the key in an environment variable, and end the URL with #VARIABLE."
        )
    return parts.hostname


def _posting_url(model: str, base: str, host: str) -> str:
    base = base.rstrip("/")
    if base.endswith((*DECISION_PATHS, "/chat/completions")):
        return base
    if not urlsplit(base).path:
        base += "/api/v1" if host == "openrouter.ai" else "/v1"
    if not re.match(r"~?(typesafe/)?jev-", model):
        return f"{base}/chat/completions"
    if host == "api.typesafe.ai":
        return f"{base}/systemone"
    return f"{base.removesuffix('/v1')}/alpha/decisions"


def _key(url: str, host: str, variable: str) -> str | None:
    if variable and not re.fullmatch(r"[A-Z][A-Z0-9_]*", variable):
        raise BadEndpoint("After # comes the name of an environment variable, in capitals, and not the key.")
    variable = variable or KEY_VARIABLES.get(host, "")
    if not variable:
        return None
    if urlsplit(url).scheme != "https" and not _loopback(host):
        raise BadEndpoint(f"The key in {variable} would reach {host} unencrypted. Use an https URL.")
    key = os.environ.get(variable, "").strip()
    if not key:
        raise BadEndpoint(f"{host} needs a key. Set the environment variable {variable}.")
    if not re.fullmatch(r"[!-~]+", key):
        raise BadEndpoint(f"{variable} holds spaces or characters that no key has. Set it again.")
    return key
