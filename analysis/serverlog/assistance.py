"""How far commands helped each milestone, as the server log tells it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.serverlog.advancements import SPLIT_BY_ID, SPLIT_BY_TITLE
from enderproof.analysis.serverlog.commands import Command, read_command
from enderproof.analysis.serverlog.messages import Message
from enderproof.analysis.serverlog.records import is_log

if TYPE_CHECKING:
    from enderproof.analysis.store.run import Run

GRADES = {
    "unassisted": "unassisted",
    "harmless": "harmless commands only",
    "assisted": "assistance active",
    "produced": "produced by a command",
}
CITED = 50

# A command's feedback follows its effect, in the same second or the next.
_FEEDBACK_S = 1.0
_AT_ONCE_S = 3.0
# A journal may note the kill only when the dragon's ten seconds of dying are over.
_DYING_S = 15.0

_PLACES = {"enter_nether", "leave_nether", "enter_bastion", "enter_fortress", "enter_stronghold", "enter_end"}
_DEEDS = {*_PLACES, "kill_dragon", "credits"}
_GIFTS = {"give", "item", "loot"}
_DRAGON = re.compile(r"ender.dragon|^Killed \d+ entities|^/\S*kill @e$", re.IGNORECASE)


class Act(NamedTuple):
    """A command or a milestone."""

    t: float
    file: str
    line: int
    actor: str
    text: str
    """The command or its feedback, or the milestone's name."""

    @classmethod
    def of(cls, t: float, file: str, line: int, message: Message) -> "Act":
        text = message.command or message.split or message.name or message.text
        return cls(t, file, line, message.player or "", text)

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.file, self.line, self.t)

    @property
    def command(self) -> Command:
        return read_command(self.text, self.actor)


@dataclass(frozen=True)
class Graded:
    milestone: Act
    grade: str
    """A key of `GRADES`."""
    commands: int
    """How many commands decide the grade."""
    cited: tuple[Act, ...]
    """The last of them."""

    @property
    def helped(self) -> bool:
        return self.grade in ("assisted", "produced")

    def to_dict(self) -> dict[str, Any]:
        return {
            "milestone": self.milestone.text,
            "actor": self.milestone.actor,
            **self.milestone.evidence.to_dict(),
            "grade": self.grade,
            "label": GRADES[self.grade],
            "commands": self.commands,
            "evidence": [{**act.evidence.to_dict(), "by": act.actor, "text": act.text} for act in self.cited],
        }


def assistance(run: "Run") -> list[Graded]:
    """Each milestone of a run, graded. Empty if its tables hold no server log to tell."""
    commands = _acts(run, "SELECT t, file, line, coalesce(name, ''), text FROM marks WHERE kind = 'command'")
    if not commands and not any(
        is_log(Path(row.file)) for row in run.rows("SELECT DISTINCT file FROM marks")
    ):
        return []
    milestones = _acts(run, "SELECT t, file, line, coalesce(actor, ''), name FROM milestones")
    joined = {row.actor for row in run.rows("SELECT DISTINCT actor FROM marks WHERE kind = 'spawn'")}
    playing = {row.actor for row in run.rows("SELECT DISTINCT actor FROM steps")}
    playing |= set((run.claims.players or {}).values())
    if not playing & joined:
        playing = {act.actor for act in milestones}
    return grade(milestones, commands, onlookers(commands, joined, playing))


def _acts(run: "Run", sql: str) -> list[Act]:
    return [Act(*row) for row in run.rows(sql) if None not in row]


def onlookers(commands: Iterable[Act], joined: Iterable[str], playing: Collection[str]) -> set[str]:
    """Those who were on the server, or were made spectators, and did not play."""
    watching = {one.target for act in commands if (one := act.command).mode == "spectator" and one.target}
    present = (*joined, *watching) if playing else ()
    return {name for name in present if name not in playing and not name.startswith("@")}


def grade(milestones: Iterable[Act], commands: Iterable[Act], watching: Collection[str] = ()) -> list[Graded]:
    """What a command gives or changes lasts, so it counts for every later milestone, of any player."""
    every = sorted(commands)
    helping = [act for act in every if act.command.assists(watching)]
    times = [act.t for act in helping]
    graded = []
    for milestone in sorted(milestones):
        first, last = (
            bisect_left(times, milestone.t - _DYING_S),
            bisect_right(times, milestone.t + _FEEDBACK_S),
        )
        if producing := [act for act in helping[first:last] if _produces(act, milestone)]:
            graded.append(_graded(milestone, "produced", producing, len(producing)))
        elif before := bisect_left(helping, milestone):
            graded.append(_graded(milestone, "assisted", helping, before))
        else:
            before = bisect_left(every, milestone)
            graded.append(_graded(milestone, "harmless" if before else "unassisted", every, before))
    return graded


def _graded(milestone: Act, name: str, commands: Sequence[Act], count: int) -> Graded:
    return Graded(milestone, name, count, tuple(commands[max(0, count - CITED) : count]))


def _produces(act: Act, milestone: Act) -> bool:
    command, split = act.command, SPLIT_BY_TITLE.get(milestone.text, milestone.text)
    if split == "kill_dragon" and command.verb in ("kill", "damage", "data"):
        return bool(_DRAGON.search(act.text))
    if milestone.t - act.t > _AT_ONCE_S:
        return False
    if command.verb == "advancement":
        named = {**SPLIT_BY_ID, **SPLIT_BY_TITLE, milestone.text: split}
        names_it = any(word.removeprefix("minecraft:") in act.text for word in named if named[word] == split)
        in_bulk = re.search(r"\d+ advancements|every|\b(?:from|through|until)\b", act.text)
        return "grant" in act.text.lower() and bool(names_it or in_bulk)
    if command.verb in _GIFTS and split.startswith("obtain_"):
        item = split.removeprefix("obtain_").replace("_", "[ _]")
        return bool(re.search(rf"[\[:]{item}\b|\bgive \S+ {item}\b", act.text, re.IGNORECASE))
    if command.verb in _GIFTS:
        # Other advancements are not listed, but one that comes with its player's gift came from it.
        return split not in _DEEDS and abs(act.t - milestone.t) <= _FEEDBACK_S and _to(act, milestone.actor)
    return command.verb == "teleport" and split in _PLACES and command.target == milestone.actor


def _to(gift: Act, player: str) -> bool:
    return player in gift.text.split() or (gift.text.startswith("/") and gift.actor == player)
