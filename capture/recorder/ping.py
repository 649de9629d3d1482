"""Asking a server what the game's server list would show of it."""

import json
import socket
import struct
from typing import Any, BinaryIO

STATUS_LIMIT = 2**18


def status(connection: socket.socket, host: str, port: int) -> Any:
    # The handshake names no protocol version and asks for the status state. The request is an empty packet 0.
    handshake = b"\0\0" + _sized(host.encode()) + struct.pack(">H", port) + b"\1"
    connection.sendall(_sized(handshake) + _sized(b"\0"))
    with connection.makefile("rb") as reply:
        *_, size = (_varint(reply) for _ in range(3))
        return json.loads(reply.read(min(size, STATUS_LIMIT)))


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
