"""The names in a run folder, and what can go wrong with one."""

from enderproof.analysis.errors import UserError

FORMAT = "enderproof/1"
EVENTS = "events.jsonl"
CONFIG = "run-config.json"
SOURCE = "source"
VICTORY = "victory.json"
VIDEO = "full-playthrough.mp4"
MANIFEST = "manifest.json"


class RunExists(UserError):
    """The folder already holds a run."""


class CannotResume(UserError):
    """Going on would make the run's frozen claims untrue."""


class CannotWrite(UserError):
    """The disk is full, or the folder is read-only."""
