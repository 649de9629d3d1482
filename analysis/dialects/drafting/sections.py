"""The rules of a drafted dialect, from the names and values of a journal's fields."""

import re
from itertools import pairwise
from typing import Any

from enderproof.analysis.dialects.dialect import MICROSECONDS
from enderproof.analysis.dialects.drafting.survey import Survey, is_number, is_text, word
from enderproof.analysis.dialects.drafting.times import Clock, unit_named
from enderproof.analysis.dialects.fields import FieldPath, write_path

Section = dict[str, Any]

_VERDICT = re.compile(
    r"ok|succe\w+|done|complete\w*|pass\w*|true|false|fail\w*|err(or)?|time[d_ ]*out|blocked", re.I
)
_MARKS = {
    "start": r"(agent|session|process|run|bot)?_?(start|started|startup|boot|restart|restarted)|connected",
    "spawn": r"spawn|spawned|login|joined",
    "respawn": r"respawn|respawned",
    "stop": r"(agent|session|process|run|bot)?_?(stop|stopped|shutdown|disconnect|disconnected|kicked)",
    "heartbeat": r"heart_?beat|hb|alive|ping|keep_?alive|tick",
}
_DEATH, _CHAT, _MILESTONE = (
    r"(bot_|agent_|player_)?(death|died|dead)",
    r"chat|say|said",
    r"milestone|advancement",
)
_ANSWER = re.compile(r"result|end|done|finish|outcome|complete|response|fail|error", re.I)


