"""Finding out what answers at a server's address."""

import re
import socket
from typing import NamedTuple
from urllib.parse import urlsplit

from enderproof.agent.loop.options import BadOption
from enderproof.analysis.errors import UserError
from enderproof.capture.recorder.ping import status

PRACTICE = re.compile(r"enderproof practice arena, seed (-?\d+)")


class NoServer(UserError):
    """Nothing answers at the server's address."""


class Address(NamedTuple):
    host: str
    port: int
    arena_seed: str | None
    """Set if the server is our arena, whose runs are practice however it was started."""


def reach(server: str) -> Address:
    try:
        parts = urlsplit(f"//{server}")
        if not parts.hostname or parts.path or parts.username:
            raise ValueError(server)
        host, port = parts.hostname, parts.port or 25565
        with socket.create_connection((host, port), timeout=10) as connection:
            named = PRACTICE.search(_description(connection, host, port))
    except ValueError as error:
        raise BadOption(f"{server} is not a server's address. Write one such as 127.0.0.1:25565.") from error
    except OSError as error:
        raise NoServer(
            f"No server answers at {server} ({error.strerror or error}). Start it, or play with --arena."
        ) from error
    return Address(host, port, named[1] if named else None)


def _description(connection: socket.socket, host: str, port: int) -> str:
    """The server list's text. A server with `enable-status=false` hangs up instead."""
    try:
        return str(status(connection, host, port)["description"])
    except (ConnectionError, LookupError, TypeError, ValueError):
        return ""
