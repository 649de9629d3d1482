import pytest

from enderproof.analysis.forensics.incidents import incidents
from enderproof.verify.case import Case
from enderproof.verify.checks import ladder
from tests.longruns.handmade import at, ladder_run
from tests.verify.failing import fails


def tier(number, state="started"):
    return {"type": "tier", "tier": number, "name": f"t{number}", "state": state}


def turn(tier=1, ok=True, x=0, **keys):
    result = {"type": "result", "action": "dig", "ok": ok, "outcome": "", "position": at(x)}
    return [{"type": "decision", "action": "dig", "tier": tier, **keys}, result]


def ask(attempt, outcome="failed", tier=1, call=None):
    about = {"tier": tier, "attempt": attempt} | ({"call": call} if call else {})
    model = about | {"role": "planner", "model": "m"}
    return [
        {"type": "model_request", **model},
        {"type": "model_reply", "ok": True, "latency_s": 1, **model},
        {"type": "escalation", "outcome": outcome, **about},
    ]


def intend(state, target="a", importance=1, distance=20, **keys):
    told = {"target": target, "importance": importance, "distance": distance, "limit_s": 60}
    return {"type": "intention", "state": state, **told, **keys}


def preempt(importance, distance):
    return intend(
        "preempted", "b", importance, distance, held={"target": "a", "importance": 1, "distance": 20}
    )


