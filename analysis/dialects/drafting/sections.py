"""The rules of a drafted dialect, from the names and values of a journal's fields."""

from enderproof.analysis.dialects.drafting.calls import model_calls
from enderproof.analysis.dialects.drafting.kinds import Kinds, Section, written
from enderproof.analysis.dialects.drafting.ladder import Ladder
from enderproof.analysis.dialects.drafting.state import dragon_health, state
from enderproof.analysis.dialects.drafting.steps import steps
from enderproof.analysis.dialects.drafting.survey import is_number, is_text, slot
from enderproof.analysis.dialects.drafting.times import Clock
from enderproof.analysis.dialects.fields import FieldPath

Rules = list[tuple[str, Section]]


def sections(kinds: Kinds, clock: Clock, tier: FieldPath | None) -> Rules:
    own, ladder = state(kinds), Ladder(kinds, tier) if tier else None
    found = steps(kinds, clock, own, ladder.of_steps() if ladder else {})
    found += model_calls(kinds, ladder.of_calls() if ladder else {})
    signs = [path for key in ("position", "x", "inventory") if isinstance(path := own.get(key), str)]
    if signs and (not found or kinds.path):
        found.append(("samples", {"where": " OR ".join(f"${{{path}}} IS NOT NULL" for path in signs), **own}))
    if health := dragon_health(kinds):
        phase = kinds.name(r"(dragon|boss|battle)\.?phase", is_number)
        found.append(
            ("dragon", {"where": f"{slot(health)} IS NOT NULL", "health": written(health), "phase": phase})
        )
    found += _events(kinds, own) + (ladder.marks() if ladder else [])
    return [
        (table, {key: value for key, value in rule.items() if value is not None}) for table, rule in found
    ]


def _events(kinds: Kinds, own: Section) -> Rules:
    texts = "text message msg content"
    tables = {
        "death": ("deaths", {"cause": "cause reason killer by", "message": texts}),
        "chat": ("chat", {"speaker": "speaker from sender", "text": texts}),
        "milestone": ("milestones", {"name": f"milestone advancement achievement name title {texts}"}),
    }
    found: Rules = []
    for meaning, (table, columns) in tables.items():
        selection, among = kinds.select(meaning)
        rule = selection | {column: kinds.name(names, is_text, among) for column, names in columns.items()}
        if meaning == "death":
            rule |= {key: value for key, value in own.items() if key != "health"}
        if selection:
            found.append((table, rule))
    if not kinds.types("milestone") and (name := kinds.find("milestone advancement achievement", is_text)):
        found.append(("milestones", {"where": f"{slot(name)} <> ''", "name": written(name)}))
    for meaning in ("start", "spawn", "respawn", "stop", "heartbeat"):
        if selection := kinds.select(meaning)[0]:
            found.append(("marks", {**selection, "kind": {"value": meaning}}))
    return found
