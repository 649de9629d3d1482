"""Stretches of a video that show some other play than the journal's."""

from collections.abc import Sequence
from typing import NamedTuple

from enderproof.capture.sync.sightings import Seen, Sighting
from enderproof.capture.sync.survey import Survey

_SHOWN_WEIGHT = 1.0


class Mismatch(NamedTuple):
    missing: list[Sighting]
    shown: int
    part: str | None = None
    """The stage or dimension, where the whole of one is at fault."""


def mismatches(found: Survey, turns: int) -> list[Mismatch]:
    """Where missing turns outnumber shown ones by `turns`, or a stage has two missing and none shown."""
    judged = [one for one in found.sightings if one.seen is not Seen.UNCLEAR]
    results = [_summed(stretch) for stretch in _stretches(judged, turns)]
    blamed = {one for mismatch in results for one in mismatch.missing}
    for part in found.parts:
        whole = _summed(found.during(part), part.name)
        if len(whole.missing) >= max(2, turns - 2) and not whole.shown and not blamed & set(whole.missing):
            results.append(whole)
            blamed |= set(whole.missing)
    return sorted(results, key=lambda mismatch: mismatch.missing[0].video_s)


def _summed(sightings: Sequence[Sighting], part: str | None = None) -> Mismatch:
    missing = [one for one in sightings if one.seen is Seen.MISSING]
    return Mismatch(missing, sum(one.seen is Seen.SHOWN for one in sightings), part)


def _stretches(judged: Sequence[Sighting], turns: int) -> list[Sequence[Sighting]]:
    """Each run of sightings from where the missing take the lead to where their lead is greatest."""
    found = []
    first, last, lead, most = 0, 0, 0.0, 0.0
    for number, one in enumerate(judged):
        lead += 1 if one.seen is Seen.MISSING else -_SHOWN_WEIGHT
        if lead > most:
            last, most = number, lead
        if lead <= max(0, most - 2 * turns) or number == len(judged) - 1:
            if most >= turns:
                found.append(judged[first : last + 1])
            first, lead, most = number + 1, 0.0, 0.0
    return found
