"""Logs as stretches between server starts, each of which serves one world."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from enderproof.analysis.serverlog.records import Entry

DEFAULT_LEVEL = "world"
ALREADY_KILLED = "Found that the dragon has been killed in this world already."

_LEVEL = re.compile(r"""Preparing level "(.+)"|Saving chunks for level '(?:ServerLevel\[(.+)\]|(.+))'/.+""")


@dataclass
class Session:
    level: str | None = None
    entries: list[Entry] = field(default_factory=list)
    """Those that tell something, and the first and last of each file."""

    def serves_other_than(self, names: Container[str]) -> bool:
        """A world keeps no trace of having been served under the default name, so that rules out none."""
        return self.level not in (None, DEFAULT_LEVEL) and self.level not in names


def sessions(entries: Iterable[Entry]) -> list[Session]:
    found = [Session()]
    previous, kept = None, False
    for entry in entries:
        message = entry.message
        new_file = previous is None or previous.path is not entry.path
        if previous and not kept and (new_file or message.type == "start"):
            found[-1].entries.append(previous)
        if message.type == "start":
            found.append(Session())
        if found[-1].level is None and (match := _LEVEL.fullmatch(message.text)) and message.type == "other":
            found[-1].level = re.split(r"[/\\]", match[1] or match[2] or match[3])[-1]
        previous, kept = entry, new_file or message.type != "other" or message.text == ALREADY_KILLED
        if kept:
            found[-1].entries.append(entry)
    if previous and not kept:
        found[-1].entries.append(previous)
    return [session for session in found if session.entries]
