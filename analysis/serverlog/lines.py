"""One log file as timed messages."""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from enderproof.analysis.errors import OverLimit
from enderproof.analysis.files import BadFile
from enderproof.analysis.serverlog.messages import LONGEST, Message, classify

LOG_LIMIT = 256 * 2**20
LINE_COUNT_LIMIT = 5_000_000
DAY = 86_400

# Summer time sets a clock back by an hour; a longer step back is the next day.
_LONGEST_STEP_BACK = 3_700
# Threads write a little out of order, even across midnight.
_JITTER = 5

_LINE = re.compile(
    rb"^(?:\xef\xbb\xbf)?(?:\x1b\[[\d;]{0,20}[mK]|[>\r ]){0,8}"
    rb"\[(?:[\w.-]{8,12}[ T])?([01]\d|2[0-3]):([0-5]\d):([0-5]\d)(?:[.,]\d{1,9})?"
    rb"(?: ([A-Z]{4,5})\]:"  # Paper's console
    rb"|\] \[([^\n]{1,100}?)/([A-Z]{4,5})\]"
    rb"(?::| \([^)\n]{1,200}\):?| \[[^\]\n]{1,200}\]:))"  # vanilla, Fabric, Forge
    rb" ?([^\n]{0,%d})" % (4 * LONGEST),
    re.MULTILINE,
)
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
# A client's own threads repeat what its integrated server has logged.
_SERVER_THREADS = (b"Server thread", b"Async Chat Thread", b"Region Scheduler Thread")


class Line(NamedTuple):
    number: int
    seconds: int
    """From the midnight before the file's first line, on the server's own clock."""
    message: Message


def read_log(path: Path) -> bytes:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(LOG_LIMIT + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadFile(
            f"Cannot read the server log {path.name} ({error}). Restore it from the server."
        ) from error
    if len(content) > LOG_LIMIT:
        raise OverLimit(
            f"{path.name} is over the limit of {LOG_LIMIT >> 20} MiB for one server log. Split it."
        )
    if content.count(b"\n") > LINE_COUNT_LIMIT:
        raise OverLimit(f"{path.name} is over the limit of {LINE_COUNT_LIMIT:,} lines for one log. Split it.")
    return content


def timed_lines(content: bytes, players: set[str]) -> Iterator[Line]:
    """Every line that has a time. Those who join are added to `players`."""
    number, counted, midnight, previous = 1, 0, 0, None
    for match in _LINE.finditer(content):
        hour, minute, second, console_level, thread, level, raw = match.groups()
        number += content.count(b"\n", counted, match.start())
        counted = match.start()
        seconds = midnight + int(hour) * 3600 + int(minute) * 60 + int(second)
        if previous is not None and seconds < previous - _LONGEST_STEP_BACK:
            midnight += DAY
            seconds += DAY
        elif previous is not None and seconds > previous + DAY - _JITTER:
            seconds -= DAY
        previous = seconds
        text = raw.decode("utf-8", "replace")
        text = (_COLOUR.sub("", text) if "\x1b" in text else text).rstrip()
        text = text.removeprefix("System chat: ")  # as the newest versions mark what players are shown
        if (console_level or level) != b"INFO" or (thread and not thread.startswith(_SERVER_THREADS)):
            yield Line(number, seconds, Message("other", text[:LONGEST]))
            continue
        # A file that begins at midnight does not show who joined, so only `/say` needs a known name.
        message = classify(text, players if text.startswith("[") else None)
        if message.type == "join" and message.player:
            players.add(message.player)
        yield Line(number, seconds, message)
