"""Stretches of a video that show some other play than the journal's."""

from collections.abc import Sequence
from typing import NamedTuple

from enderproof.capture.sync.sightings import Display, Seen, Sighting, weight
from enderproof.capture.sync.survey import Survey
from enderproof.capture.sync.windows import KILL


class Mismatch(NamedTuple):
    missing: list[Sighting]
    shown: int
    part: str | None = None
    """The stage or dimension, where the whole of one is at fault."""


def mismatches(found: Survey, turns: int) -> list[Mismatch]:
    """Where missing turns outweigh shown ones by `turns`, or a stage lacks nearly all of its own."""
    # Where the time of every picture is exact, no lag can hide a turn, so fewer are proof.
    exact = all(not Display.of(found.footage.segments[number]).drawing_s for number in found.fits)
    results = [_summed(stretch) for stretch in _stretches(found.sightings, turns - exact)]
    # At the kill, blasts and the dragon fill the picture: a few doubtful turns there prove nothing.
    for part in (part for part in found.parts if part.name != KILL):
        during = found.during(part)
        whole = _summed(during, part.name)
        lacking = -weight(whole.missing)
        mostly = lacking >= max(turns - 1.5, 2.5 * whole.shown)
        wholly = lacking == len(during) >= turns - 2
        known = any(set(whole.missing) & set(mismatch.missing) for mismatch in results)
        if lacking >= 2 and (mostly or wholly) and not known:
            results.append(whole)
    return sorted(results, key=lambda mismatch: mismatch.missing[0].video_s)


def _summed(sightings: Sequence[Sighting], part: str | None = None) -> Mismatch:
    missing = [one for one in sightings if one.seen in (Seen.MISSING, Seen.ASTRAY)]
    return Mismatch(missing, sum(one.seen is Seen.SHOWN for one in sightings), part)


def _stretches(sightings: Sequence[Sighting], turns: int) -> list[Sequence[Sighting]]:
    """Each run of sightings from where the missing take the lead to where their lead is greatest."""
    found = []
    first, last, lead, most = 0, 0, 0.0, 0.0
    for number, one in enumerate(sightings):
        lead -= weight([one])
        if lead > most:
            last, most = number, lead
        if lead <= max(0, most - 2 * turns) or number == len(sightings) - 1:
            if most >= max(turns, 1):
                found.append(sightings[first : last + 1])
            first, lead, most = number + 1, 0.0, 0.0
    return found
