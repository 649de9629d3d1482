"""The server's log against the journal: commands, assistance, deaths and advancements."""

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.serverlog.alignment import LAG_S, LEAD_S
from enderproof.analysis.serverlog.assistance import GRADES, Act, grade
from enderproof.analysis.serverlog.commands import read_command
from enderproof.analysis.serverlog.records import entries
from enderproof.analysis.text import clock, counted, plain
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.outcome import (
    CITED,
    Outcome,
    Status,
    and_more,
    cite,
    failed,
    passed,
    skipped,
    unproven,
)
from enderproof.verify.witnesses.journal import SPLIT_WORDS, dispute, first, moments, only_logs, place
from enderproof.verify.witnesses.layout import run_logs
from enderproof.verify.witnesses.runlog import RunLog
from enderproof.verify.witnesses.testimony import logs, properties, world

SETUP_S = 120.0
_NO_JOURNAL = "The server log is the only journal"
# The save shows the settings that were in force, and a fresh world has its own time and weather.
_SETTINGS = {"difficulty", "defaultgamemode", "gamerule", "time", "weather"}
_BUILDING = {"fill", "setblock", "clone", "place", "summon", "data", "function", "setworldspawn"}


@check("commands", needs=[logs])
def no_commands(case: Case, *, setup_s: float = SETUP_S, allow: tuple[str, ...] = ()) -> Outcome:
    """No operator, console or command block ran a command that can change play, up to the credits.

    Commands count from the player's joining, or from `setup_s` before the journal begins if that is
    earlier. Before then, in the same server session, those that build or summon count and the others are
    a warning. `allow` names commands to accept, such as `weather`. Talking, saving and moving someone who
    only watches are always accepted.
    """
    log = logs(case)
    helping = [act for act in log.commands if _helps(log, act) and act.command.verb not in allow]
    if during := [act for act in helping if _counts(log, act, setup_s)]:
        words = _told(during[0]) + and_more(len(during))
        return failed(words, *(act.evidence for act in during), violations=len(during))
    if before := [act for act in helping if act.t < log.start and act.command.verb not in _SETTINGS]:
        places = tuple(act.evidence for act in before[:CITED])
        return _unless_blind(
            case, log, Outcome(Status.WARNING, f"Before the run: {_told(before[-1])}", places)
        )
    accepted = sum(log.start <= act.t <= log.end for act in log.commands)
    message = f"Only {counted(accepted, 'accepted command')}" if accepted else "No command"
    return _unless_blind(case, log, passed(len(log.lines), f"{message} in the server log", *_files(log)))


@check("commands")
def own_log_placed(case: Case) -> Outcome:
    """A server log in the run's own folder fits the run's clock, or at least holds no helping command."""
    paths = [] if case.options.logs or only_logs(case.run) else run_logs(case.run.folder)
    if not paths:
        return skipped("The run's folder has no server log")
    log = logs.find(case)
    if log and set(log.files) & set(paths):
        return passed(len(log.lines), "The log in the run's folder is of this run")
    commands = (entry for entry in entries(paths) if entry.message.type == "command")
    if helping := [entry for entry in commands if read_command(entry.message.command or "").assists()]:
        first_one = plain(helping[0].message.text, 100)
        words = f"The run's own log cannot be placed on its clock, and shows a command: {first_one}"
        return unproven(
            words, *(Evidence(place(case.run, one.path).file, one.line) for one in helping[:CITED])
        )
    return skipped("The log in the run's folder does not fit the run, and shows no command")


def _helps(log: RunLog, act: Act) -> bool:
    command = act.command
    if command.verb == "op" or (command.verb == "gamemode" and act.t > log.start):
        # The game answers only a real change, so a change to survival shows that the mode was another.
        changed = command.verb == "op" or not act.text.startswith("/")
        if changed and command.target not in log.watching:
            return True
    return command.assists(log.watching)


def _counts(log: RunLog, act: Act, setup_s: float) -> bool:
    verb = act.command.verb
    since = log.start if verb in _SETTINGS else min(log.start - setup_s, log.joined)
    return act.t <= log.end and (act.t >= since or verb in _BUILDING)


def _told(act: Act) -> str:
    when = f"at {clock(act.t, 0)}" if act.t >= 0 else f"{clock(-act.t, 0)} before the start"
    return f"{act.actor} ran a command {when}: {plain(act.text, 100)}"


def _files(log: RunLog) -> list[Evidence]:
    return [Evidence(file) for file in log.files.values()]


def _unless_blind(case: Case, log: RunLog, clear: Outcome) -> Outcome:
    """A log with a gap, or one that leaves commands out, can convict but cannot acquit."""
    found, settings = world.find(case), properties.find(case)
    if found and found.save.rule("logadmincommands") is False:
        return unproven(
            "The rule logAdminCommands is off, so the log hides commands. Leave it on.", found.cite()
        )
    if settings and settings.hides_remote_commands:
        return unproven("The log hides the remote console's commands. Set broadcast-rcon-to-ops=true.")
    return _unless_partial(case, log, clear)


