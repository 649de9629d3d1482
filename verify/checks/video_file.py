"""The video file against what the recorder said of it."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.files import BadFile, read_json
from enderproof.analysis.text import clock, counted, plain
from enderproof.capture.video import manifest
from enderproof.capture.video.captures import Capture, captures
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.checks.recording import video, without_captures
from enderproof.verify.outcome import Outcome, judge, skipped, unproven

if TYPE_CHECKING:
    from enderproof.capture.video.timeline import Footage, Segment

Fault = tuple[str, Evidence]
# Over hours, two honest clocks part by more than any fixed number of seconds.
_DRIFT = 0.002


@check("video", needs=[video], replaces=["fullDuration"])
def video_length(case: Case, *, slack_s: float = 8.0) -> Outcome:
    """The video is as long as the recording, or as a manifest's parts, to within `slack_s` or 0.2%.

    The finish is stamped after the encoder exits, which can take any time. So a shorter video passes if it
    has all the frames that the recorder counted and still shows the last action.
    """
    footage = video(case)
    if outcome := without_captures(case):
        return outcome
    if footage.basis == "offset":
        return skipped("The video is placed by --offset")
    finished = [s for s in footage.segments if s.capture and s.capture.finished]
    faults = [fault for segment in finished for fault in _length_faults(case, footage, segment, slack_s)]
    if entries := manifest.read_manifest(case.run.folder):
        listed = sum(entry.seconds for entry in entries if entry.gameplay or len(footage.files) == 1)
        if abs(listed - footage.seconds) >= slack_s:
            message = f"The video lasts {clock(footage.seconds)}, but its parts add up to {clock(listed)}"
            faults.insert(0, (message, Evidence(manifest.NAME)))
    elif not finished:
        return unproven("No capture has a finish event to measure the video against")
    examined = len(entries or finished)
    return judge(faults, examined, f"The video lasts {clock(footage.seconds)}, as recorded")


def _length_faults(case: Case, footage: "Footage", segment: "Segment", slack_s: float) -> Iterator[Fault]:
    capture = segment.capture
    if not capture or not capture.finished or capture.span is None:
        return
    slack_s = max(slack_s, _DRIFT * capture.span)
    lasts = f"{segment.media.path.name} has {clock(segment.seconds)} of a recording"
    hint = ". If it was recorded elsewhere, pass --offset SECONDS" if footage.given else ""
    if capture.written_s is not None and abs(segment.seconds - capture.written_s) >= slack_s:
        yield f"{lasts} whose frames make {clock(capture.written_s)}{hint}", capture.finished
    elif segment.seconds - capture.span >= slack_s or (
        capture.span - segment.seconds >= slack_s and _played_after(case, capture, segment.seconds)
    ):
        yield f"{lasts} that took {clock(capture.span)}{hint}", capture.finished


def _played_after(case: Case, capture: Capture, seconds: float) -> bool:
    sql = """
        SELECT count(*) FROM (SELECT t FROM steps UNION ALL SELECT t FROM milestones)
        WHERE t > $video_ends AND t <= $finish
    """
    return bool(case.run.value(sql, video_ends=capture.start + seconds + 1, finish=capture.end))


@check("video", replaces=["captureFinished"])
def video_manifest(case: Case, *, slack_s: float = 1.0, length_slack_s: float = 8.0) -> Outcome:
    """Each gameplay part in `video-manifest.json` is a capture in the journal, and has its file.

    Its start and end are the journal's to within `slack_s`, and its duration is its file's to within
    `length_slack_s`.
    """
    from enderproof.capture.video.footage import logged_file

    entries = manifest.read_manifest(case.run.folder)
    if not entries:
        return skipped(f"The run has no {manifest.NAME}")
    case.uses(case.run.folder / manifest.NAME)
    parts = [(number, entry) for number, entry in enumerate(entries, 1) if entry.gameplay]
    faults, previous = [], None
    for number, entry in parts:
        if fault := _entry_fault(case, entry, previous, slack_s, length_slack_s):
            faults.append((f"Segment {number} {fault}", Evidence(manifest.NAME)))
        previous = entry
    absent = [number for number, entry in parts if not logged_file(case.run.folder, entry.file)]
    if absent and not faults:
        return unproven(f"The file of segment {absent[0]} is missing", Evidence(manifest.NAME))
    return judge(faults, len(parts), f"The journal bears out {counted(len(parts), 'gameplay segment')}")


def _entry_fault(
    case: Case, entry: manifest.Entry, previous: manifest.Entry | None, slack_s: float, length_slack_s: float
) -> str | None:
    from enderproof.capture.video.footage import capture_of, logged_file
    from enderproof.capture.video.media import BadVideo, probe

    logged = captures(case.run)
    capture = capture_of(entry, logged)
    if capture is None:
        return f"names capture {plain(entry.capture, 40)}, which the journal never started"
    if entry.start is None or entry.end is None:
        return "has no start or no end"
    if previous and previous.start and entry.start <= previous.start:
        return "is out of order, or repeats a capture"
    start, end = _t(case, entry.start), _t(case, entry.end)
    if abs(start - capture.start) > slack_s:
        return f"claims to start at {clock(start)}; the journal says {clock(capture.start)}"
    # A capture that never finished lasted until the next began, at the longest.
    limit = capture.end or next((later.start for later in logged if later.start > capture.start), None)
    if limit is None or end > limit + slack_s:
        return f"claims to end at {clock(end)}; the journal says {clock(limit)}"
    if entry.seconds - (end - start) >= length_slack_s:
        return f"claims {clock(entry.seconds)} of video from {clock(end - start)} of play"
    try:
        path = logged_file(case.run.folder, entry.file)
        seconds = probe(path).seconds if path else entry.seconds
    except BadVideo:
        # The joined video is the evidence; a part is only a second opinion on its length.
        return None
    if abs(seconds - entry.seconds) >= length_slack_s:
        return f"claims to last {clock(entry.seconds)}; its file lasts {clock(seconds)}"
    return None


def _t(case: Case, wall: Any) -> float:
    t = case.run.to_t(wall)
    if t is None:
        raise BadFile("The journal has no clock to set the recorder's stamps against.")
    return t


@check("video")
def video_sidecars(case: Case, *, slack_s: float = 1.0) -> Outcome:
    """The recorder's `.started.json` and `.finished.json` agree with the journal.

    Times agree to within `slack_s`; the frame count, rate and exit code exactly. `video-length` sets that
    count against the video.
    """
    from enderproof.capture.video.footage import logged_file

    faults, examined = [], 0
    by_file = {capture.path: capture for capture in captures(case.run) if capture.path}
    for logged, capture in by_file.items():
        for edge, t in (("started", capture.start), ("finished", capture.end)):
            path = logged_file(case.run.folder, f"{logged}.{edge}.json")
            if path is None or t is None:
                continue
            said = read_json(case.uses(path))
            wall = manifest.wall_time(said.get("time")) if isinstance(said, dict) else None
            if wall is None:
                return unproven(f"{path.name} has no time", Evidence(path.name))
            examined += 1
            journal: dict[str, Any] = {
                "fps": capture.fps,
                "frames": capture.frames,
                "exitCode": capture.exit_code,
            }
            pairs = [(key, said.get(key), value) for key, value in journal.items()]
            wrong = [pair for pair in pairs if None not in pair and pair[1] != pair[2]]
            if abs(_t(case, wall) - t) > slack_s:
                wrong.insert(0, ("time", clock(_t(case, wall)), clock(t)))
            faults += [
                (f"{path.name} gives {key} {plain(its, 30)}; the journal gives {ours}", Evidence(path.name))
                for key, its, ours in wrong
            ]
    if not examined:
        return skipped("The recorder left no sidecar files")
    return judge(faults, examined, f"The journal bears out {counted(examined, 'sidecar file')}")


@check("video", needs=[video], replaces=["nativeVideoFormat"])
def video_format(case: Case) -> Outcome:
    """The video has the size, frame rate and sound that the run claims for its recorder.

    A copy made smaller for publication differs here and nowhere else. A file given by `--video` is exempt.
    """
    footage = video(case)
    if footage.given:
        return skipped("The video was given by --video")
    faults, examined = [], 0
    for media, capture in {s.media: s.capture for s in footage.segments if s.t is not None}.items():
        claimed = _claimed_format(case, capture)
        found = {"width": media.width, "height": media.height, "fps": float(media.fps), "audio": media.audio}
        for key in [key for key in found if isinstance(claimed.get(key), int | float)]:
            examined += 1
            if abs(found[key] - claimed[key]) > 0.05:
                message = f"{media.path.name} has {key} {found[key]}; the run claims {claimed[key]}"
                faults.append((message, Evidence(media.path.name)))
    if not examined:
        return skipped("The run claims no video format")
    media = footage.segments[0].media
    return judge(faults, examined, f"{media.width}×{media.height} at {float(media.fps):.4g} fps, as claimed")


def _claimed_format(case: Case, capture: Capture | None) -> dict[str, Any]:
    """What the recorder logged as it started, over what the configuration says."""
    claims = [case.run.claims.raw.get("video")]
    if capture and capture.path and capture.started.line:
        claims.append(json.loads(case.run.record(capture.started.file, capture.started.line)))
    return {key: value for claim in claims if isinstance(claim, dict) for key, value in claim.items()}
