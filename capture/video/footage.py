"""Finding a run's video, and laying its segments on the run's clock."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from enderproof.analysis.errors import UserError
from enderproof.analysis.files import StrPath, inside
from enderproof.analysis.store.run import Run
from enderproof.capture.journal.layout import VIDEO
from enderproof.capture.video.captures import Capture, captures
from enderproof.capture.video.manifest import Entry, read_manifest
from enderproof.capture.video.media import BadVideo, Media, NoVideo, probe
from enderproof.capture.video.timeline import Footage, Segment

# Clocks that differ by more than this are not drifting: something was cut or added.
MAX_DRIFT = 0.01


def find_footage(run: Run, video: StrPath | None = None, offset: float | None = None) -> Footage:
    """The run's video, or the file `video` in its place. Raises `NoVideo` or `BadVideo`.

    `offset` is the video time at which run time is zero, for footage recorded elsewhere. Without it,
    the journal's recording events place the video; `capture.sync.align.align` places it by its picture.
    """
    if offset is not None and not math.isfinite(offset):
        raise UserError(f"The offset {offset} is not a time. Give seconds, such as --offset 12.5.")
    if offset is None:
        return _by_journal(run, video)
    segments = _by_journal(run, None).segments if video is None else _within(probe(_given(run, video)), [])
    shift = next((s.t - s.video_s + offset for s in segments if s.t is not None), 0.0)
    moved = tuple(s if s.t is None else replace(s, t=s.t - shift, capture=None) for s in segments)
    return Footage(moved, "offset", run.folder, video is not None)


def logged_file(folder: Path, logged: str | None) -> Path | None:
    """The file in the run folder that a logged path means. Of a path elsewhere, only the name counts."""
    if not logged:
        return None
    foreign = PureWindowsPath(logged)
    relative = not foreign.anchor and ".." not in foreign.parts
    for name in [*([foreign.as_posix()] if relative else []), foreign.name]:
        if os.path.isfile(folder / name):  # noqa: PTH113 (Path.is_file raises on an overlong name)
            return inside(folder, name)
    return None


def _given(run: Run, video: StrPath) -> Path:
    """A path from the working directory, or else a name in the run folder."""
    path = Path(video)
    return run.folder / path if not path.exists() and (run.folder / path).exists() else path


def _by_journal(run: Run, video: StrPath | None) -> Footage:
    logged = captures(run)
    whole = logged_file(run.folder, VIDEO) if video is None else _given(run, video)
    if entries := read_manifest(run.folder):
        segments = _joined(probe(whole), entries, logged) if whole else _parts(run.folder, entries, logged)
        return Footage(_one_after_another(run, segments), "manifest", run.folder, video is not None)
    files: dict[Path, list[Capture]] = {}
    for capture in logged:
        path = whole if video is not None else logged_file(run.folder, capture.path)
        if not path and not (whole and len(logged) == 1):
            path = logged_file(run.folder, f"capture-{capture.id}.webm")
        if path:
            files.setdefault(path, []).append(capture)
    if not files and whole:
        files[whole] = logged
    segments = [segment for media, held in _readable(files) for segment in _within(media, held)]
    return Footage(
        _one_after_another(run, segments), "journal" if logged else "assumed", run.folder, video is not None
    )


def _readable(files: dict[Path, list[Capture]]) -> list[tuple[Media, list[Capture]]]:
    """A recorder that died at once leaves a file with no frame, which must not hide the other files."""
    readable = []
    for number, (path, held) in enumerate(files.items(), 1):
        try:
            readable.append((probe(path), held))
        except BadVideo:
            if not held or held[-1].end is not None or (number == len(files) and not readable):
                raise
    return readable


def _within(media: Media, held: Sequence[Capture]) -> list[Segment]:
    """The segments of a file that these captures wrote. Its length tells how several share it."""
    if not held:
        return [Segment(media, 0.0, 0.0, media.seconds, 0.0)]
    ends = [*(capture.start for capture in held[1:]), held[-1].start + media.seconds]
    lengths = [c.written_s or c.span or end - c.start for c, end in zip(held, ends, strict=True)]
    overwritten = [_whole(media, held[-1])]
    if len(held) == 1:
        return overwritten
    joined = _cut(media, [(length, capture) for length, capture in zip(lengths, held, strict=True)])
    unbroken = [_whole(media, replace(held[-1], start=held[0].start, started=held[0].started, frames=None))]
    layouts = [
        (lengths[-1], overwritten),
        (sum(lengths), joined),
        (held[-1].start + lengths[-1] - held[0].start, unbroken),
    ]
    return min(layouts, key=lambda layout: abs(layout[0] - media.seconds))[1]


def _whole(media: Media, capture: Capture) -> Segment:
    """A finish that counts frames and reports no encoder exit is stamped at the last frame's end.

    Any other comes after a shutdown of unknown length, and says nothing about drift.
    """
    rate = 1.0
    exact = capture.exit_code is None and capture.written_s and abs(capture.written_s - media.seconds) < 0.1
    if exact and capture.span and abs(capture.span / media.seconds - 1) <= MAX_DRIFT:
        rate = capture.span / media.seconds
    return Segment(media, 0.0, 0.0, media.seconds, capture.start, rate, capture)


def _cut(media: Media, parts: Sequence[tuple[float, Capture | None]]) -> list[Segment]:
    """Parts laid end to end, as far as the file really goes. The last takes what is left."""
    segments, file_s = [], 0.0
    for number, (seconds, capture) in enumerate(parts, 1):
        left = media.seconds - file_s
        seconds = left if number == len(parts) else min(seconds, left)
        if seconds > 0:
            t = capture.start if capture else None
            segments.append(Segment(media, file_s, 0.0, seconds, t, 1.0, capture))
            file_s += seconds
    return segments


def capture_of(entry: Entry, logged: Sequence[Capture]) -> Capture | None:
    """The journal's capture for a part. Its run time comes from there, never from the manifest."""
    return next((capture for capture in logged if entry.gameplay and capture.id == entry.capture), None)


def _joined(media: Media, entries: Sequence[Entry], logged: Sequence[Capture]) -> list[Segment]:
    return _cut(media, [(entry.seconds, capture_of(entry, logged)) for entry in entries])


def _parts(folder: Path, entries: Sequence[Entry], logged: Sequence[Capture]) -> list[Segment]:
    """The gameplay files themselves, where the joined video is absent."""
    found = {logged_file(folder, entry.file): entry for entry in entries if entry.gameplay}
    return [s for path, entry in found.items() if path for s in _joined(probe(path), [entry], logged)]


def _one_after_another(run: Run, segments: Sequence[Segment]) -> tuple[Segment, ...]:
    if not segments:
        raise NoVideo(f"No video at {run.name}/{VIDEO}. Pass --video FILE.")
    placed, video_s = [], 0.0
    for segment in segments:
        placed.append(replace(segment, video_s=video_s))
        video_s += segment.seconds
    return tuple(placed)
