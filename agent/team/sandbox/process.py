"""One program, from its start to the death of its process."""

import json
import os
import queue
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from enderproof.agent.node import runtime

HERE = Path(__file__).resolve().parent
HEAP_MB = 256
MESSAGE_LIMIT = 2**18
CALL_LIMIT = 2000
TEXT_LIMIT = 4000
GRACE_S = 5
"""How long past its limit a process has to start, stop itself and report, before it is killed."""

Serve = Callable[[str, list[Any], float], Any]
"""Takes a call's name, its arguments and the seconds left. Raising `CallFailed` throws in the program."""


class CallFailed(Exception):
    """What a program asked for could not be done."""


@dataclass(frozen=True)
class Kept:
    """What one program leaves to the next: the source of functions, and JSON values."""

    helpers: dict[str, str] = field(default_factory=dict)
    state: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Ran:
    timed_out: bool = False
    output: str | None = None
    result: str | None = None
    error: str | None = None
    kept: Kept | None = None
    """None if the program ended without saying."""


def start(*script: str | Path) -> subprocess.Popen[bytes]:
    """Node with no environment, which may read this folder alone, and may write and start nothing."""
    limits = [
        "--permission",
        f"--allow-fs-read={HERE / 'host.js'}",
        f"--allow-fs-read={HERE / 'globals.js'}",
        "--disallow-code-generation-from-strings",
        "--frozen-intrinsics",
        "--preserve-symlinks-main",
        f"--max-old-space-size={HEAP_MB}",
    ]
    return subprocess.Popen(
        [runtime.node(), *limits, *script],
        cwd=HERE,
        # Node cannot start on Windows without this one variable.
        env={name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def run_program(
    code: str,
    kept: Kept,
    seconds: float,
    calls: Iterable[str],
    serve: Serve,
    stop: threading.Event,
    given: Mapping[str, Any] | None = None,
) -> Ran:
    """Serves the program's calls one at a time. When this returns, the program no longer exists."""
    deadline = time.monotonic() + seconds
    opening = {**(given or {}), **vars(kept), "code": code, "seconds": seconds, "calls": list(calls)}
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    outbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    outbox.put(opening)
    process = start(HERE / "host.js")
    # Pipes block, and a program in an endless loop reads nothing, so each has a thread.
    pumps = [threading.Thread(target=_read, args=(process, inbox), daemon=True)]
    pumps += [threading.Thread(target=_write, args=(process, outbox), daemon=True)]
    try:
        for pump in pumps:
            pump.start()
        while not stop.is_set():
            try:
                message = _parse(inbox.get(timeout=0.05))
            except queue.Empty:
                if time.monotonic() > deadline + GRACE_S:
                    return Ran(timed_out=True)
                continue
            if isinstance(message, Ran):
                return message
            with suppress(TimeoutError):
                outbox.put(_answer(serve, *message, deadline))
        return Ran(error="The run stopped")
    finally:
        process.kill()
        process.wait()
        outbox.put(None)


def _answer(serve: Serve, name: str, args: list[Any], deadline: float) -> dict[str, Any]:
    """Past the deadline nothing is served and nothing answered."""
    answer: dict[str, Any] = {}
    if (left := deadline - time.monotonic()) > 0:
        try:
            answer["value"] = serve(name, args, left)
        except CallFailed as error:
            answer["error"] = f"{name}: {error}"
    if time.monotonic() >= deadline - 0.01:
        raise TimeoutError
    return answer


def _parse(line: bytes) -> tuple[str, list[Any]] | Ran:
    try:
        message = json.loads(line, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        message = None
    match message:
        case {"call": str(name), "args": list(args)}:
            return name, args
        case {"end": dict(end)}:
            texts = {
                key: str(end[key])[-2 * TEXT_LIMIT :] for key in ("output", "result", "error") if end.get(key)
            }
            return Ran(end.get("timed_out") is True, **texts, kept=_kept(end))
    limits = f"{HEAP_MB} MB of memory, {CALL_LIMIT} calls, or {MESSAGE_LIMIT >> 10} kB in one call or kept"
    return Ran(error=f"The program's process ended. It may have passed a limit: {limits}")


def _kept(end: dict[str, Any]) -> Kept | None:
    match end:
        case {"helpers": dict(helpers), "state": dict(state)} if _shallow(state):
            return Kept({name: str(source) for name, source in helpers.items()}, state)
    return None


def _shallow(value: Any, levels: int = 32) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return levels > 0 and all(_shallow(item, levels - 1) for item in inner)


def _read(process: subprocess.Popen[bytes], inbox: queue.SimpleQueue[bytes]) -> None:
    assert process.stdout
    with process.stdout as pipe:
        for _ in range(CALL_LIMIT + 1):
            if not (line := pipe.readline(MESSAGE_LIMIT)).endswith(b"\n"):
                break
            inbox.put(line)
    inbox.put(b"")


def _write(process: subprocess.Popen[bytes], outbox: queue.SimpleQueue[Any]) -> None:
    assert process.stdin
    with suppress(OSError), process.stdin as pipe:
        for message in iter(outbox.get, None):
            pipe.write(json.dumps(message).encode() + b"\n")
            pipe.flush()
