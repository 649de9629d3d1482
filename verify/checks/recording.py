"""The recorder ran from before the first action until after the last, and the video shows all of it."""

from typing import TYPE_CHECKING

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.store.queries import query
from enderproof.analysis.text import clock, counted, plain
from enderproof.capture.video.captures import captures
from enderproof.verify.case import Absent, Case, Witness
from enderproof.verify.checks.check import check
from enderproof.verify.outcome import CITED, Outcome, and_more, cite, failed, judge, passed, skipped, unproven

if TYPE_CHECKING:
    from enderproof.capture.video.timeline import Footage

UNPLACED = "The journal does not say when the video began. Pass --offset SECONDS."


@Witness
def video(case: Case) -> "Footage":
    """The recording: the files that the journal names, `full-playthrough.mp4`, or `--video`."""
    from enderproof.capture.video.footage import find_footage
    from enderproof.capture.video.media import NoVideo

    try:
        footage = find_footage(case.run, case.options.video, case.options.offset)
    except NoVideo as error:
        raise Absent(str(error)) from error
    for media in footage.files:
        case.uses(media.path)
    return footage


def without_captures(case: Case) -> Outcome | None:
    """The outcome of a check on the run's own recorder, where there was none or other footage is used."""
    if case.options.video and case.options.offset is not None:
        return skipped("The video was recorded elsewhere")
    if captures(case.run):
        return None
    return skipped("The journal logs no recorder") if video(case).basis == "offset" else unproven(UNPLACED)


@check("video", replaces=["captureBeforeFirstAction"])
def recording_starts_first(case: Case) -> Outcome:
    """The first capture starts no later than the first decision."""
    if outcome := without_captures(case):
        return outcome
    first = captures(case.run)[0]
    step = case.run.one("SELECT file, line, t FROM steps WHERE t IS NOT NULL ORDER BY t, file, line LIMIT 1")
    if step is None:
        return unproven("The journal has no decision", first.started)
    lead = step.t - first.start
    if lead < 0:
        return failed(f"Recording began {-lead:.3f} s after the first decision", cite(step), first.started)
    return passed(1, f"Recording began {lead:.1f} s before the first decision", first.started)


@check("video", replaces=["captureFinished"])
def recording_finished(case: Case) -> Outcome:
    """The last capture has a finish event, and no encoder ended in an error.

    Without that event the run is unproven. An earlier capture may have been cut short by a crash; the
    coverage checks say whether play was lost.
    """
    if outcome := without_captures(case):
        return outcome
    logged = captures(case.run)
    for capture in logged:
        if capture.exit_code and capture.finished:
            return failed(f"The encoder ended with exit code {capture.exit_code}", capture.finished)
    last = logged[-1]
    if last.finished:
        return passed(len(logged), f"Recording finished at {clock(last.end)}", last.finished)
    return unproven(f"The recording begun at {clock(last.start)} has no finish event", last.started)


@check("video", replaces=["noCaptureFailure"])
def no_capture_failure(case: Case) -> Outcome:
    """The recorder reported no failure."""
    rows = case.run.rows("SELECT * FROM marks WHERE kind = 'capture_failure' ORDER BY t, file, line")
    outcome = without_captures(case) if not rows or case.options.offset is not None else None
    faults = ((f"The recorder failed at {clock(row.t)}: {plain(row.text, 120)}", cite(row)) for row in rows)
    logged = len(captures(case.run))
    return outcome or judge(faults, logged, f"No failure in {counted(logged, 'capture')}")


@check("video", needs=[video], replaces=["allActionsRecorded"])
def actions_recorded(case: Case, *, slack_s: float = 1.0) -> Outcome:
    """Every decision falls within the video, give or take `slack_s`.

    The video reaches as far as its frames do, whatever the journal or a manifest says.
    """
    return _covered(case, "decision", slack_s) or unproven("The journal has no decision")


@check("video", needs=[video], replaces=["allResultsThroughVictoryRecorded"])
def results_recorded(case: Case, *, slack_s: float = 1.0) -> Outcome:
    """Every result up to the victory, the kill and the exit fall within the video, give or take `slack_s`."""
    return _covered(case, "result", slack_s) or unproven("The journal has no result")


@check("video", needs=[video], replaces=["allDeathsRecorded"])
def deaths_recorded(case: Case, *, slack_s: float = 1.0) -> Outcome:
    """Every death falls within the video, give or take `slack_s`."""
    return _covered(case, "death", slack_s) or skipped("Nobody died")


@check("video", needs=[video], replaces=["netherRecorded"])
def nether_recorded(case: Case) -> Outcome:
    """Where the run claims the Nether route, its entry and exit fall within the video."""
    if not case.claim("requires_nether"):
        return skipped("The run does not claim the Nether route")
    return _covered(case, "Nether crossing", 0.0) or skipped("No Nether crossing is logged")


def _covered(case: Case, kind: str, slack_s: float) -> Outcome | None:
    """Whether the video shows every moment of this kind; None if there is no such moment."""
    footage = video(case)
    starts, ends = [], []
    for start, end, segment in footage.shown:
        finish = segment.capture.end if segment.capture else None
        starts.append(start - slack_s)
        ends.append((end if finish is None else min(end, finish)) + slack_s)
    found = case.run.one(query(__file__, "unrecorded"), kind=kind, starts=starts, ends=ends, cited=CITED)
    if not found.examined:
        return None
    if footage.basis == "assumed":
        return unproven(UNPLACED)
    if not found.missed:
        return passed(found.examined, f"The video covers {counted(found.examined, kind)}")
    first = found.first[0]
    places = (Evidence(row["file"], row["line"], row["t"]) for row in found.first)
    message = f"The {first['what']} at {clock(first['t'])} is not in the video{and_more(found.missed)}"
    return failed(message, *places, violations=found.missed)
