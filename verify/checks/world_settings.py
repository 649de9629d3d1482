"""The save's seed, version, difficulty and game mode against the run's claims."""

from collections.abc import Iterator

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.serverlog.commands import Mode
from enderproof.analysis.text import counted
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.outcome import Outcome, Status, cite, failed, judge, passed, skipped, unproven
from enderproof.verify.witnesses.journal import period
from enderproof.verify.witnesses.save import DIFFICULTIES, word
from enderproof.verify.witnesses.testimony import RunWorld, changed_afterwards, world

_REOPENED_S = 3600.0


@check("world", needs=[world])
def world_seed(case: Case) -> Outcome:
    """The save has the seed that the run claims."""
    found = world(case)
    return _compare("seed", found.save.seed, [case.claim("seed")], found.cite(found.save.seed_file))


@check("world", needs=[world])
def world_version(case: Case) -> Outcome:
    """The save was written by the game version that the run claims.

    A world that was opened in another version long after the run leaves this unproven.
    """
    found, within = world(case), period(case.run)
    outcome = _compare("version", found.save.version, [case.claim("version")], found.cite())
    if outcome.status is Status.FAIL and within and (found.saved or 0) > within.end + _REOPENED_S:
        return unproven(
            f"{outcome.message}; it was opened after the run. Use a copy from then.", found.cite()
        )
    return outcome


@check("world", needs=[world], replaces=["difficultyMatchesDisplay"])
def world_difficulty(case: Case) -> Outcome:
    """The save has the difficulty that the run claims, and that its journal began with."""
    found = world(case)
    start = case.run.one("SELECT text, t, file, line FROM marks WHERE kind = 'start' ORDER BY t, file, line")
    claims = [case.claim("difficulty"), start and start.text]
    words = [word(DIFFICULTIES, int(one)) if str(one).isdecimal() else one for one in claims]
    outcome = _compare(
        "difficulty", found.save.difficulty, words, found.cite(), *([cite(start)] if start else [])
    )
    if outcome.status is Status.FAIL and changed_afterwards(case, "difficulty"):
        return skipped("The server log shows that the difficulty was changed after the run")
    return outcome


def _compare(what: str, saved: str | None, claims: list[object], *evidence: Evidence) -> Outcome:
    made = [str(claim).strip().lower() for claim in claims if claim is not None]
    if not made:
        return skipped(f"The run claims no {what}")
    if saved is None:
        return unproven(f"The save does not hold its {what}. Copy the whole world.", evidence[0])
    if wrong := [claim for claim in made if claim != saved.lower()]:
        return failed(f"The save's {what} is {saved}, but the run's is {wrong[0]}", *evidence)
    return passed(1, f"The save's {what} is {saved}, as claimed", evidence[0])


@check("world", needs=[world], replaces=["survival"])
def survival_mode(case: Case, *, mode: Mode = "survival") -> Outcome:
    """The world and the run's players are in survival mode, and no player came to it from creative.

    `mode` names another mode to require.
    """
    found = world(case)
    if found.save.game_mode is None:
        return unproven("The save does not hold its game mode. Copy the whole world.", found.cite())
    known = sum(player.game_mode is not None for player in found.playing)
    who = f"The world and {counted(known, 'player')} are" if known else "The world is"
    outcome = judge(_mode_faults(case, found, mode), 1 + known, f"{who} in {mode} mode")
    damage = found.damage("data")
    return unproven(damage) if damage and outcome.status is Status.PASS else outcome


def _mode_faults(case: Case, found: RunWorld, mode: str) -> Iterator[tuple[str, Evidence]]:
    if found.save.game_mode != mode and not changed_afterwards(case, "defaultgamemode"):
        yield f"The world is in {found.save.game_mode} mode", found.cite()
    elif (claimed := case.claim("game_mode")) and str(claimed).lower() != mode:
        yield f"The world is in {mode} mode, but the run claims {claimed}", found.cite()
    unidentified = [] if any(player.game_mode == mode for player in found.players) else found.players
    for player in found.playing or unidentified:
        if player.game_mode is None or changed_afterwards(case, "gamemode", player.name or ""):
            continue
        # In hardcore, death makes a player a spectator.
        if player.game_mode != mode and not (found.save.hardcore and player.game_mode == "spectator"):
            yield f"{player} is in {player.game_mode} mode", found.cite(player.files["data"])
        elif player.previous_game_mode == "creative" != mode:
            yield f"{player} has been in creative mode", found.cite(player.files["data"])
