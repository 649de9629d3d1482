"""Which steps made progress: a lasting gain, new ground, a milestone, or damage to the dragon."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from enderproof.analysis.loops.ground import new_ground
from enderproof.analysis.loops.groups import changed
from enderproof.analysis.loops.stock import stock
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.stages import changes
from enderproof.analysis.timing.track import Flags, Floats, Ints, Track, acting, by_actor, tracks


@dataclass(frozen=True)
class Progress:
    """One flag for each of an actor's steps."""

    gained: Flags
    spent: Flags
    achieved: Flags
    """A milestone, a new stage, or lasting damage."""
    moved: Flags
    swinging: Flags
    """The step changed an item that goes up and down."""
    perched: Flags
    holds: Flags
    """The inventory is known."""
    places: Floats
    made: Flags
    blind: Flags
    """Neither inventory nor position is known."""
    sees_dragon: bool
    unrelated: Flags
    """The step opens another file of a journal with no clock, so it may not follow the step before."""


@cached
def progress(run: Run) -> dict[str, Progress]:
    states = by_actor(run, query(__file__, "states"))
    if not states:
        return {}
    deltas = by_actor(run, query(__file__, "deltas"))
    feats = run.rows(query(__file__, "feats"), actors=acting(run))
    sees_dragon = bool(run.value("SELECT count(health) > 0 FROM dragon"))
    result = {}
    for actor, track in tracks(run).items():
        state, delta = states[actor], deltas[actor]
        own = [feat for feat in feats if feat.actor in (actor, None)]
        items = stock(track, delta["n"].astype(np.int64) - 1, delta["item"], delta["delta"])
        achieved, perched = _feats(run, actor, track, track.t if run.timed else state["line"], own)
        places = np.array([state[axis] for axis in "xyz"])
        firm = items.gained | items.spent | achieved
        moved = new_ground(places, np.cumsum(firm), track.failed)
        blind = ~state["holds"] & np.isnan(places[0])
        unrelated = changed(state["file"]) & (not run.timed)
        result[actor] = Progress(
            items.gained, items.spent, achieved, moved, items.swinging, perched,
            state["holds"], places, firm | moved, blind, sees_dragon, unrelated,
        )  # fmt: skip
    return result


def _feats(run: Run, actor: str, track: Track, begun: Floats, feats: list[Any]) -> tuple[Flags, Flags]:
    def steps_at(moments: Any) -> Ints:
        return np.maximum(np.searchsorted(begun, moments) - 1, 0)

    achieved, perched = np.zeros((2, len(track)), bool)
    firsts = {(row.what, row.name): row.t for row in reversed(changes(run)) if row.actor == actor}
    opening = {(row.what, row.name) for row in changes(run) if row.actor == actor and row.previous is None}
    achieved[steps_at([t for name, t in firsts.items() if name not in opening])] = True
    damage = np.zeros(len(track))
    for feat in feats:
        if feat.kind == "damage":
            np.add.at(damage, steps_at(feat.moments), feat.amounts)
        else:
            (perched if feat.kind == "perch" else achieved)[steps_at(feat.moments)] = True
    # Crystals heal the dragon, so damage must last as a gain must.
    hit = np.flatnonzero(np.abs(damage) > 1e-6)
    return achieved | stock(track, hit, np.zeros(len(hit), np.uint64), damage[hit]).gained, perched
