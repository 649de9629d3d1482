"""Whether a run that already exists may go on."""

import re
import time
from pathlib import Path

from enderproof.capture.journal.layout import EVENTS, MANIFEST, RunExists

QUIET_S = 1.5
"""A bot in the game writes ten samples a second. The wait also lets a killed run's arena finish its save."""
REACHED = re.compile(rb'"type": ?"stop", ?"reason": ?"reached [^\n]*\n$')


def require_unfinished(folder: Path) -> None:
    events = folder / EVENTS
    if not events.is_file():
        raise RunExists(f"{folder} already exists, and has no journal to go on with. Choose another name.")
    size = events.stat().st_size
    with events.open("rb") as journal:
        journal.seek(max(0, size - 1000))
        if REACHED.search(journal.read()):
            raise RunExists(f"{folder} already holds a finished run. Choose another name.")
    if not (folder / MANIFEST).exists():
        time.sleep(QUIET_S)
    if events.stat().st_size != size:
        raise RunExists(f"{folder} is being played now. Stop that process first, or choose another name.")
