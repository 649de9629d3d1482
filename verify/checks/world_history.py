"""Whether the save is this run's: its name, its times, its advancements and its statistics."""

import re
from collections.abc import Iterator

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.serverlog.alignment import LAG_S, LEAD_S
from enderproof.analysis.serverlog.sessions import DEFAULT_LEVEL
from enderproof.analysis.text import clock, counted
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.outcome import Outcome, Status, cite, failed, judge, passed, skipped, unproven
from enderproof.verify.witnesses.journal import SPLIT_WORDS, dispute, first, moments, period, restarted, t_of
from enderproof.verify.witnesses.testimony import MADE_BEFORE_S, RunWorld, world, world_names

_NO_CLOCK = "The journal has no wall clock to compare with the save"
_SHUTDOWN_S = 600.0
_WAITING_S = 120.0


@check("world", needs=[world])
def world_identity(case: Case) -> Outcome:
    """The save is this run's: it is named after the run or its advancements fit the journal, and it is not
    older than the run.

    A world keeps the name that it was made with, wherever it is copied.
    """
    found, within = world(case), period(case.run)
    name, saved = found.save.name, found.saved
    if within and saved is not None and saved < within.start - MADE_BEFORE_S:
        when = f"{found.save.last_played:%Y-%m-%d %H:%M:%S} UTC"
        return unproven(
            f"The world was last saved at {when}, before the run. Pass --world DIR.", found.cite()
        )
    if name in (*world_names(case), case.run.name):
        return passed(1, f"The world is named {name}, as the run is", found.cite())
    chosen = case.options.world or found.save.folder.is_relative_to(case.run.folder)
    if name and _names_another_run(case, name) and not (chosen and _tied(case, found)):
        return failed(f"The save is the world of {name}, not of {case.run.name}", found.cite())
    if _tied(case, found):
        return passed(1, "The save's advancements fit this run", found.cite())
    if name in (None, DEFAULT_LEVEL) or (
        chosen and (saved is None or not within or within.holds(saved, _SHUTDOWN_S))
    ):
        return passed(
            1, f"The world's name, {name}, and its last save do not contradict the run", found.cite()
        )
    return unproven(
        f"The world is named {name}, and nothing ties it to this run. Pass --world DIR.", found.cite()
    )


def _names_another_run(case: Case, name: str) -> bool:
    """Another folder beside the run has that name, or it differs from the run's only in its numbers."""
    parent = case.run.folder.parent
    beside = (
        parent.name == "runs" and name != DEFAULT_LEVEL and any(one.name == name for one in parent.iterdir())
    )
    return beside or re.sub(r"\d+", "0", name) == re.sub(r"\d+", "0", case.run.name)


def _tied(case: Case, found: RunWorld) -> bool:
    compared = list(_compared(case, found, LAG_S, LEAD_S))
    return bool(compared) and not any(fault for fault, _ in compared)


@check("world", needs=[world])
def world_splits(case: Case, *, lag_s: float = LAG_S, lead_s: float = LEAD_S) -> Outcome:
    """The game's own stamps for entering the Nether, entering the End and the kill agree with the journal.

    The journal may be `lag_s` later than a stamp, since an agent may look only between actions, and `lead_s`
    earlier. A missing advancement convicts nobody: a kill with beds may award none.
    """
    found = world(case)
    compared = list(_compared(case, found, lag_s, lead_s))
    if faults := [(fault, places) for fault, places in compared if fault]:
        return failed(
            f"The save's advancements put {faults[0][0]}", *(one for _, two in faults for one in two)
        )
    if damage := found.damage("advancements"):
        return unproven(damage)
    if not compared:
        return skipped(
            "The save has no advancement for a split of this run" if period(case.run) else _NO_CLOCK
        )
    return passed(len(compared), f"{counted(len(compared), 'split')} stamped by the game as in the journal")


def _compared(
    case: Case, found: RunWorld, lag_s: float, lead_s: float
) -> Iterator[tuple[str | None, tuple[Evidence, Evidence]]]:
    for split in SPLIT_WORDS:
        row = first(case.run, split)
        stamps = [(t, one) for t, one in found.stamps(split) if one in found.playing or not found.playing]
        if row and stamps:
            t, player = min(stamps, key=lambda stamp: abs(stamp[0] - row.t))
            fault = dispute(case.run, split, [t for t, _ in stamps], lag_s, lead_s)
            yield fault, (cite(row), found.cite(player.files["advancements"], t))


@check("world", needs=[world])
def world_deaths(case: Case) -> Outcome:
    """The players' statistics count the deaths that the journal records.

    Statistics have no stamps, so they are not compared if the players also played outside this run.
    """
    found, within = world(case), period(case.run)
    if damage := found.damage("stats"):
        return unproven(damage)
    players = [player for player in found.playing if player.deaths is not None]
    if not players or not within:
        return skipped("The save has no statistics of this run's players" if within else _NO_CLOCK)
    places = [found.cite(player.files["stats"]) for player in players]
    recorded = sum(player.deaths or 0 for player in players)
    logged = case.run.rows("SELECT t, file, line FROM deaths ORDER BY t, file, line")
    told = f"The statistics count {counted(recorded, 'death')}, the journal {len(logged):,}"
    if recorded > len(logged):
        if any((player.play_s or 0) > within.end - within.start + _WAITING_S for player in players):
            return skipped(f"{told}, but they cover play outside this run", *places)
        return failed(told, *places)
    # A crash rolls statistics back, and a death after the last save is not in them.
    due = [row for row in moments(case.run, "death") if row.t < (found.saved or 0) - LEAD_S]
    if recorded < len(due) and not restarted(case.run) and len(players) >= len(case.run.actors):
        return failed(told, *places, *map(cite, due))
    return passed(len(players), told, *places)


@check("continuity", needs=[world])
def fresh_world(case: Case, *, slack_s: float = 600.0) -> Outcome:
    """Nobody earned an advancement in the world before the run, and the run's players had not played in it.

    `slack_s` is how long a player may have stood in the world before the journal begins.
    """
    found, within = world(case), period(case.run)
    if within is None:
        return skipped(_NO_CLOCK)
    players = [player for player in found.players if player.files.keys() - player.damage.keys() - {"data"}]
    if not players:
        return skipped("The save has no advancements or statistics")
    agreed = f"No play before the run by {counted(len(players), 'player')}"
    outcome = judge(_earlier_play(case, found, within.start, slack_s), len(players), agreed)
    damage = found.damage("advancements")
    return unproven(damage) if damage and outcome.status is Status.PASS else outcome


def _earlier_play(
    case: Case, found: RunWorld, start: float, slack_s: float
) -> Iterator[tuple[str, Evidence]]:
    for player in found.players:
        # A spectator earns advancements by flying through places, and changes nothing.
        if player.game_mode == "spectator" and player not in found.playing:
            continue
        for key, stamp in sorted(player.advancements.items(), key=lambda item: item[1]):
            t = t_of(case.run, stamp) or 0
            if t < start - LAG_S and key.startswith("minecraft:"):
                what = (
                    f"{player} earned {key.removeprefix('minecraft:')} {clock(start - t, 0)} before the run"
                )
                yield what, found.cite(player.files["advancements"], t)
                break
    within = period(case.run)
    for player in found.playing:
        if within and found.saved is not None and player.play_s:
            extra = player.play_s - (max(found.saved, within.end) - start)
            if extra > slack_s:
                what = f"{player} had played in this world for {clock(extra, 0)} before the run"
                yield what, found.cite(player.files["stats"])
