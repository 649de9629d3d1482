"""One capture: a source, a video file, and the journal's events about them."""

import itertools
import math
import queue
import threading
import time
import uuid
from contextlib import closing, suppress
from pathlib import Path
from typing import Self

from enderproof.analysis.errors import UserError
from enderproof.capture.journal.encoding import stamp
from enderproof.capture.journal.layout import VIDEO
from enderproof.capture.journal.writer import Journal
from enderproof.capture.recorder.film import Film
from enderproof.capture.recorder.source import FPS, HEIGHT, WIDTH, CaptureFailed, Shot, Source

VIEW_JS = Path(__file__).parent / "view" / "index.js"
"""The module whose `serve(bot, options)` shows a Mineflayer bot's view to either source."""

HEARTBEAT_S = 5


class Recorder:
    """Records `source` into the journal's folder. Entering the `with` block waits for the first frame.

    A source that gives no picture for `stall_s` seconds has failed.
    """

    def __init__(
        self, journal: Journal, source: Source, *, actor: str = "agent", stall_s: float = 10
    ) -> None:
        names = (f"{Path(VIDEO).stem}-{number}.mp4" for number in itertools.count(2))
        paths = (journal.folder / name for name in itertools.chain([VIDEO], names))
        self.path = next(path for path in paths if not path.exists())
        self.frames = 0
        self.failure: str | None = None
        self._journal, self._source, self._actor, self._stall_s = journal, source, actor, stall_s
        self._id = uuid.uuid4().hex[:8]
        self._until = math.inf
        self._shots: queue.Queue[Shot | Exception | None] = queue.Queue(maxsize=2 * FPS)
        self._rolling, self._done = threading.Event(), threading.Event()
        self._threads = [threading.Thread(target=work, daemon=True) for work in (self._write, self._capture)]

    @property
    def recording(self) -> bool:
        return self._rolling.is_set() and not self._done.is_set()

    def start(self) -> None:
        for thread in self._threads:
            thread.start()
        try:
            while not self._rolling.wait(0.05):
                self.check()
        except BaseException:
            self._done.set()
            self.stop()
            raise

    def check(self) -> None:
        """Raises `CaptureFailed` if the capture ended before `stop`."""
        if self.failure or (self._done.is_set() and self._until == math.inf):
            raise CaptureFailed(self.failure or "The recorded view closed. Keep it open until the run ends.")

    def stop(self) -> None:
        """Records up to this moment, and closes the file."""
        self._until = min(self._until, time.time())
        for thread in self._threads:
            thread.join(timeout=self._stall_s + 10)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _capture(self) -> None:
        try:
            with closing(self._source.shots(self._done)) as shots:
                for shot in shots:
                    if not self._hand_over(shot):
                        return
                self._hand_over(None)
        except Exception as error:
            self._hand_over(error)

    def _hand_over(self, item: Shot | Exception | None) -> bool:
        while not self._done.is_set():
            with suppress(queue.Full):
                self._shots.put(item, timeout=0.1)
                return True
        return False

    def _next(self, patience_s: float) -> Shot | None:
        deadline = time.monotonic() + patience_s
        while not self._done.is_set():
            with suppress(queue.Empty):
                item = self._shots.get(timeout=0.1)
                if isinstance(item, Exception):
                    raise item
                return item
            if time.monotonic() > deadline:
                raise CaptureFailed(
                    f"No picture came for {patience_s:g} s. Check the view, and the machine's load."
                )
        return None

    def _write(self) -> None:
        try:
            if first := self._next(self._source.patience_s):
                self._film(first)
        except Exception as error:
            cause = str(error).partition("\n")[0]
            self.failure = cause if isinstance(error, UserError) else f"The recorder failed: {cause}"
            if self.path.exists():
                with suppress(UserError):
                    self._log("capture_failure", reason=self.failure)
        finally:
            self._done.set()

    def _film(self, first: Shot) -> None:
        film = Film(self.path, first.when)
        shape = {"width": WIDTH, "height": HEIGHT, "fps": FPS, "source": self._source.name}
        self._log("recording_started", file=self.path.name, **shape, at=stamp(film.began))
        try:
            shot: Shot | None = first
            beats = 0
            while shot:
                if abs(shot.when - film.ends) > self._stall_s:
                    raise CaptureFailed(
                        "The clock jumped, or the machine slept. Keep it awake while recording."
                    )
                film.add(shot)
                self.frames = film.frames
                self._rolling.set()
                if film.frames // (HEARTBEAT_S * FPS) > beats:
                    beats = film.frames // (HEARTBEAT_S * FPS)
                    self._log("recording_heartbeat", frames=film.frames)
                shot = self._next(self._stall_s) if shot.when < self._until else None
        finally:
            film.close()
            self._log(
                "recording_finished", file=self.path.name, frames=film.frames, fps=FPS, at=stamp(film.ends)
            )

    def _log(self, type: str, **keys: object) -> None:
        self._journal.write(type, actor=self._actor, when=None, capture=self._id, **keys)
