"""The files beside a world: operators, properties and known names."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from enderproof.analysis.errors import UserError
from enderproof.analysis.files import BadFile, inside, read_bytes, read_json
from enderproof.verify.witnesses.nbt import pick

_PROPERTY = re.compile(r"\s*([^#!\s=:][^\s=:]*)\s*[=:]?\s*(.*)")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")


class Account(NamedTuple):
    name: str | None
    uuid: str | None

    def __str__(self) -> str:
        return self.name or self.uuid or "someone unnamed"


class Properties(NamedTuple):
    file: Path
    values: dict[str, str]
    lines: dict[str, int]

    @property
    def hides_remote_commands(self) -> bool:
        """The server logs what the remote console does only as it tells the operators."""
        return (
            self.values.get("enable-rcon") == "true" and self.values.get("broadcast-rcon-to-ops") == "false"
        )


def read_accounts(path: Path) -> list[Account]:
    """`ops.json` and the like. The server reads an empty file as an empty list."""
    entries = read_json(path) if read_bytes(path).strip() else []
    if not isinstance(entries, list):
        raise BadFile(f"{path.name} is not a JSON list. Restore it from the server.")
    return [
        Account(pick(entry, str, "name") or pick(entry, str), pick(entry, str, "uuid")) for entry in entries
    ]


def known_names(server: Path | None) -> dict[str, str]:
    """Player names by id. They only label players, so a damaged list costs nothing else."""
    names: dict[str, str] = {}
    if server is None:
        return names
    for file in ("whitelist.json", "ops.json", "usercache.json"):
        with suppress(UserError):
            accounts = read_accounts(inside(server, file))
            names |= {account.uuid: account.name for account in accounts if account.uuid and account.name}
    return names


def read_properties(server: Path | None) -> Properties | None:
    if server is None or not (server / "server.properties").is_file():
        return None
    found = Properties(inside(server, "server.properties"), {}, {})
    for number, line in enumerate(read_bytes(found.file).decode("utf-8-sig", "replace").split("\n"), 1):
        if match := _PROPERTY.fullmatch(line.rstrip()):
            found.values[match[1]] = _ESCAPE.sub(lambda one: one[2] or chr(int(one[1], 16)), match[2])
            found.lines[match[1]] = number
    return found
