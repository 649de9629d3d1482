"""Stretches of a video that show some other play than the journal's."""

from collections.abc import Sequence
from typing import NamedTuple

from enderproof.capture.sync.sightings import Seen, Sighting
from enderproof.capture.sync.survey import Survey


class Mismatch(NamedTuple):
    missing: list[Sighting]
    shown: int
    part: str | None = None
    """The stage or dimension, where the whole of one is at fault."""


def mismatches(found: Survey, turns: int) -> list[Mismatch]:
    """Where missing turns outnumber shown ones by `turns`, or a stage lacks nearly all of its own."""
    judged = [one for one in found.sightings if one.seen is not Seen.UNCLEAR]
    results = [_summed(stretch) for stretch in _stretches(judged, turns)]
    blamed = {one for mismatch in results for one in mismatch.missing}
    for part in found.parts:
        during = found.during(part)
        whole = _summed(during, part.name)
        missing = len(whole.missing)
        mostly = missing >= max(turns - 1, 3 * whole.shown)
        wholly = missing == len(during) >= max(2, turns - 2)
        if missing and (mostly or wholly) and not blamed & set(whole.missing):
            results.append(whole)
            blamed |= set(whole.missing)
    return sorted(results, key=lambda mismatch: mismatch.missing[0].video_s)


def _summed(sightings: Sequence[Sighting], part: str | None = None) -> Mismatch:
    missing = [one for one in sightings if one.seen is Seen.MISSING]
    return Mismatch(missing, sum(one.seen is Seen.SHOWN for one in sightings), part)


def _stretches(judged: Sequence[Sighting], turns: int) -> list[Sequence[Sighting]]:
    """Each run of sightings from where the missing take the lead to where their lead is greatest."""
    found = []
    first, last, lead, most = 0, 0, 0, 0
    for number, one in enumerate(judged):
        lead += 1 if one.seen is Seen.MISSING else -1
        if lead > most:
            last, most = number, lead
        if lead <= max(0, most - 2 * turns) or number == len(judged) - 1:
            if most >= turns:
                found.append(judged[first : last + 1])
            first, lead, most = number + 1, 0, 0
    return found
