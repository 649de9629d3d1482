"""Finding out what answers at a server's address."""

import json
import re
import socket
import struct
from typing import BinaryIO, NamedTuple
from urllib.parse import urlsplit

from enderproof.agent.loop.options import BadOption
from enderproof.analysis.errors import UserError

STATUS_LIMIT = 2**18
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
    # The handshake names no protocol version and asks for the status state. The request is an empty packet 0.
    handshake = b"\0\0" + _sized(host.encode()) + struct.pack(">H", port) + b"\1"
    try:
        connection.sendall(_sized(handshake) + _sized(b"\0"))
        with connection.makefile("rb") as reply:
            *_, size = (_varint(reply) for _ in range(3))
            return str(json.loads(reply.read(min(size, STATUS_LIMIT)))["description"])
    except (ConnectionError, LookupError, TypeError, ValueError):
        return ""


def _sized(data: bytes) -> bytes:
    size = len(data)
    return bytes([size] if size < 128 else [size & 127 | 128, size >> 7]) + data


def _varint(reply: BinaryIO) -> int:
    value = 0
    for shift in range(0, 35, 7):
        byte = reply.read(1)[0]
        value |= (byte & 127) << shift
        if byte < 128:
            break
    return value
