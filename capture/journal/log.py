"""The journal file: whole lines, numbered and in order, from any thread or process."""

import json
import mmap
import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from enderproof.capture.journal.encoding import encode, stamp
from enderproof.capture.journal.layout import CannotWrite
from enderproof.capture.journal.locking import lock, unlock


class Log:
    """Each line is one unbuffered write, so a killed process loses nothing that it had written."""

    def __init__(self, path: Path, *, keep_clock: bool = False) -> None:
        self.path = path
        self.seq = 0
        self._file = path.open("a+b", buffering=0)
        self._turn = threading.RLock()
        self._held = False
        self._size = 0
        self._lost = 0
        self._last_wall = 0.0
        self._opened = time.monotonic()
        with self.exclusive():
            last = self._catch_up(repair=False)
        if keep_clock and last:
            self._opened -= last.get("mono", 0) + time.time() - self._last_wall

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        with self._turn:
            if self._held:
                yield
                return
            lock(self._file.fileno())
            try:
                self._held = True
                yield
            finally:
                self._held = False
                unlock(self._file.fileno())

    def append(self, body: str, when: float | None = None) -> None:
        """Writes the JSON object `body` under the next number."""
        with self.exclusive():
            try:
                if os.fstat(self._file.fileno()).st_size != self._size:
                    self._catch_up(repair=True)
                if self._lost:
                    self._own(
                        "error", error=f"{self._lost} events were lost: the journal could not be written"
                    )
                    self._lost = 0
                self._line(body, when)
            except OSError as error:
                self._lost += 1
                raise CannotWrite(
                    f"Cannot write {self.path}: {error.strerror}. The journal is whole up to event "
                    f"{self.seq}. Free some space, then resume the run."
                ) from error

    def records(self, *types: str) -> list[dict[str, Any]]:
        """The events of these types so far."""
        wanted = re.compile(rb'"type": ?"(?:%s)"' % "|".join(map(re.escape, types)).encode())
        found = []
        with self._contents() as data:
            end = 0
            while match := wanted.search(data, end):
                start, end = (
                    data.rfind(b"\n", 0, match.start()) + 1,
                    data.find(b"\n", match.end()) + 1 or len(data),
                )
                if (record := _parse(data[start:end])) and record.get("type") in types:
                    found.append(record)
        return found

    def sync(self) -> None:
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()

    def _own(self, type: str, **keys: Any) -> None:
        self._line(encode({"actor": "agent", "type": type, **keys}), None)

    def _line(self, body: str, when: float | None) -> None:
        now = time.time()
        wall = now if when is None else min(now, max(when, self._last_wall))
        mono = max(0.0, time.monotonic() - self._opened - (now - wall))
        head = f'{{"seq":{self.seq + 1},"time":"{stamp(wall)}","mono":{mono:.3f},'
        self._put(f"{head}{body[1:]}\n".encode(errors="replace"))
        self.seq += 1
        self._last_wall = wall

    def _put(self, data: bytes) -> None:
        try:
            done = 0
            while done < len(data):
                done += self._file.write(data[done:])
        except OSError:
            self._file.truncate(self._size)
            raise
        self._size += len(data)

    def _catch_up(self, *, repair: bool) -> dict[str, Any] | None:
        """Reads the last event that another process wrote, and ends the line if that process died in it."""
        with self._contents() as data:
            size, last, end = len(data), None, len(data)
            tail = data[data.rfind(b"\n") + 1 :]
            while end > 0 and last is None:
                start = data.rfind(b"\n", 0, end) + 1
                last, end = _parse(data[start:end]), start - 1
            torn = repair and bool(tail.strip()) and _parse(tail) is None
            line = 1 + sum(data[at : at + 2**20].count(b"\n") for at in range(0, size, 2**20)) if torn else 0
        if last:
            self.seq = last["seq"]
            self._last_wall = datetime.fromisoformat(last["time"]).timestamp()
        if repair or not tail:
            self._size = size
        if repair and tail:
            self._put(b"\n")
        if torn:
            self._own("torn_line", line=line)
        return last

    @contextmanager
    def _contents(self) -> Iterator[bytes | mmap.mmap]:
        with self.exclusive():
            if os.fstat(self._file.fileno()).st_size == 0:
                yield b""
            else:
                with mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                    yield data


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        record = json.loads(line)
    except ValueError:
        return None
    return record if isinstance(record, dict) and {"seq", "time"} <= record.keys() else None
