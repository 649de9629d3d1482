"""Which field gives a record's type, and what each type means."""

import re
from collections.abc import Collection
from typing import Any

from enderproof.analysis.dialects.drafting.survey import Fits, Survey, is_text, slot, words
from enderproof.analysis.dialects.fields import FieldPath, write_path
from enderproof.analysis.store.queries import literal

Section = dict[str, Any]

_MODEL = r"(local_)?(model|llm|ai|planner|oracle|gpt|claude)"
MEANINGS = {
    "start": r"(re)?(start|started|starting|boot|booted)|start_?up|init|launch(ed)?|(re)?connected",
    "spawn": r"spawn|spawned|login|joined",
    "respawn": r"respawn|respawned",
    "stop": r"stop|stopped|shutdown|disconnect|disconnected|kicked|crash|crashed",
    "heartbeat": r"heart_?beat|hb|beat|pulse|(still_|keep_?)?alive|ping|tick",
    "death": r"death|died|dead",
    "chat": r"chat|say|said",
    "milestone": r"milestone|advancement|achievement",
    "request": rf"{_MODEL}_(request|prompt|start)",
    "call": rf"{_MODEL}(_(call|called|reply|response|result|usage|attempt|wake|woken|query|consult))?"
    rf"|(ask|wake|call|consult)_{_MODEL}|escalat(e|ed|ion)|completion|inference|usage",
    "sample": r"(position_)?sample|position|pos|status|state|snapshot|telemetry|obs|observation"
    r"|log|debug|info|warn|warning|config|header|meta",
}
LADDER_MEANINGS = {
    "blocked": r"(tier_|plan_|proven_)?block(ed)?(_(proven|proved|detected|confirmed))?",
    "resumed": r"(plan_)?resumed?",
    "tier": r"tier(_(start|started|up|enter|entered|reached|change|done|complete|completed))?",
    "intention": r"intent(ion)?(_[a-z]+)?|preempt(ed|ion)?|lapsed?",
}
_NEVER_CHOSEN = ("start", "respawn", "heartbeat", "death")
"""What a name still means in a field that otherwise holds actions."""
_FILLER = {
    "agent",
    "bot",
    "player",
    "session",
    "process",
    "run",
    "game",
    "system",
    "event",
    "on",
    "is",
    "was",
}


class Kinds:
    """The survey's records by meaning, and a search for fields that leaves out those already taken."""

    def __init__(self, survey: Survey, taken: Collection[FieldPath], ladder: bool) -> None:
        self.survey, self.taken = survey, list(taken)
        self.patterns = MEANINGS | (LADDER_MEANINGS if ladder else {})
        self.path = self._named() or self._unnamed()
        self.holds_actions = False
        if not self.path and (action := survey.find("action command cmd tool skill", is_text)):
            self.patterns = {meaning: MEANINGS[meaning] for meaning in _NEVER_CHOSEN}
            self.holds_actions = any(map(self._meaning, self._names(action)))
            self.path = action if self.holds_actions else None
        typed = survey.fields[self.path] if self.path else {}
        self.of = {index: name for index, name in typed.items() if is_text(name)}
        self.meanings = {name: meaning for name in set(self.of.values()) if (meaning := self._meaning(name))}
        self.taken += [self.path] if self.path and not self.holds_actions else []

    def types(self, *meanings: str) -> list[str]:
        return sorted(name for name, meaning in self.meanings.items() if meaning in meanings)

    def records(self, types: Collection[str]) -> set[int]:
        return {index for index, name in self.of.items() if name in types}

    def types_of(self, records: Collection[int]) -> set[str]:
        return {self.of[index] for index in records if index in self.of}

    def having(self, *paths: FieldPath | None) -> set[int]:
        return {index for path in paths if path for index in self.survey.fields[path]}

    def find(
        self, names: str, fits: Fits, *skip: FieldPath | None, among: Collection[int] | None = None
    ) -> FieldPath | None:
        return self.survey.find(names, fits, skip=(*self.taken, *skip), among=among)

    def name(self, names: str, fits: Fits, among: Collection[int] | None = None) -> str | None:
        return written(self.find(names, fits, among=among))

    def select(self, meaning: str) -> tuple[Section, set[int]]:
        """A rule's `on`, or its `where` if such records carry a flag instead, and the records it takes."""
        if types := self.types(meaning):
            return {"on": types}, self.records(types)
        flags = {
            "heartbeat": "heartbeat hb",
            "death": "died death",
            "start": "start restart",
            "blocked": "(proven)?block(ed)?",
        }
        flag = self.find(
            flags.get(meaning, ""), lambda value: meaning == "heartbeat" or type(value) in (bool, dict)
        )
        raised = {index for index, value in self.survey.fields[flag].items() if value} if flag else set()
        return ({"where": f"{slot(flag)} <> 'false'"}, raised) if flag and raised else ({}, set())

    def _named(self) -> FieldPath | None:
        path = self.survey.find(
            "type event(type|name)? kind (record|entry|log)type evt ev category 0 1", is_text
        )
        if not path:
            return None
        meanings = set(map(self._meaning, self._names(path)))
        # A type inside another object may be that object's own, as an action's or a block's is.
        if path[1:] and (path[2:] or path[0] not in ("event", "meta", "header")):
            return path if meanings & set(_NEVER_CHOSEN) else None
        return path if len(self.survey.fields[path]) > len(self.survey.records) / 2 or any(meanings) else None

    def _unnamed(self) -> FieldPath | None:
        """Loggers put the type in the message, or in a field of any name."""
        path = self.survey.find("msg message name what tag topic e k", is_text)
        if not path or path[1:] or len(self.survey.fields[path]) < 0.9 * len(self.survey.records):
            return None
        names = self._names(path)
        return path if len(names) <= 40 and set(map(self._meaning, names)) & set(_NEVER_CHOSEN) else None

    def _names(self, path: FieldPath) -> set[str]:
        return set(filter(is_text, self.survey.values(path)))

    def _meaning(self, name: str) -> str | None:
        core = "_".join(part for part in words(name[:60]) if part not in _FILLER)
        return next((meaning for meaning, form in self.patterns.items() if re.fullmatch(form, core)), None)


def written(path: FieldPath | None) -> str | None:
    return write_path(path) if path else None


def either(options: list[Any]) -> Any:
    present = [option for option in options if option]
    return present if len(present) > 1 else next(iter(present), None)


def type_in(types: Collection[str]) -> str:
    return f"coalesce(type, '') IN ({', '.join(map(literal, sorted(types)))})"