class Sections:
    def __init__(self, survey: Survey, clock: Clock, kind: FieldPath | None) -> None:
        """`kind` is the field that gives a record's type."""
        self.survey, self.clock, self.kind = survey, clock, kind
        self.taken = (kind, *(candidate.path for candidate in clock.chosen))
        self.paired = False

    def all(self) -> list[tuple[str, Section]]:
        state = self._state()
        found = [*self._steps(state), *self._model_calls()]
        if "position" in state or "x" in state or "inventory" in state:
            present = " OR ".join(
                f"${{{state[key]}}} IS NOT NULL" for key in ("position", "x", "inventory") if key in state
            )
            if not found or self.kind:
                found.append(("samples", {"where": present, **state}))
        text = self._name("text message msg content", is_text)
        place = {key: value for key, value in state.items() if key != "health"}
        typed = [
            (
                "deaths",
                _DEATH,
                {"cause": self._name("cause reason killer", is_text), "message": text, **place},
            ),
            ("chat", _CHAT, {"speaker": self._name("speaker from sender", is_text), "text": text}),
            (
                "milestones",
                _MILESTONE,
                {"name": self._name("milestone advancement name title", is_text) or text},
            ),
            *(("marks", pattern, {"kind": {"value": kind}}) for kind, pattern in _MARKS.items()),
        ]
        found += [
            (table, {"on": on, **fields}) for table, pattern, fields in typed if (on := self._types(pattern))
        ]
        return [
            (table, {key: value for key, value in rule.items() if value is not None}) for table, rule in found
        ]

    def _find(self, names: str, fits: Any, *skip: FieldPath | None) -> FieldPath | None:
        return self.survey.find(names, fits, skip=(*self.taken, *skip))

    def _name(self, names: str, fits: Any) -> str | None:
        return _written(self._find(names, fits))

    def _types(self, pattern: str) -> list[str]:
        values = self.survey.values(self.kind) if self.kind else []
        return sorted({value for value in values if is_text(value) and re.fullmatch(pattern, value, re.I)})

    def _types_with(self, *paths: FieldPath | None) -> set[str]:
        kinds = self.survey.fields[self.kind] if self.kind else {}
        indexes = {index for path in paths if path for index in self.survey.fields[path]}
        return {kind for index in indexes if isinstance(kind := kinds.get(index), str)}

    def _state(self) -> Section:
        state: Section = {
            "position": self._name("position pos location loc coords coordinates xyz at where", _is_position)
        }
        x = self._find("x posx", is_number)
        if not state["position"] and x:
            state = {
                axis: write_path(
                    (*x[:-1], str(x[-1])[:-1] + (axis.upper() if str(x[-1])[-1] == "X" else axis))
                )
                for axis in "xyz"
            }
        state["dimension"] = self._name("dimension dim", is_text)
        state["inventory"] = self._name("inventory(after)? inv(after)? items bag held holding", _is_items)
        health = self._find("health hp", lambda value: is_number(value) or is_text(value))
        # A health that is often zero is a placeholder, not a death.
        if health and self.survey.values(health).count(0) < 0.2 * len(self.survey.values(health)):
            numeric = all(map(is_number, self.survey.values(health)))
            state["health"] = (
                write_path(health) if numeric else {"field": write_path(health), "match": "([0-9.]+)"}
            )
        return {key: value for key, value in state.items() if value}

    def _steps(self, state: Section) -> list[tuple[str, Section]]:
        nouns = "action|tool|skill|command|cmd|act|function|call|toolcalls?|op|task|decision|choice"
        action = self._find(
            rf"action(name|type|key)? tool(name)? skill ({nouns})\.(name|type|tool|key|kind|verb|id) "
            "selected chosen command cmd act verb function fn op operation decision choice "
            "did do activity task",
            is_text,
        ) or self._find("action", lambda _: True)
        ok = self._find(
            "ok success succeeded successful", lambda value: isinstance(value, bool) or value in (0, 1)
        )
        ok = ok or self._find(
            "result status outcome res state", lambda value: is_text(value) and _VERDICT.match(value)
        )
        error = self._find("error err exception errormessage", lambda _: True)
        outcome = self._find(
            "outcome result output res summary reply response feedback detail message msg",
            is_text,
            ok,
            action,
        )
        verdict = [
            _written(ok),
            error and {"sql": f"coalesce(${{{write_path(error)}}}, '') IN ('', 'false')"},
        ]
        after: Section = {
            "ok": _either(verdict) or _written(outcome),
            "outcome": _either([_written(path) for path in (error, outcome or ok)]),
            **state,
            "gained": self._name("gained gain (delta|change|diff).(gained|added)", _is_items),
            "lost": self._name("lost loss (delta|change|diff).(lost|removed)", _is_items),
        }
        before: Section = {
            "action": _written(action or self.kind),
            "arguments": self._name(
                "args arguments params parameters input target", lambda value: not is_number(value)
            ),
            "stage": self._name("stage phase", is_text),
            "tier": self._name("tier", is_number),
            "seen": self._name("seen saw observation obs", lambda _: True) or "",
            "offered": self._name(
                "offered options choices candidates", lambda value: isinstance(value, list | dict)
            ),
            **self._duration(),
        }
        special = set(self._types("|".join((*_MARKS.values(), _DEATH, _CHAT, _MILESTONE))))
        answers = self._types_with(ok, outcome, error) - special
        asks = self._types_with(action) - special - answers
        answers = {name for name in answers if _ANSWER.search(name) or name not in self._types_with(action)}
        if asks and any(map(_ANSWER.search, answers)):
            self.paired = True
            before |= {"seconds": None, "stamped": None}
            return [("steps", {"on": sorted(asks), **before}), ("results", {"on": sorted(answers), **after})]
        if self.kind and not action:
            idle = self._types(
                r"(position_?)?sample|position|pos|status|state|telemetry|log|debug|info|usage"
            )
            acts = sorted(self._types_with(self.kind) - special - set(idle))
            return [("steps", {"on": acts, **before, **after})] if acts else []
        signs = [action] if self.kind else [action, ok, outcome]
        where = " OR ".join(f"${{{write_path(path)}}} IS NOT NULL" for path in signs if path)
        everywhere = len({index for path in signs if path for index in self.survey.fields[path]}) == len(
            self.survey.records
        )
        return [("steps", {"where": None if everywhere else where, **before, **after})] if where else []

    def _duration(self) -> Section:
        units = "(ms|millis|s|secs?|seconds|ticks|us|ns)?"
        path = self._find(
            f"duration{units} dur{units} (took|elapsed|time(taken)?|runtime|dt){units} "
            f"ms seconds secs latency{units}",
            is_number,
        )
        chosen, end = self.clock.chosen, self.clock.end
        if not path:
            if not end or end.formats or end.unit == "day":
                return {}
            reader = (
                "as_time(${{{}}}) / 1e6"
                if end.absolute
                else f"as_number(${{{{{{}}}}}}) * {MICROSECONDS[end.unit] / 1e6}"
            )
            return {
                "seconds": {"sql": " - ".join(reader.format(write_path(c.path)) for c in (end, chosen[0]))}
            }
        stamps = chosen[0].seconds if chosen else {}
        timed = [
            (stamps[i], n)
            for i, n in self.survey.fields[path].items()
            if i in stamps and i < self.survey.in_order and is_number(n)
        ]
        pairs = [(later - t, first, second) for (t, first), (later, second) in pairwise(timed) if later >= t]
        whole = all(float(value).is_integer() for _, value in timed)
        # Unnamed whole numbers follow the clock's unit, or are seconds if actions then fit between stamps.
        in_millis = (
            chosen
            and whole
            and is_number(stamp := self.survey.values(chosen[0].path)[0])
            and 9e11 < stamp < 4e12
        )
        overlaps = sum(min(first, second) > gap + 1 for gap, first, second in pairs)
        unit = unit_named(path) or ("ms" if in_millis or (whole and overlaps > 0.3 * len(pairs)) else "s")
        if not unit_named(path) and chosen and chosen[0].unit in ("ms", "ticks") and whole:
            unit = chosen[0].unit
        scale = MICROSECONDS[unit] / 1e6
        as_start = sum(first * scale > gap + 0.002 for gap, first, _ in pairs)
        as_end = sum(second * scale > gap + 0.002 for gap, _, second in pairs)
        seconds = write_path(path) if unit == "s" else {"field": write_path(path), "times": scale}
        return {"seconds": seconds, "stamped": "end" if as_end < as_start else None}

    def _model_calls(self) -> list[tuple[str, Section]]:
        def tokens(names: str) -> FieldPath | None:
            return self._find(
                rf"(total)?({names})tokens?(count|total)? (total)?tokens?({names}) "
                rf"(tokens?|usage|tok)\.({names})",
                is_number,
            )

        sent, received = tokens("input|prompt|in"), tokens("output|completion|out")
        cached = tokens("cached|cachedinput|cacheread|cachereadinput")
        cost = self._find("(total)?cost(usd)? usd", is_number)
        if not (present := received or sent or cost):
            return []
        rule: Section = {
            "where": f"${{{write_path(present)}}} IS NOT NULL",
            "model": self._name("model(name|id)?", is_text),
            "trigger": self._name("trigger", is_text),
            "input_tokens": _written(sent),
            "cached_tokens": _written(cached),
            "output_tokens": _written(received),
            "cost_usd": _written(cost),
        }
        if sent and cached and "read" in word(cached[-1]):
            fresh, read = (f"as_number(${{{write_path(path)}}})" for path in (sent, cached))
            rule["input_tokens"] = {"sql": f"{fresh} + coalesce({read}, 0)"}
        if latency := self._find("latency(ms|s)?", is_number):
            rule["latency_s"] = {
                "field": write_path(latency),
                "times": 1 if unit_named(latency) == "s" else 0.001,
            }
        if _is_running_total([value for value in self.survey.series(present) if is_number(value)], present):
            rule["running"] = self._name("conversationid sessionid", is_text) or {"value": "total"}
        return [("model_calls", rule)]


def _is_running_total(series: list[float], path: FieldPath) -> bool:
    """Counts for single calls rise and fall. A total only rises, but for a rare restart."""
    rises = sum(after > before for before, after in pairwise(series))
    falls = sum(after < before for before, after in pairwise(series))
    named = re.search("total|cumul|sofar|running", "".join(map(word, path)))
    return rises >= (1 if named else 3) and falls <= 0.1 * rises and max(series) >= 1.5 * series[0]


def _is_position(value: Any) -> bool:
    if isinstance(value, dict):
        return {"x", "z"} <= set(value)
    if isinstance(value, list):
        return len(value) == 3 and all(map(is_number, value))
    return is_text(value) and len(value) < 100 and len(re.findall(r"-?\d+(?:\.\d+)?", value)) == 3


def _is_items(value: Any) -> bool:
    return isinstance(value, list) or (isinstance(value, dict) and all(map(is_number, value.values())))


def _written(path: FieldPath | None) -> str | None:
    return write_path(path) if path else None


def _either(options: list[Any]) -> Any:
    present = [option for option in options if option]
    return present if len(present) > 1 else next(iter(present), None)
