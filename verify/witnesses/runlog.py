"""A server's log on a run's clock."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.serverlog.alignment import LAG_S, kind_of
from enderproof.analysis.serverlog.assistance import Act, onlookers
from enderproof.analysis.serverlog.messages import Message
from enderproof.analysis.store.run import Run
from enderproof.verify.witnesses.journal import first, moments, place, player_names
from enderproof.verify.witnesses.placing import Placed


class Logged(NamedTuple):
    t: float
    file: str
    line: int
    kind: str
    """The message's type, or the split that its advancement marks."""
    message: Message

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.file, self.line, self.t)

    @property
    def act(self) -> Act:
        return Act.of(self.t, self.file, self.line, self.message)


@dataclass
class RunLog:
    run: Run
    placed: Placed

    @property
    def gap(self) -> str | None:
        return self.placed.gap

    @cached_property
    def files(self) -> dict[Path, str]:
        return {
            path: place(self.run, path).file for path in {entry.path: None for _, entry in self.placed.lines}
        }

    @cached_property
    def lines(self) -> list[Logged]:
        return [
            Logged(round(t, 3), self.files[entry.path], entry.line, kind_of(entry), entry.message)
            for t, entry in self.placed.lines
        ]

    def of(self, type: str) -> list[Logged]:
        return [line for line in self.lines if line.message.type == type]

    @cached_property
    def commands(self) -> list[Act]:
        return [line.act for line in self.of("command")]

    @property
    def start(self) -> float:
        return self.run.start_s or 0.0

    @cached_property
    def end(self) -> float:
        """A run ends when the credits begin. What is done to the world afterwards is no part of it."""
        credits = first(self.run, "credits")
        return float(credits.t if credits else self.run.end_s or 0.0)

    @cached_property
    def playing(self) -> set[str]:
        """Those whom the run names, or else those whose lines fall together with the journal's."""
        present = {line.message.player or "" for line in self.lines if line.kind not in ("chat", "command")}
        named = {name.lower() for name in player_names(self.run)}
        if found := {name for name in present if name.lower() in named}:
            return found
        for kinds in (("enter_nether", "enter_end", "kill_dragon"), ("join",)):
            for row in moments(self.run, *kinds):
                near = [line for line in self.lines if line.kind == row.kind and abs(line.t - row.t) <= LAG_S]
                if near:
                    found.add(min(near, key=lambda line: abs(line.t - row.t)).message.player or "")
            if found:
                break
        return found

    @cached_property
    def joined(self) -> float:
        """When the stay began in which the run starts."""
        joins = (line for line in self.of("join") if line.message.player in self.playing)
        lasts = {line.message.player: line.t for line in joins if line.t <= self.start + LAG_S}
        return min(lasts.values(), default=self.start)

    @cached_property
    def watching(self) -> set[str]:
        return onlookers(self.commands, (line.act.actor for line in self.of("join")), self.playing)

    def only_afterwards(self, verb: str, word: str = "") -> bool:
        """Whether a command after the run, and none before its end, explains a setting in the save."""
        times = [act.t for act in self.commands if act.command.verb == verb and _concerns(act, word)]
        return bool(times) and min(times) > self.end and self.gap is None


def _concerns(act: Act, word: str) -> bool:
    """Whether a command is about this player or rule. Rules are spelt with underscores and without."""
    target = act.command.target
    subject = target if target and not target.startswith("@") else f"{act.actor} {act.text}"
    subject, word = (text.lower().replace("_", "") for text in (subject, word))
    return not word or bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", subject))
