"""One pass over a video: what was decoded, where it lies on the run's clock, and what it shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from enderproof.analysis.store.run import Run
from enderproof.capture.sync.camera import Camera, camera
from enderproof.capture.sync.holds import Hold, holds
from enderproof.capture.sync.lag import Lag, candidates, run_times
from enderproof.capture.sync.sightings import Seen, Sighting, sightings, weight
from enderproof.capture.sync.traces import Look, Trace, Window, trace
from enderproof.capture.sync.windows import Part, choose, merged, parts, slots, spans, widened
from enderproof.capture.video.footage import MAX_DRIFT
from enderproof.capture.video.timeline import Footage, Segment

_REACH_S = 8.0
_LONGEST_SEARCH_S = 24 * 3600
_ENOUGH_SHOWN = 4
_AROUND_S = 10.0
_ROUNDS = 4
_PLAINLY_FROZEN_S = 30.0
_SUSPECTS = 3


@dataclass(frozen=True)
class Fit:
    """One segment under one lag."""

    lag: Lag
    sightings: list[Sighting]

    def count(self, seen: Seen) -> int:
        return sum(one.seen is seen for one in self.sightings)

    @property
    def margin(self) -> float:
        return weight(self.sightings)

    @property
    def convincing(self) -> bool:
        shown = self.count(Seen.SHOWN)
        return shown >= _ENOUGH_SHOWN and self.margin >= shown / 2


@dataclass(frozen=True)
class Survey:
    footage: Footage
    """With each segment moved to where its picture fits best."""
    camera: Camera
    parts: list[Part]
    traces: list[Trace]
    fits: dict[int, Fit]
    holds: list[Hold]

    @property
    def sightings(self) -> list[Sighting]:
        return [one for fit in self.fits.values() for one in fit.sightings]

    @property
    def frames(self) -> int:
        return sum(found.frames for found in self.traces)

    def placed(self, footage: Footage) -> Footage:
        """`footage` with each segment moved whose picture leaves no doubt that it is over a frame off."""
        segments, basis = list(footage.segments), footage.basis
        for number, fit in self.fits.items():
            off = fit.lag.drift or abs(fit.lag.offset_s) >= 1 / segments[number].media.fps
            if fit.convincing and (off or basis == "assumed"):
                segments[number], basis = self.footage.segments[number], "motion"
        return replace(footage, segments=tuple(segments), basis=basis)

    def during(self, part: Part) -> list[Sighting]:
        return [one for one in self.sightings if part.start <= self.camera.swings.start[one.swing] < part.end]


def survey(run: Run, footage: Footage, deep: bool = False) -> Survey:
    """Decode every frame, or else windows over the whole run and then more wherever those leave doubt."""
    view = camera(run)
    stays = parts(run, view.actor)
    if deep:
        windows = [Window(number, s.video_s, s.end_s) for number, s in enumerate(footage.segments)]
    elif footage.basis == "assumed":
        # The run may be anywhere in a long video, so enough windows must fall in any span of its length.
        span = max(60.0, (run.end_s or 0.0) - (run.start_s or 0.0))
        count = round(min(200, 20 * max(1, footage.seconds / span)))
        windows = merged(choose(footage, view, slots(footage, [], count), []))
    else:
        windows = merged(choose(footage, view, slots(footage, stays), []))
    found = _judged(run, footage, view, stays, trace(footage, windows))
    planned, fresh = footage, True
    for _ in range(0 if deep else _ROUNDS):
        if any(one.damage for one in found.traces):
            break
        more = _held(found, fresh)
        if _moved(planned, found.footage):
            planned, fresh = found.footage, True
            more += choose(planned, view, slots(planned, stays), windows)
        elif fresh or _contested(found):
            more, fresh = more + _doubts(found, windows), False
        wanted = merged([*windows, *more])
        if wanted == windows and not fresh:
            break
        windows = wanted
        found = _judged(run, footage, view, stays, trace(footage, windows, found.traces))
    return found


def glance(run: Run, footage: Footage) -> Survey | None:
    """A survey of three windows in each segment, if every one is within a frame of where it should be."""
    view = camera(run)
    thirds = [third for span in spans(footage) for third in span.split(3)]
    traces = trace(footage, merged(choose(footage, view, thirds, [])))
    fits = {}
    for number, segment in enumerate(footage.segments):
        seen: list[Sighting] = []
        for found in (found for found in traces if found.window.segment == number):
            lag = candidates([found], view, segment, (0, 0))[0]
            own = sightings(found, view, segment, lag.zoom)
            if abs(lag.offset_s) >= 1 / segment.media.fps or Fit(lag, own).margin <= 0:
                return None
            seen += own
        fits[number] = Fit(Lag(), seen)
    return Survey(footage, view, [], traces, fits, [])


def _judged(run: Run, footage: Footage, view: Camera, stays: list[Part], traces: list[Trace]) -> Survey:
    segments, fits, held = list(footage.segments), {}, []
    for number, segment in enumerate(footage.segments):
        own = [found for found in traces if found.window.segment == number]
        if segment.t is not None and own:
            fits[number] = _fit(own, view, segment, _reach(run, footage, segment))
            segments[number] = fits[number].lag.applied(segment)
            held += [hold for found in own for hold in holds(found, view, segments[number])]
    return Survey(replace(footage, segments=tuple(segments)), view, stays, traces, fits, held)


def _reach(run: Run, footage: Footage, segment: Segment) -> tuple[float, float]:
    """The lags worth trying: a few seconds, and whatever the video is longer or shorter than recorded."""
    if footage.basis == "assumed":
        return -min(run.end_s or 0.0, _LONGEST_SEARCH_S), min(segment.seconds, _LONGEST_SEARCH_S)
    span = segment.capture.span if segment.capture else None
    extra = 0.0 if span is None else min(abs(segment.seconds - span), segment.seconds, _LONGEST_SEARCH_S)
    reach = _REACH_S + max(extra, MAX_DRIFT * min(segment.seconds, _LONGEST_SEARCH_S))
    return -reach, reach


def _fit(traces: Sequence[Trace], view: Camera, segment: Segment, reach: tuple[float, float]) -> Fit:
    """The journal's own placing stands, unless another explains clearly more of the turns."""

    def under(lag: Lag) -> Fit:
        moved = lag.applied(segment)
        return Fit(lag, [one for found in traces for one in sightings(found, view, moved, lag.zoom)])

    own, *others = dict.fromkeys(candidates(traces, view, segment, reach))
    best = under(own)
    for lag in others:
        if abs(lag.offset_s - best.lag.offset_s) > 0.03 or lag.drift != best.lag.drift:
            fit = under(lag)
            gained = fit.count(Seen.SHOWN) - best.count(Seen.SHOWN)
            # A drift is proposed only where the windows' own lags lie on a line.
            needed = 0 if lag.drift and fit.convincing else 2
            if min(gained, fit.margin - best.margin) >= needed and fit.margin > 0:
                best = fit
    return best


