"""The footage to draw on, and the part of it that the user asked for."""

import math
import warnings

from enderproof.analysis.errors import AssumptionWarning, UserError
from enderproof.analysis.files import StrPath
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import clock, parse_clock
from enderproof.capture.video.footage import find_footage
from enderproof.capture.video.timeline import Footage

Time = str | float


def placed_footage(run: Run, video: StrPath | None, offset: float | None, sync: bool | None) -> Footage:
    """`sync` is whether to place it by its picture. None does so only where the journal cannot."""
    footage = find_footage(run, video, offset)
    if offset is None and (footage.given or footage.basis == "assumed" if sync is None else sync):
        from enderproof.capture.sync.align import align

        found = align(run, footage)
        footage = found.footage
        if footage.given and not found.measured and footage.basis != "assumed":
            _assume("Its picture does not confirm the run's camera turns, so it starts with the recording")
    if footage.basis == "assumed":
        _assume("Nothing ties it to the run's clock, so it starts at 0:00")
    for media in footage.files:
        if media.declared_s and media.declared_s > media.seconds + 1:
            cut = f"{media.path.name} is cut off at {clock(media.seconds)} of {clock(media.declared_s)}"
            warnings.warn(f"{cut}, so the overlay ends there.", AssumptionWarning, stacklevel=3)
    return footage


def _assume(reason: str) -> None:
    message = f"The video's place is assumed. {reason}. Pass --offset SECONDS to place it."
    warnings.warn(message, AssumptionWarning, stacklevel=4)


def run_time(value: Time) -> float:
    t = parse_clock(value)
    if not math.isfinite(t):
        raise UserError(f"{value} is not a time. Write seconds, M:SS or H:MM:SS, such as 1:40.2.")
    return t


def span(footage: Footage, start: Time | None, end: Time | None) -> tuple[float, float]:
    """The video times for two run times. Without them, the video's own ends."""
    first = -math.inf if start is None else run_time(start)
    last = math.inf if end is None else run_time(end)
    if last <= first:
        raise UserError(
            f"--to {clock(last)} is not after --from {clock(first)}. Swap them, or widen the span."
        )
    begins = 0.0 if start is None else footage.nearest_video(first)
    ends = footage.seconds if end is None else footage.nearest_video(last)
    recorded = any(first < stop and since < last for since, stop, _ in footage.shown)
    if ends - begins < 1e-3 or not (recorded or start is end is None):
        raise not_shown(footage, "that span")
    return begins, ends


def moment(footage: Footage, at: Time) -> float:
    """The video time for a run time."""
    if (video_s := footage.to_video(t := run_time(at))) is None:
        raise not_shown(footage, clock(t))
    return min(video_s, footage.seconds)


def not_shown(footage: Footage, what: str) -> UserError:
    spans = [f"{clock(since)} to {clock(stop)}" for since, stop, _ in footage.shown]
    listed = ", ".join(spans if len(spans) < 6 else [*spans[:3], "...", spans[-1]]) or "no part of the run"
    return UserError(f"The video does not show {what}. Choose a run time within what it shows: {listed}.")