def _unless_partial(case: Case, log: RunLog, clear: Outcome) -> Outcome:
    if log.gap is None:
        return clear
    return unproven(log.gap, *_files(log)) if case.requires("logs") else skipped(log.gap, *_files(log))


@check("assistance", needs=[logs])
def no_assistance(case: Case, *, setup_s: float = SETUP_S) -> Outcome:
    """Every milestone up to the win is unassisted, or follows harmless commands only.

    Commands count as in `no-commands`.
    """
    log, win = logs(case), first(case.run, "credits") or first(case.run, "kill_dragon")
    end = win.t + LEAD_S if win else log.end
    reached = [line.act for line in log.of("advancement") if line.message.player not in log.watching]
    reached = [act for act in reached if log.start - LAG_S <= act.t <= end]
    told = {act.text for act in reached}
    for row in moments(case.run):
        if row.kind not in {*told, "join", "leave", "death"} and row.t <= end:
            reached.append(Act(row.t, row.file, row.line, row.actor or "", row.kind))
            told.add(row.kind)
    if not reached:
        return skipped("The run reached no milestone")
    graded = grade(reached, [act for act in log.commands if _counts(log, act, setup_s)], log.watching)
    grades = {name: sum(one.grade == name for one in graded) for name in GRADES}
    if helped := [one for one in graded if one.helped]:
        worst = next((one for one in helped if one.grade == "produced"), helped[0])
        message = (
            f"{len(helped):,} of {counted(len(graded), 'milestone')} had help. {worst.milestone.text}: "
            f"{GRADES[worst.grade]}; {_told(worst.cited[-1])}"
        )
        places = dict.fromkeys(act.evidence for one in (worst, *helped) for act in reversed(one.cited))
        return failed(message, *list(places)[: CITED - 1], worst.milestone.evidence, grades=grades)
    clear = passed(
        len(graded), f"No help with {counted(len(graded), 'milestone')}", *_files(log), grades=grades
    )
    return _unless_blind(case, log, clear)


@check("world", needs=[logs])
def log_deaths(case: Case) -> Outcome:
    """The journal records every death that the server logged for the run's players.

    A death that only the journal has is a warning, since plug-ins reword death messages.
    """
    log = logs(case)
    if only_logs(case.run):
        return skipped(_NO_JOURNAL)
    if not log.playing:
        return skipped("The server log does not show which player is the run's")
    within = [line for line in log.of("death") if log.start <= line.t <= log.end - 1]
    theirs = [line for line in within if line.message.player in log.playing]
    ours = moments(case.run, "death")
    spare, missing = list(ours), []
    for line in theirs:
        if match := next((row for row in spare if -LEAD_S <= row.t - line.t <= LAG_S), None):
            spare.remove(match)
        else:
            missing.append(line)
    if missing and len(theirs) > len(ours):
        message = (
            f'The journal lacks a death at {clock(missing[0].t, 0)}: "{plain(missing[0].message.text, 100)}"'
        )
        return failed(message, *(line.evidence for line in missing))
    unlogged = [row for row in spare if all(abs(row.t - line.t) > LAG_S for line in log.of("death"))]
    if unlogged and log.gap is None:
        message = f"The server log lacks the journal's death at {clock(unlogged[0].t)}"
        return Outcome(Status.WARNING, message, tuple(map(cite, unlogged[:CITED])))
    agreed = f"{counted(len(theirs), 'death')} in the server log, as in the journal"
    return _unless_partial(case, log, passed(len(log.lines), agreed, *_files(log)))


@check("world", needs=[logs])
def log_splits(case: Case, *, lag_s: float = LAG_S, lead_s: float = LEAD_S) -> Outcome:
    """The server log's advancements for entering the Nether, entering the End and the kill agree with the
    journal.

    The limits are those of `world-splits`.
    """
    log = logs(case)
    if only_logs(case.run):
        return skipped(_NO_JOURNAL)
    compared, faults, places = 0, [], []
    for split in SPLIT_WORDS:
        lines = [line for line in log.lines if line.kind == split and line.message.player not in log.watching]
        if lines and (row := first(case.run, split)):
            compared += 1
            if fault := dispute(case.run, split, [line.t for line in lines], lag_s, lead_s):
                faults.append(fault)
                places += [cite(row), lines[0].evidence]
    if faults:
        return failed(f"The server log puts {faults[0]}", *places)
    if not compared:
        return skipped("The server log has no advancement for a split of this run")
    return passed(compared, f"{counted(compared, 'split')} in the server log as in the journal", *_files(log))
