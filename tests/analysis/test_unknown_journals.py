"""The same play, logged in the ways that different people log it, with no dialect given."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from enderproof.analysis.dialects.describe import dialect
from enderproof.analysis.overview.moment import step as one_step
from enderproof.analysis.overview.totals import summary
from enderproof.analysis.store.run import open_run

START = datetime(2026, 3, 14, 9, tzinfo=UTC)


def at(t, form="%Y-%m-%dT%H:%M:%SZ"):
    return (START + timedelta(seconds=t)).strftime(form)


@pytest.fixture
def save(tmp_path):
    def write(records, name="log.jsonl"):
        lines = name.endswith("l")
        (tmp_path / name).write_text("\n".join(map(json.dumps, records)) if lines else json.dumps(records))
        return tmp_path / name

    return write


def play():
    """Mining, eight failures, mining, ten minutes of heartbeats, a death and a restart."""
    moves = [("start", 0)] + [("mine", 1)] * 12 + [("jump", 0)] * 8 + [("mine", 1)] * 6
    moves += [("heartbeat", 0)] * 60 + [("mine", 1), ("died", 0), ("start", 0), ("mine", 1)]
    held = 0
    for n, (name, gain) in enumerate(moves):
        held += gain
        yield 10 * n, name, bool(gain), held, name in ("mine", "jump")


WRITERS = {
    "a start and an end with one name": lambda t, name, ok, held, step: [
        {"time": at(t), "event": "action_start", "name": name},
        {"time": at(t + 4), "event": "action_end", "name": name, "success": ok, "inventory": {"dirt": held}},
    ] if step else [{"time": at(t), "event": f"bot_{name}"}],
    "the verdict in the type": lambda t, name, ok, held, step: [
        {"time": at(t), "type": "tool_call", "tool": name},
        {"time": at(t + 4), "type": "tool_done" if ok else "tool_failed", "inv": {"dirt": held}},
    ] if step else [{"time": at(t), "type": name}],
    "a logger's message": lambda t, name, ok, held, step: [
        {"level": 30, "time": at(t), "msg": "action finished" if step else f"bot {name}"}
        | ({"action": name, "is_error": not ok, "inventory": f"dirt x{held}, stick x2"} if step else {})
    ],
    "events among the actions": lambda t, name, ok, held, step: [
        {"t": t, "action": name} | ({"ok": ok, "inventory_delta": {"dirt": int(ok)}} if step else {})
    ],
    "a payload": lambda t, name, ok, held, step: [
        {"t": t, "payload": {"type": ("action_done" if ok else "action_failed") if step else name}
         | ({"action": name, "inv": [{"id": "dirt", "amount": held}]} if step else {})}
    ],
    "ticks that act, and prose": lambda t, name, ok, held, step: [
        {"tick": t * 20, "type": "tick" if step else name}
        | ({"action": name, "text": "Done" if ok else "Cannot jump", "inv": {"dirt": held}} if step else {})
    ],
    "names of its own": lambda t, name, ok, held, step: [
        {"session_ms": t * 1000, "name": f"agent.{'step' if step else name}"}
        | ({"deed": name, "verdict": "good" if ok else "bad", "carrying": {"dirt": held}} if step else {})
    ],
}  # fmt: skip


@pytest.mark.parametrize("writer", WRITERS)
def test_the_same_play_gives_the_same_answers(save, writer):
    path = save([record for move in play() for record in WRITERS[writer](*move)])
    found = summary(path)
    assert (found["steps"], found["deaths"], found["restarts"]) == (28, 1, 1)
    assert [(one.kind, one.details.get("failed")) for one in found.findings] == [("stall", None), ("loop", 8)]
    assert found.items.filter(item="dirt")["gained"][0] >= 19
    printed = path.with_name("draft.toml")
    printed.write_text(dialect(path))
    assert open_run(path, printed).steps.equals(open_run(path).steps)


@pytest.mark.parametrize(
    "form",
    [
        "%a %b %d %Y %H:%M:%S GMT+0100 (Central European Standard Time)",
        "%m/%d/%Y, %I:%M:%S\u202f%p",
        "%Y-%m-%dT%H:%M:%S+01:00[Europe/Paris]",
        "%Y-%m-%d %H:%M:%S.%f +0000 UTC",
        "%d/%b/%Y:%H:%M:%S +0000",
        "%Y%m%d%H%M%S",
        "[%H:%M:%S]",
        "%I:%M:%S %p",
        "%M:%S",
    ],
)
def test_dates_as_other_languages_print_them(save, form):
    run = open_run(save([{"time": at(t, form), "action": "dig"} for t in range(0, 100, 10)]))
    assert run.end_s - run.start_s == 90


def test_a_date_beside_a_time_of_day_carries_over_midnight(save):
    moments = range(53_950, 54_050, 10)
    run = open_run(save([{"date": at(t, "%Y-%m-%d"), "time": at(t, "%H:%M:%S"), "op": "a"} for t in moments]))
    assert (run.end_s - run.start_s, run.clock_faults.height) == (90, 0)


@pytest.mark.parametrize(
    "document",
    [
        lambda steps: {"startTime": at(0), "steps": steps},
        lambda steps: {"run": {"result": {"log": steps}}},
        lambda steps: {f"step_{n}": step for n, step in enumerate(steps)},
        lambda steps: {"episodes": [{"steps": steps[:2]}, {"steps": steps[2:]}]},
    ],
)
def test_records_anywhere_in_a_document(save, document):
    steps = [{"time": at(n), "action": f"a{n}"} for n in range(5)]
    assert open_run(save(document(steps), "log.json")).steps["action"].to_list() == [
        f"a{n}" for n in range(5)
    ]


@pytest.mark.parametrize(
    ("usage", "totals"),
    [
        (lambda n: {"promptTokenCount": 100, "candidatesTokenCount": 10}, (500, 50)),
        (lambda n: {"prompt_eval_count": 100, "eval_count": 10}, (500, 50)),
        (lambda n: {"input_tokens": 100 + n, "output_tokens": 10 * n}, (515, 150)),
        (lambda n: {"input_tokens": 100 * n, "output_tokens": 10 * n}, (500, 50)),
        (
            lambda n: (
                {"input_tokens": 20, "output_tokens": 10}
                | {"cache_read_input_tokens": 50, "cache_creation_input_tokens": 30}
            ),
            (500, 50),
        ),
    ],
)
def test_each_vendors_token_counts(save, usage, totals):
    calls = open_run(save([{"t": n, "action": "a", "usage": usage(n)} for n in range(1, 6)])).model_calls
    assert (calls["input_tokens"].sum(), calls["output_tokens"].sum()) == totals


def test_numbers_in_quotes_are_numbers(save):
    steps = [{"t": str(5 * n), "op": "a", "took_ms": "2000", "inv": {"dirt": str(n)}} for n in range(3)]
    assert open_run(save(steps)).rows("SELECT seconds, inventory FROM steps ORDER BY n")[2] == (
        2,
        {"dirt": 2},
    )


@pytest.mark.parametrize(("damage", "kinds"), [(40, []), (0, ["loop"])])
def test_waits_pay_off_when_only_the_text_has_the_dragons_health(save, damage, kinds):
    actions = (["wait_dragon"] * 15 + ["bed"]) * 3
    steps = [
        {"t": 4 * n, "action": action, "ok": True, "pos": [1, 64, 1], "inv": {}}
        | {"message": f"dragon health {200 - damage * ((n + 1) // 16)}"}
        for n, action in enumerate(actions)
    ]
    assert [one.kind for one in summary(save(steps)).findings] == kinds


def test_the_coordinates_aimed_at_are_not_the_position(save):
    steps = [{"t": n, "action": "travel", "args": {"x": 900, "z": 0}, "ok": True} for n in range(30)]
    assert summary(save(steps)).findings == []


def test_an_observation_nested_past_the_limit_is_text(tmp_path):
    seen = ["[" * depth + "]" * depth for depth in (2, 5000)]
    path = tmp_path / "log.jsonl"
    path.write_text("".join(f'{{"t": {n}, "action": "a", "seen": {one}}}\n' for n, one in enumerate(seen)))
    assert [one_step(path, step=n).to_dict()["seen"] for n in (1, 2)] == [[[]], seen[1]]


def climb():
    """Tier 2's block is resolved at the second attempt. Tier 3's never reaches the model."""
    yield from [("step", 1, None)] * 10 + [("step", 2, None)] * 10
    yield from [("block", 2, None), ("call", 2, 1), ("call", 2, 2), ("restart", 0, None)]
    yield from [("step", 3, None)] * 10 + [("block", 3, None), ("call", 5, 1), ("step", 3, None)]
    yield from [("beat", None, None)] * 60


NAMES = [None, "wood", "stone", "iron", "diamond", "nether"]
LADDERS = {
    "typed": lambda kind, tier, attempt: {
        "step": {"type": "decision", "held": "pickaxe", "tier": tier, "action": "mine", "gained": {"ore": 1}},
        "block": {"type": "blocked", "tier": tier},
        "call": {"type": "model_call", "tier": tier, "attempt": attempt, "ok": attempt == 2},
        "beat": {"type": "heartbeat"},
    }[kind],
    "flags": lambda kind, tier, attempt: {
        "step": {"intention": "mine", "tier": tier, "saw": [], "outcome": "ok", "delta": {"ore": 1}},
        "block": {"blocked": True, "tier": tier},
        "call": {"tier": 2, "llm": {"attempt": attempt, "about_tier": tier, "ok": attempt == 2}},
        "beat": {"heartbeat": True},
    }[kind],
    "words": lambda kind, tier, attempt: {
        "step": {"held": "ore", "level": f"T{tier}", "saw": "ore", "outcome": "ok", "gained": {"ore": 1}},
        "block": {"event": "block_proven"},
        "call": {"event": "model_woken", "level": f"T{tier}", "try": attempt, "resolved": attempt == 2},
        "beat": {"event": "alive"},
    }[kind],
}


def ladder_journal(style, without=()):
    t = 0
    for kind, tier, attempt in climb():
        t = 0 if kind == "restart" else t + 10
        if kind not in ("restart", *without):
            yield {"t": t, **LADDERS[style](kind, tier, attempt)}


@pytest.mark.parametrize("style", LADDERS)
def test_a_ladder_in_a_format_of_its_own(save, style):
    found = summary(save(ladder_journal(style)))
    ladder = found["ladder"]
    assert (found["steps"], found["restarts"]) == (31, 1)
    assert [(row["tier"], row["seconds"]) for row in ladder["tiers"]] == [(1, 100), (2, 130), (3, 720)]
    escalations = [(row["tier"], row["attempts"], row["outcome"]) for row in ladder["escalations"]]
    assert escalations == [(2, 2, "resolved"), (3, 0, None)]
    assert [(one.kind, one.details.get("tier") or one.details["also"]) for one in found.findings] == [
        ("stall", "deadlock"),
        ("model_out_of_reach", 3),
        ("premature_call", 5),
    ]


def test_numbered_attempts_are_escalations_where_no_block_is_logged(save):
    ladder = summary(save(ladder_journal("typed", without=["block"])))["ladder"]
    assert [(row["tier"], row["attempts"]) for row in ladder["escalations"]] == [(2, 2), (5, 1)]


def test_tiers_with_only_names_are_numbered_as_reached(save):
    steps = [{"t": n, "tier": NAMES[1 + n // 3], "action": "mine"} for n in range(9)]
    tiers = summary(save(steps))["ladder"]["tiers"]
    assert [(row["tier"], row["name"]) for row in tiers] == [(1, "wood"), (2, "stone"), (3, "iron")]
