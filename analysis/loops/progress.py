"""Which steps made progress: a lasting gain, new ground, a milestone, or damage to the dragon."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from enderproof.analysis.loops.ground import in_the_world, new_ground
from enderproof.analysis.loops.groups import changed
from enderproof.analysis.loops.stock import stock
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.stages import changes
from enderproof.analysis.timing.track import Columns, Flags, Floats, Ints, Track, acting, by_actor, tracks

SMELTED = "ingot|cooked|baked|dried|glass|charcoal|brick|scrap|nugget|terracotta|potion|smooth|^stone$|steak"


@dataclass(frozen=True)
class Progress:
    """One flag for each of an actor's steps."""

    gained: Flags
    spent: Flags
    achieved: Flags
    """A milestone, a new stage, or lasting damage."""
    swinging: Flags
    """The step changed an item that goes up and down."""
    smelted: Flags
    """The step gained something that a furnace or a brewing stand makes."""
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
    deltas = by_actor(run, query(__file__, "deltas"), smelted=SMELTED)
    feats = run.rows(query(__file__, "feats"), actors=acting(run))
    sees_dragon = bool(run.value("SELECT count(health) > 0 FROM dragon"))
    result = {}
    for actor, track in tracks(run).items():
        state = states[actor]
        holds, delta = _holdings(run, actor, track, state["holds"], deltas[actor])
        items = stock(track, delta["step"], delta["item"], delta["delta"])
        smelted = np.bincount(delta["step"], delta["smelted"] & (delta["delta"] > 0), len(track)) > 0
        own = [feat for feat in feats if feat.actor in (actor, None)]
        achieved, perched = _feats(run, actor, track, track.t if run.timed else state["line"], own)
        places = in_the_world(_places(run, actor, track, np.array([state[axis] for axis in "xyz"])))
        firm = items.gained | items.spent | achieved
        result[actor] = Progress(
            made=firm | new_ground(places, np.cumsum(firm), track.failed),
            gained=items.gained,
            spent=items.spent,
            swinging=items.swinging,
            smelted=smelted,
            achieved=achieved,
            perched=perched,
            places=places,
            holds=holds,
            blind=~holds & np.isnan(places[0]),
            sees_dragon=sees_dragon,
            unrelated=changed(state["file"]) & (not run.timed),
        )
    return result


def _steps_at(begun: Floats, moments: Any) -> Ints:
    """The step that each moment falls in or follows."""
    return np.asarray(np.maximum(np.searchsorted(begun, moments) - 1, 0))


def _holdings(run: Run, actor: str, track: Track, holds: Flags, deltas: Columns) -> tuple[Flags, Columns]:
    """Where the inventory is known, and its changes. Samples stand in if no step logs it."""
    if holds.any() or not run.value("SELECT count(inventory) FROM samples WHERE actor = $actor", actor=actor):
        return holds, deltas | {"step": deltas["n"].astype(np.int64) - 1}
    sampled = run.arrays(query(__file__, "sampled"), actor=actor, smelted=SMELTED)
    return ~holds, sampled | {"step": _steps_at(track.t, sampled["t"])}


def _places(run: Run, actor: str, track: Track, logged: Floats) -> Floats:
    """Where each step ended. Samples stand in if no step logs it."""
    if not np.isnan(logged[0]).all():
        return logged
    sampled = run.arrays(
        "SELECT t, x, y, z FROM samples WHERE actor = $actor AND t + x + y + z IS NOT NULL ORDER BY t, line",
        actor=actor,
    )
    latest = np.searchsorted(sampled["t"], np.r_[track.t[1:], np.inf], "right")
    return np.array([np.r_[np.nan, sampled[axis]][latest] for axis in "xyz"])


def _feats(run: Run, actor: str, track: Track, begun: Floats, feats: list[Any]) -> tuple[Flags, Flags]:
    achieved, perched = np.zeros((2, len(track)), bool)
    entries = {(row.what, row.name): row for row in reversed(changes(run)) if row.actor == actor}
    achieved[_steps_at(begun, [row.t for row in entries.values() if row.previous is not None])] = True
    damage = np.zeros(len(track))
    for feat in feats:
        if feat.kind == "damage":
            np.add.at(damage, _steps_at(begun, feat.moments), feat.amounts)
        else:
            (perched if feat.kind == "perch" else achieved)[_steps_at(begun, feat.moments)] = True
    # Crystals heal the dragon, so damage must last as a gain must.
    hit = np.flatnonzero(np.abs(damage) > 1e-6)
    return achieved | stock(track, hit, np.zeros(len(hit), np.uint64), damage[hit]).gained, perched
