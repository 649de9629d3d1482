"""What the recorder asks of a picture source."""

import threading
from collections.abc import Generator
from typing import TYPE_CHECKING, NamedTuple, Protocol

from enderproof.analysis.errors import UserError

if TYPE_CHECKING:
    from av import VideoFrame

WIDTH, HEIGHT, FPS = 960, 540, 20


class CaptureFailed(UserError):
    """The recorder could not start, or stopped before it was told to."""


class Shot(NamedTuple):
    when: float
    """The `time.time()` of the moment shown."""
    picture: "VideoFrame | None"
    """None where nothing changed since the shot before."""


class Source(Protocol):
    name: str
    """`viewer`, `native` or `page`. It may change until the first shot."""
    patience_s: float
    """How long the first shot may take."""

    def shots(self, stop: threading.Event) -> Generator[Shot, None, None]:
        """Runs in a thread of its own, until it is closed, `stop` is set or the view goes away."""