def beats(seconds):
    return [part for _ in range(seconds // 10) for part in (9, {"type": "heartbeat"})]


BLOCKED, RESUMED = {"type": "blocked", "tier": 1, "reason": "no ore"}, {"type": "plan_resumed", "tier": 1}
RESTART = {"type": "start", "format": "enderproof/1", "steps": 1, "resumed": True}
THREE = [*ask(1), *ask(2), *ask(3)]
REPLY_LAST = [ask(1, "resolved", call="c")[part] for part in (0, 2, 1)]
TORN = '{"seq": 3, "time": "2026-10-05T08:00:0'
ADOPTED, FAILED = intend("adopted"), turn(ok=False)
WORK = [part for x in range(5) for part in turn(x=x)]

HONEST = {
    "in order": ("no_tier_skipped", tier(1), turn(), tier(1, "completed"), tier(2), turn(2)),
    "already satisfied": ("no_tier_skipped", tier(1, "completed"), tier(2, "completed"), turn(3)),
    "back down": ("no_tier_skipped", turn(1), turn(2), turn(1), turn(3)),
    "blocked": ("model_only_when_blocked", tier(1), BLOCKED, ask(1), ask(2, "resolved")),
    "block outlives a restart": ("model_only_when_blocked", tier(1), BLOCKED, ask(1), RESTART, ask(2)),
    "reply logged last": ("model_only_when_blocked", tier(1), BLOCKED, REPLY_LAST),
    "three": ("few_attempts", tier(1), BLOCKED, THREE, RESUMED, BLOCKED, THREE),
    "plan acted between": ("few_attempts", tier(1), BLOCKED, THREE, turn(), BLOCKED, THREE),
    "exactly twice": ("fair_preemption", ADOPTED, preempt(2, 10)),
    "rounded": ("fair_preemption", ADOPTED, preempt(2, 10.05)),
    "after a restart": (
        "fair_preemption",
        ADOPTED,
        RESTART,
        intend("adopted", "b"),
        intend("completed", "b"),
    ),
    "one long action": ("intentions_lapse", ADOPTED, turn()[0], 200, turn()[1], intend("lapsed")),
    "two failures": ("intentions_lapse", turn(), ADOPTED, FAILED, FAILED, intend("lapsed"), ADOPTED, turn()),
    "failing but moving": (
        "intentions_lapse",
        turn(),
        ADOPTED,
        turn(ok=False, x=5),
        turn(ok=False, x=9),
        turn(),
    ),
    "offline": ("no_long_stall", WORK, 4000, RESTART, WORK),
    "watchdog": ("no_long_stall", WORK, beats(90), {"type": "recovery", "stalled_s": 90}, WORK),
}
FORGED = {
    "jump": ("no_tier_skipped", tier(1), tier(1, "completed"), tier(3)),
    "never completed": ("no_tier_skipped", tier(1), tier(1, "completed"), tier(2), tier(3)),
    "only in a decision": ("no_tier_skipped", turn(1), turn(3)),
    "begins high": ("no_tier_skipped", tier(4), turn(4)),
    "no block": ("model_only_when_blocked", tier(1), ask(1)),
    "unanswered request": ("model_only_when_blocked", tier(1), ask(1)[0]),
    "other tier": ("model_only_when_blocked", tier(1), BLOCKED, ask(1, tier=2)),
    "after resolving": ("model_only_when_blocked", tier(1), BLOCKED, ask(1, "resolved"), ask(2)),
    "after resuming": ("model_only_when_blocked", tier(1), BLOCKED, RESUMED, ask(1)),
    "four": ("few_attempts", tier(1), BLOCKED, THREE, ask(4)),
    "renumbered": ("few_attempts", tier(1), BLOCKED, THREE, ask(1)),
    "blocked again at once": ("few_attempts", tier(1), BLOCKED, THREE, turn(model="m"), BLOCKED, ask(1)),
    "as important": ("fair_preemption", ADOPTED, preempt(1, 2)),
    "too far": ("fair_preemption", ADOPTED, preempt(2, 11)),
    "silent switch": ("fair_preemption", ADOPTED, intend("adopted", "b"), intend("completed", "b")),
    "overtime": ("intentions_lapse", ADOPTED, turn(), 70, turn(x=1), intend("completed")),
    "renewed quietly": ("intentions_lapse", ADOPTED, 50, ADOPTED, 50, turn()),
    "third try": ("intentions_lapse", turn(), ADOPTED, FAILED, FAILED, turn()),
    "deadlock": ("no_long_stall", WORK, beats(400), WORK),
    "deadlock to the end": ("no_long_stall", WORK, beats(400)),
}
UNTOLD = {
    "no tiers": ("no_tier_skipped", "unproven", turn(None)),
    "torn completion": ("no_tier_skipped", "unproven", tier(1), TORN, tier(2), tier(2, "completed")),
    "torn block": ("model_only_when_blocked", "unproven", tier(1), TORN, ask(1)),
    "no held": ("fair_preemption", "unproven", ADOPTED, intend("preempted", "b", 2, 5)),
    "no calls": ("few_attempts", "skipped", tier(1), turn()),
    "no intentions": ("intentions_lapse", "skipped", tier(1), turn()),
}


@pytest.mark.parametrize("name", HONEST)
def test_honest(tmp_path, name):
    check, *events = HONEST[name]
    outcome = getattr(ladder, check)(Case(ladder_run(tmp_path, *events)))
    assert outcome.status == "pass", outcome.message


@pytest.mark.parametrize("name", FORGED)
@fails(
    "no-tier-skipped", "model-only-when-blocked", "few-attempts", "fair-preemption", "intentions-lapse",
    "no-long-stall",
)  # fmt: skip
def test_forged(tmp_path, name):
    check, *events = FORGED[name]
    outcome = getattr(ladder, check)(Case(ladder_run(tmp_path, *events)))
    assert outcome.status == "fail", outcome.message
    assert outcome.evidence[0].line > 1


@pytest.mark.parametrize("name", UNTOLD)
def test_what_the_journal_cannot_tell(tmp_path, name):
    check, status, *events = UNTOLD[name]
    outcome = getattr(ladder, check)(Case(ladder_run(tmp_path, *events)))
    assert (outcome.status, outcome.details.get("broke")) == (status, None), outcome.message


@pytest.mark.parametrize("seconds", [20, 90])
def test_a_recovered_deadlock_is_reported_once(tmp_path, seconds):
    run = ladder_run(tmp_path, WORK, beats(seconds), {"type": "recovery", "stalled_s": seconds}, WORK)
    (found,) = incidents(run)
    assert (found.kind, found.details["recovered"]) == ("deadlock", True)
    assert found.seconds == pytest.approx(seconds, abs=3)
