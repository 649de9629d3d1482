"""The recorder alone, for an agent that runs in another process."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from enderproof.analysis.errors import UserError
from enderproof.analysis.files import StrPath
from enderproof.capture.journal.layout import CONFIG, EVENTS, MANIFEST
from enderproof.capture.journal.writer import Journal, holds_run
from enderproof.capture.recorder.extra import require_live
from enderproof.capture.recorder.session import Recorder
from enderproof.capture.recorder.source import CaptureFailed, Source
from enderproof.capture.recorder.viewer import Viewer
from enderproof.capture.recorder.window import Window


def record(
    run: StrPath,
    *,
    viewer: str | None = None,
    window: str | None = None,
    mirror: str | None = None,
    seconds: float | None = None,
    on_start: Callable[[Path], None] | None = None,
) -> Path:
    """Records into the run folder, and returns the video's path.

    The source is the page at `viewer`, or else the window whose title contains `window`, once a client has
    joined `mirror` if that is given. A run that an agent is writing gets the recording's events in its
    journal; any other folder becomes a new run. It ends after `seconds`, at Ctrl-C, when the view closes,
    or when the agent seals the run. `on_start` is called at the first frame.
    """
    require_live()
    if bool(viewer) == bool(window or mirror):
        raise UserError("Name one source: --viewer URL, or --window TITLE, or --mirror HOST:PORT.")
    if seconds is not None and not seconds > 0:
        raise UserError(f"Cannot record for {seconds} seconds. Pass a number above zero.")
    source: Source = Viewer(viewer) if viewer else Window(window, mirror=mirror)
    folder, new = Path(run), not holds_run(run)
    journal = Journal(folder, {"recorder": source.name} if new else None, guest=True)
    recorder = Recorder(journal, source)
    try:
        with suppress(KeyboardInterrupt), recorder:
            if on_start:
                on_start(recorder.path)
            deadline = time.monotonic() + (seconds or math.inf)
            while recorder.recording and time.monotonic() < deadline and not (folder / MANIFEST).exists():
                time.sleep(0.05)
    finally:
        unused = new and not journal.history("recording_started", "start")
        journal.close()
        # The name stays free for another try.
        if unused:
            for name in (EVENTS, CONFIG, MANIFEST):
                (folder / name).unlink(missing_ok=True)
    if recorder.failure or not recorder.frames:
        raise CaptureFailed(recorder.failure or "Nothing was recorded. Keep the view open, and wait for it.")
    return recorder.path
