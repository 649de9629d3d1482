"""The rules for a ladder agent's journal: tiers, blocks, attempts and intentions."""

import re
from collections.abc import Collection
from itertools import pairwise
from typing import Any

from enderproof.analysis.dialects.drafting.calls import select_calls
from enderproof.analysis.dialects.drafting.kinds import Kinds, Section, written
from enderproof.analysis.dialects.drafting.survey import Survey, is_any, is_number, is_text, slot
from enderproof.analysis.dialects.fields import FieldPath
from enderproof.analysis.store.queries import literal

MOST_TIERS = 20
_TIER = r"(current)?(tier|rung)(number|no|num|index|id)? (tier|rung)\.(n|number|index|id|level)"
_ASKED = r"(about|asked|target|for)(tier|rung) (tier|rung)(asked|about) (llm|model|escalation|about)\.tier"
_RESOLVED = "resolved|unblocked|solved|fixed"
_WORKED = f"{_RESOLVED}|true|ok|success"
_INTENTIONS = {
    "preempted": "pre.?empt|switch",
    "completed": "complete|done",
    "lapsed": "lapse|abandon|drop|expire",
}


def tier_field(survey: Survey) -> FieldPath | None:
    """`level` is also a logger's word and the game's, so it needs other signs of a ladder."""

    def numbered(value: Any) -> bool:
        digits = re.search(r"\d{1,9}", str(value)) if type(value) in (int, str) else None
        return bool(digits) and int(digits[0]) <= MOST_TIERS  # type: ignore[index]

    signs = survey.find("held", is_any) and survey.find("saw seen gained", is_any)
    return survey.find(_TIER + " level" * bool(signs), numbered) or survey.find("tier rung", is_text)


class Ladder:
    def __init__(self, kinds: Kinds, tier: FieldPath) -> None:
        self.kinds, self.tier = kinds, tier
        self.selection, self.calls = select_calls(kinds)
        self.attempt = kinds.find("attempt(number|no|num)? try", is_number, among=self.calls)

    def of_steps(self) -> Section:
        kinds = self.kinds
        worded = any(
            is_text(value) and re.search("[A-Za-z]{3}", value) for value in kinds.survey.values(self.tier)
        )
        name = kinds.name(r"(tier|rung)\.?name", is_text) or (written(self.tier) if worded else None)
        return {"tier": self._number(self.tier), **({"stage": name} if name else {})}

    def of_calls(self) -> Section:
        asked = self.kinds.find(_ASKED, lambda value: type(value) in (int, str), among=self.calls)
        return {"tier": self._number(asked or self._tier_among(self.calls)), "attempt": written(self.attempt)}

    def marks(self) -> list[tuple[str, Section]]:
        kinds, rules = self.kinds, [self._blocks(), self._attempts(), self._intentions()]
        if on := kinds.types("resumed"):
            rules.append({"on": on, "kind": {"value": "plan_resumed"}})
        if on := kinds.types("tier"):
            among = kinds.records(on)
            done = f"regexp_matches({self._state(among)}, '(?i)done|complete')"
            rules.append(
                {"on": on, "kind": {"value": "tier"}, "value": self._number(self._tier_among(among))}
                | {"name": kinds.name("(tier)?name", is_text, among)}
                | {"text": {"sql": f"if({done}, 'completed', 'started')"}}
            )
        return [("marks", rule) for rule in rules if rule]

    def _blocks(self) -> Section:
        kinds = self.kinds
        selection, among = kinds.select("blocked")
        if not among and (outcome := kinds.find("outcome result status", is_text)):
            said = kinds.survey.fields[outcome]
            among = {index for index, text in said.items() if str(text).lower().startswith("blocked")}
            selection = {"where": f"{slot(outcome)} ILIKE 'blocked%'"}
        reason = kinds.name("reason why cause proof detail message", is_text, among)
        tier = self._number(self._tier_among(among))
        return {**selection, "kind": {"value": "blocked"}, "value": tier, "text": reason} if among else {}

    def _attempts(self) -> Section:
        kinds = self.kinds
        names = "resolved unblocked outcome result status ok success"
        outcome = kinds.find(names, lambda value: type(value) in (str, bool), among=self.calls)
        if not outcome:
            return {}
        said, numbers = (kinds.survey.fields[path] if path else {} for path in (outcome, self.attempt))
        # If the next attempt follows one that was "ok", that only meant that the model answered.
        answered = any(
            re.match(_WORKED, str(said.get(one)), re.I) and numbers.get(following, 1) not in (0, 1)
            for one, following in pairwise(sorted(self.calls))
        )
        text = slot(outcome)
        resolved = f"regexp_matches({text}, '(?i)^({_RESOLVED if answered else _WORKED})')"
        reading = f"if({resolved}, 'resolved', if({text} = 'false', 'failed', {text}))"
        tier = self.of_calls()["tier"]
        return {**self.selection, "kind": {"value": "escalation"}, "value": tier, "text": {"sql": reading}}

    def _intentions(self) -> Section:
        kinds = self.kinds
        among = kinds.records(on := kinds.types("intention"))
        if not (target := kinds.name(r"target(id)? target\.(id|name) to name", is_text, among)):
            return {}
        cases = (
            f"WHEN regexp_matches({self._state(among)}, '(?i){form}') THEN '{state}'"
            for state, form in _INTENTIONS.items()
        )
        text = {"sql": f"CASE {' '.join(cases)} ELSE 'adopted' END"}
        distance = kinds.name("distance dist", is_number, among)
        return {"on": on, "kind": {"value": "intention"}, "name": target, "text": text, "value": distance}

    def _state(self, among: Collection[int]) -> str:
        """SQL for the words in which a record says what became of a tier or an intention."""
        state = self.kinds.find("state status event change action", is_text, among=among)
        return f"concat(type, {slot(state)})" if state else "type"

    def _tier_among(self, records: Collection[int]) -> FieldPath:
        return self.kinds.find(_TIER, lambda value: type(value) in (int, str), among=records) or self.tier

    def _number(self, path: FieldPath) -> Any:
        """A tier's number. Tiers that only have names are numbered in the order that steps reach them."""
        survey = self.kinds.survey
        texts = list(filter(is_text, survey.values(path)))
        if not texts:
            return written(path)
        if all(re.search(r"\d", text) for text in texts):
            return {"field": written(path), "match": "([0-9]+)"}
        climbed = (name for index, name in survey.fields[self.tier].items() if index not in self.calls)
        names = list(dict.fromkeys([*filter(is_text, climbed), *texts]))[:MOST_TIERS]
        return {"sql": f"list_position({literal(names)}, {slot(path)})"}
