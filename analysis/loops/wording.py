"""What the words of a step tell: which action it is, and any progress that only the text shows."""

import json
from dataclasses import dataclass

import numpy as np

from enderproof.analysis.loops.ground import in_the_world, new_ground
from enderproof.analysis.loops.groups import changed, mixed, numbered, shifted
from enderproof.analysis.loops.progress import Progress
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.track import Flags, Floats, Ints, Keys, Track
from enderproof.analysis.timing.verbs import WORDS, Verb

_NUMBER = r"\d+(?:\.\d+)?"
_AXIS = rf"(-?{_NUMBER})"
_TARGET = "(?:target|enemy|mob|boss|dragon|battle|entity)"
PATTERNS = {
    # Punctuation, and any word with a digit in it: a count, a coordinate, an id or a time.
    "varying": r"(?:[a-z]*\d[a-z\d]*|[\s!-/:-@\[-`{-~])+",
    "coordinates": rf"{_AXIS}[\s,_\"]+(?:y\"?[:=]\s*)?{_AXIS}[\s,_\"]+(?:z\"?[:=]\s*)?{_AXIS}",
    "barren": r"\b(no|not|nothing|none|cannot|\w+n't|unable|fail\w*|error|miss(ed|ing)?|already|refused"
    r"|blocked|stuck|time(d )?out|(\w+ed|got|dealt) 0)\b",
    "yielding": r"\b(collected|mined|crafted|gathered|harvested|smelted|obtained|gained|caught)\b",
    "hurting": r"\b(killed|defeated|(dealt|did|for) [1-9][\d.]* (damage|hp)|damage[:= ]+[1-9])",
    "pending": r"\b(wait\w*|not (yet )?(ready|done|finished)|in progress|still (smelt|cook|brew)ing)\b",
    "falling_before": rf"({_NUMBER}) ?(?:blocks?|m|hp|items?)? (?:away|left|remain\w*|to go|from)\b",
    "falling_after": rf"\b(?:dist(?:ance)?|remaining|health|hp)\b[a-z\s:=\"]{{0,20}}({_NUMBER})",
    "dragon_health": rf"dragon\W{{0,3}}s?[ _]?(?:health|hp)[\s:=]*(?:{_NUMBER} -> )?({_NUMBER})",
    "rising": rf"({_NUMBER}) ?(?:%|/ ?\d|of \d)",
    "counting": r"\b(attempt|retry|try|tries|step|turn|loop)\b",
    "seen_health": rf'(?i)"{_TARGET}(?:_?|":\s*\{{[^{{}}]*")(?:health|hp)":\s*({_NUMBER})',
    "seen_distance": rf'(?i)"(?:\w*dist(?:ance)?(?:_?to\w+)?|remaining)":\s*({_NUMBER})',
    "seen_damage": r'(?i)"(?:damage_?(?:dealt|done)|dealt)":\s*[1-9]',
    "furnace": WORDS[Verb.FURNACE],
    "dragon": WORDS[Verb.DRAGON],
}


@dataclass(frozen=True)
class Wording:
    """One value for each of an actor's steps; zero, false or NaN for those that were not read."""

    doing: Keys
    """The action and its arguments, without numbers and ids."""
    exact: Keys
    saying: Keys
    """The outcome, likewise."""
    nameless: Flags
    silent: Flags
    barren: Flags
    """The outcome denies any effect, whatever its status."""
    yielding: Flags
    hurting: Flags
    pending: Flags
    furnace: Flags
    dragon: Flags
    gauge: Floats
    """A distance, a target's health or the like in the outcome, signed so that lower is better."""
    dragon_health: Floats
    seen_health: Floats
    seen_distance: Floats
    aims: Floats
    """Coordinates named in the text."""


def read(run: Run, actor: str, wanted: Flags) -> Wording:
    bounds = np.flatnonzero(np.diff(wanted, prepend=False, append=False)).reshape(-1, 2) + np.array([1, 0])
    found = run.arrays(query(__file__, "wording"), actor=actor, parts=json.dumps(bounds.tolist()), **PATTERNS)
    step = found.pop("step")
    for name, values in found.items():
        found[name] = np.full(len(wanted), np.nan if values.dtype.kind == "f" else 0, values.dtype)
        found[name][step] = values
    aims = in_the_world(np.array([found.pop(axis) for axis in "xyz"]))
    return Wording(**found, aims=aims)


def told_progress(track: Track, progress: Progress, wording: Wording) -> Flags:
    """Progress that the text reports, of kinds that the logged state cannot confirm or deny."""
    worked = ~track.failed & ~wording.barren
    told = worked & wording.yielding & ~progress.holds
    told |= worked & wording.hurting & ~(wording.dragon & progress.sees_dragon)
    stretch = numbered(progress.made | told)
    aims = np.where(worked & np.isnan(progress.places[0]), wording.aims, np.nan)
    told |= new_ground(aims, stretch, track.failed)
    # A status poll reports the actor's own health.
    gauge = np.where(track.does(Verb.POLL) & ~wording.pending, np.nan, wording.gauge)
    for values in (gauge, wording.seen_health, wording.seen_distance):
        told |= _closing_in(values, mixed(wording.doing, stretch))
    # A few blasts kill the dragon, so each new low of its health counts, however rare.
    health = np.where(worked & (not progress.sees_dragon), wording.dragon_health, np.nan)
    return np.asarray(told | (health < shifted(np.fmin.accumulate(health), 1, np.nan)))


def _closing_in(gauge: Floats, series: Keys) -> Flags:
    """The steps at which a gauge fell, if it falls far more often than chance would have it."""
    result = np.zeros(len(gauge), bool)
    rows: Ints = np.flatnonzero(~np.isnan(gauge))
    rows = rows[np.argsort(series[rows], kind="stable")]
    begins = changed(series[rows])
    group = numbered(begins)
    change = np.where(begins, 0, gauge[rows] - shifted(gauge[rows], 1, 0))
    falls, rises = np.bincount(group, change < 0), np.bincount(group, change > 0)
    result[rows] = (change < 0) & (falls >= 4 + 3 * rises)[group]
    return result