def _moved(planned: Footage, placed: Footage) -> bool:
    """Whether windows chosen under one placing miss their turns under the other."""
    return any(
        np.abs(run_times(old, edges) - run_times(new, edges)).max() > 0.6
        for old, new in zip(planned.segments, placed.segments, strict=True)
        for edges in [np.array([old.video_s, old.end_s])]
    )


def _contested(found: Survey) -> bool:
    """Whether several turns are missing from a video that still shows most."""
    return sum(fit.count(Seen.MISSING) for fit in found.fits.values()) > 1 and weight(found.sightings) > 0


def _held(found: Survey, fresh: bool) -> list[Window]:
    """More around the pictures held longest through a turn, until it is plain whether they are frozen."""
    pending = [hold for hold in found.holds if hold.open and hold.look is not Look.DIM]
    longest = sorted(pending, key=lambda hold: -hold.overdue_s)[: _SUSPECTS if fresh else 1]
    if any(hold.overdue_s > _PLAINLY_FROZEN_S for hold in found.holds):
        return []
    return [widened(found.footage, hold.window, _AROUND_S) for hold in longest]


def _doubts(found: Survey, read: list[Window]) -> list[Window]:
    """More around the turns that seem missing, and in each part where a chance match would be all."""
    footage, suspects = found.footage, []
    for one in found.traces:
        seen = [s for s in found.sightings if one.window.start <= s.video_s < one.window.end]
        if any(s.seen is Seen.MISSING or (s.seen is Seen.ASTRAY and weight(seen) < 2) for s in seen):
            suspects.append((weight(seen), one.window))
    unseen = [
        span
        for part in found.parts
        if weight(found.during(part)) < 2
        for span in spans(footage, part.start, part.end)
        if found.camera.swings.within(part.start, part.end)
    ]
    if len(found.camera.swings) and not any(fit.convincing for fit in found.fits.values()):
        unseen = slots(footage, found.parts)
    around = [widened(footage, window, _AROUND_S) for _, window in sorted(suspects)[:_SUSPECTS]]
    return around + choose(footage, found.camera, unseen, read)
