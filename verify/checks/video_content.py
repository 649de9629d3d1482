"""The picture as a witness. Only these checks decode the video or load OpenCV."""

from typing import TYPE_CHECKING

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.text import clock, counted, plain
from enderproof.verify.case import Case, Unavailable
from enderproof.verify.checks.check import check
from enderproof.verify.checks.recording import UNPLACED, video
from enderproof.verify.outcome import Outcome, cite, failed, passed, skipped

if TYPE_CHECKING:
    from enderproof.capture.sync.survey import Survey
    from enderproof.capture.video.media import BadVideo

_TOO_FEW = "Too little telemetry to judge the picture: the journal has no sizeable camera turn"
_BLANK_PATIENCE = 3


def _survey(case: Case) -> "Survey":
    from enderproof.capture.sync.survey import survey

    if "video survey" not in case.testimony:
        case.testimony["video survey"] = survey(case.run, video(case), case.options.deep)
    found: Survey = case.testimony["video survey"]
    return found


def _at(place: Evidence) -> str:
    return f"{clock(place.video_s)} in {place.file}"


@check("video-content")
def video_decodes(case: Case) -> Outcome:
    """The video decodes without an error, and a finished one holds all that its header lists.

    By default, windows over the whole run are decoded, and wherever a packet is malformed. `--deep` decodes
    every frame.
    """
    from enderproof.capture.video.damage import suspect_times
    from enderproof.capture.video.footage import find_footage
    from enderproof.capture.video.frames import decode_fault
    from enderproof.capture.video.media import BadVideo, NoVideo

    try:
        footage = video(case)
    except Unavailable:
        try:
            find_footage(case.run, case.options.video, case.options.offset)
        except BadVideo as error:
            return _undecodable(case, error)
        except NoVideo:
            pass
        raise
    found = _survey(case)
    faults = [one.damage for one in found.traces if one.damage]
    for media in footage.files:
        faults += filter(None, (decode_fault(media, file_s) for file_s in suspect_times(media)[:3]))
        crashed = any(s.media == media and s.capture and not s.capture.finished for s in footage.segments)
        if (media.declared_s or 0) > media.seconds + 1 and not crashed:
            fault = f"is cut off at {clock(media.seconds)} of {clock(media.declared_s)}"
            faults.append(BadVideo(media.path, fault, media.seconds))
    if faults:
        return _undecodable(case, min(faults, key=lambda fault: (fault.path.name, fault.file_s)))
    where = "the whole video" if case.options.deep else counted(len(found.traces), "window")
    windows = [[round(edge, 2) for edge in one.window[1:]] for one in found.traces]
    return passed(found.frames, f"Decoded {counted(found.frames, 'frame')} in {where}", windows=windows)


def _undecodable(case: Case, error: "BadVideo") -> Outcome:
    from enderproof.capture.video.timeline import evidence_name

    place = Evidence(evidence_name(case.run.folder, error.path), video_s=round(error.file_s, 3))
    return failed(f"{place.file} {error.fault}", place)


@check("video-content", needs=[video])
def video_not_frozen(case: Case, *, frozen_s: float = 8.0) -> Outcome:
    """No picture stays unchanged through two camera turns and for `frozen_s` after the first.

    A picture of one flat colour may be sky, and is allowed three times as long. One too dark to judge is
    never a failure.
    """
    from enderproof.capture.sync.traces import Look

    found = _survey(case)
    patience = {Look.DETAILED: frozen_s, Look.BLANK: _BLANK_PATIENCE * frozen_s}
    frozen = [
        h for h in found.holds if len(h.swings) > 1 and h.overdue_s >= patience.get(h.look, float("inf"))
    ]
    if frozen:
        first = frozen[0]
        place = found.footage.cite(first.window.start)
        state = "blank" if first.look is Look.BLANK else "frozen"
        lasts = f"{'at least ' if first.open else ''}{first.window.end - first.window.start:.1f} s"
        turns = counted(len(first.swings), "turn")
        message = f"The picture is {state} from {_at(place)} for {lasts}, while the camera makes {turns}"
        later = (found.footage.cite(hold.window.start) for hold in frozen[1:])
        return failed(message, place, found.camera.cite(first.swings[0]), *later)
    if not found.sightings:
        return skipped(_TOO_FEW)
    pictures = sum(int((one.rows["look"][1:] == Look.DETAILED).sum()) for one in found.traces)
    if not pictures:
        return skipped("Too little motion to judge: the picture is dark or plain wherever it was decoded")
    return passed(pictures, f"{counted(pictures, 'new picture')}, and none held while the camera turns")


