"""Placing a video on the run's clock by its picture."""

from dataclasses import dataclass

from enderproof.analysis.store.run import Run
from enderproof.capture.sync.sightings import Seen
from enderproof.capture.sync.survey import glance, survey
from enderproof.capture.video.timeline import Footage


@dataclass(frozen=True)
class Alignment:
    footage: Footage
    measured: bool
    """Whether the picture showed enough of the journal's turns. If not, the footage is as it was."""
    offset_s: float | None = None
    """The video time at which run time is zero, by the first segment that was measured."""
    drift: float | None = None
    """Seconds that the video gains on the journal with each second."""
    turns: int = 0
    """How many turns the picture was seen to show."""


def align(run: Run, footage: Footage) -> Alignment:
    """Moves each segment to where its motion fits the journal's turns, if that is over a frame away."""
    quick = None if footage.basis == "assumed" else glance(run, footage)
    measured = {number: fit for number, fit in quick.fits.items() if fit.margin >= 3} if quick else {}
    if not measured:
        found = survey(run, footage)
        measured = {number: fit for number, fit in found.fits.items() if fit.convincing}
        footage = found.placed(footage)
    if not measured:
        return Alignment(footage, measured=False)
    first = footage.segments[min(measured)]
    offset = first.video_s - (first.t or 0.0) / first.rate
    turns = sum(fit.count(Seen.SHOWN) for fit in measured.values())
    return Alignment(footage, True, round(offset, 3), round(1 - first.rate, 6), turns)