@check("video-content", needs=[video])
def video_matches_turns(case: Case, *, missing_turns: int = 4) -> Outcome:
    """The picture moves as the journal's camera turns, in windows over the whole run and in every stage.

    The video may be shifted or drift as a whole. It fails where turns that the picture plainly lacks
    outnumber those it shows by `missing_turns` (one fewer for the built-in viewer, whose timing is exact),
    or where a stage lacks nearly all. Turns behind a screen or in the dark count for neither side.
    """
    from enderproof.capture.sync.mismatch import mismatches
    from enderproof.capture.sync.sightings import Seen

    found = _survey(case)
    if not found.sightings:
        return skipped(_TOO_FEW)
    tally = {seen.value: sum(one.seen is seen for one in found.sightings) for seen in Seen}
    if wrong := mismatches(found, missing_turns):
        first = wrong[0]
        start, end = (found.footage.cite(first.missing[i].video_s) for i in (0, -1))
        judged = f"{len(first.missing)} of {counted(len(first.missing) + first.shown, 'turn')}"
        message = f"The picture does not show {judged} from {clock(start.video_s)} to {_at(end)}"
        places = [
            place
            for mismatch in wrong
            for place in (
                found.footage.cite(mismatch.missing[0].video_s),
                found.camera.cite(mismatch.missing[0].swing),
            )
        ]
        return failed(message + (f" ({plain(first.part, 40)})" if first.part else ""), *places, **tally)
    fits = [fit for fit in found.fits.values() if fit.convincing]
    if not fits:
        judged = f"{tally['shown']} of {counted(len(found.sightings), 'turn')}"
        return skipped(f"Too little motion to judge: {judged} could be seen in the picture")
    unseen = [part.name for part in found.parts if not any(s.seen is Seen.SHOWN for s in found.during(part))]
    lag = fits[0].lag
    turns = counted(len(found.sightings) - tally["unclear"], "turn")
    notes = [f"The picture shows {tally['shown']} of {turns} judged"]
    if abs(lag.offset_s) >= 0.1:
        notes[0] += f", {abs(lag.offset_s):.2f} s {'late' if lag.offset_s > 0 else 'early'}"
    if lag.drift:
        notes[0] += f", drifting {lag.drift:+.2%}"
    if unseen:
        notes.append(f"too little motion to judge {plain(', '.join(unseen), 80)}")
    figures = {"offset_s": round(lag.offset_s, 3), "drift": round(lag.drift, 6), "not_judged": unseen}
    return passed(tally["shown"], "; ".join(notes), **tally, **figures)


@check("video-content", needs=[video])
def video_matches_dimensions(case: Case) -> Outcome:
    """The scene's colours change where the journal changes dimension, or within 12 s after it.

    By default six changes at most are looked at; `--deep` looks at all.
    """
    from enderproof.capture.sync.scenes import scene_changes
    from enderproof.capture.sync.sightings import Seen

    found = _survey(case)
    placed = found.placed(video(case))
    if placed.basis == "assumed":
        return skipped(UNPLACED)
    timed = all(fit.convincing for fit in found.fits.values())
    changes = scene_changes(case.run, placed, found.camera.actor, case.options.deep, timed)
    if missing := [one for one in changes if one.seen is Seen.MISSING]:
        first = missing[0]
        crossing = plain(f"{first.row.previous} to {first.row.name}", 60)
        message = f"The scene does not change at {_at(placed.cite(first.video_s))}, going from {crossing}"
        return failed(message, *(p for one in missing for p in (placed.cite(one.video_s), cite(one.row))))
    shown = sum(one.seen is Seen.SHOWN for one in changes)
    if not shown:
        return skipped(
            "No change of dimension can be judged" if changes else "No change of dimension is filmed"
        )
    return passed(shown, f"The scene changes at {shown} of {counted(len(changes), 'change')} of dimension")
