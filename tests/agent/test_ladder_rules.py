"""The ladder's bill of work, intentions, escalation and watchdog, without a game."""

import json
import subprocess
import threading
from collections import Counter
from types import SimpleNamespace

import pytest

from enderproof.agent.game.bridge import FACADE
from enderproof.agent.game.world import Observation, Point
from enderproof.agent.ladder import watchdog
from enderproof.agent.ladder.bill import Bill, fuel_for
from enderproof.agent.ladder.escalation import Block, escalate
from enderproof.agent.ladder.intention import LIMIT_S, Intention, Target
from enderproof.agent.ladder.tiers import MINED, SMELTED, SMITHED, TIERS
from enderproof.agent.loop.options import Ending
from enderproof.agent.loop.session import Dismissed, Server, Session
from enderproof.agent.models.client import Client
from enderproof.agent.models.endpoint import Endpoint
from enderproof.agent.node import runtime
from enderproof.capture.journal.writer import Journal
from tests.journal.schema import events
from tests.models.mock import chat, error, mock

HERE = Point(0.5, 0, 0.5)


@pytest.fixture(scope="module")
def recipes():
    bot = "{ registry: require('minecraft-data')('1.16.5') }"
    code = f"console.log(JSON.stringify(require(process.argv[1]).recipes({bot})))"
    command = [runtime.node(), "-e", code, FACADE.with_name("senses.js")]
    return json.loads(subprocess.check_output(command, env=runtime.environment()))


@pytest.mark.parametrize("wood", ["oak", "spruce"])
@pytest.mark.parametrize("tier", TIERS, ids=lambda tier: tier.name)
def test_each_tier_can_be_made_from_nothing_by_its_jobs_in_order(recipes, tier, wood):
    bill = Bill(recipes, Counter(), lambda block: block == f"{wood}_log" or block.endswith(("stone", "_ore")))
    bill.want(tier.items)
    held, placed = Counter(), {None}
    for job, count in bill.jobs.items():
        assert job.station in placed
        needs, made = {}, count
        if job.do == "mine":
            assert MINED[job.item].harvestable(held)
        elif job.do == "place":
            needs, made = {job.item: 1}, 0
            placed.add(job.item)
        elif job.do == "smelt":
            needs = {SMELTED[job.item]: count, "coal": fuel_for(count)}
        elif job.do == "smith":
            needs = {SMITHED[job.item]: count, "netherite_ingot": count}
        else:
            recipe = next(one for one in recipes[job.item] if Counter(one["needs"]) <= held)
            needs, made = (
                {item: each * count for item, each in recipe["needs"].items()},
                recipe["makes"] * count,
            )
        assert Counter(needs) <= held, job
        held = held - Counter(needs) + Counter({job.item: made})
    assert Counter(tier.items) <= held
    assert {job.item for job in bill.jobs if job.item.endswith("_log")} == {f"{wood}_log"}


def test_what_is_held_or_near_is_not_made_again(recipes):
    bill = Bill(recipes, Counter(stick=2, iron_ingot=3), lambda block: block == "crafting_table")
    bill.want({"iron_pickaxe": 1})
    assert [(job.do, job.item) for job in bill.jobs] == [("craft", "iron_pickaxe")]


def vein(name, importance, distance):
    return Target(name, name, importance, (Point(distance, 0, 0),))


def holding(target):
    written, clock = [], SimpleNamespace(now=0)
    intention = Intention(lambda _, **keys: written.append(keys), lambda: clock.now)
    intention.choose([target], HERE)
    return intention, written, clock


@pytest.mark.parametrize(
    ("importance", "distance", "replaces"), [(5, 10, True), (5, 11, False), (4, 1, False), (3, 1, False)]
)
def test_only_a_more_important_target_twice_as_close_pre_empts(importance, distance, replaces):
    intention, written, _ = holding(vein("iron", 4, 20))
    assert intention.choose([vein("rival", importance, distance)], HERE).id == (
        "rival" if replaces else "iron"
    )
    assert [event["state"] for event in written] == ["adopted", *["preempted"] * replaces]


@pytest.mark.parametrize(
    ("turns", "seconds", "x", "reason"),
    [
        ([False, False], 0, 0.5, "no_progress"),
        ([False, True, False], 0, 0.5, None),
        ([True], LIMIT_S + 1, 0.5, "timeout"),
        ([True], 0, -12, "receded"),
        ([True], 0, -3, None),
    ],
)
def test_when_an_intention_lapses(turns, seconds, x, reason):
    intention, written, clock = holding(vein("iron", 4, 20))
    clock.now = seconds
    for progress in turns:
        intention.note(progress)
    intention.review(intention.held, HERE._replace(x=x))
    assert (written[-1].get("reason"), intention.held is None) == (reason, bool(reason))


def test_a_target_that_lapsed_twice_is_shunned():
    target = vein("iron", 4, 20)
    intention, _, clock = holding(target)
    for shunned in (False, True):
        clock.now += LIMIT_S + 1
        intention.review(target, HERE)
        assert intention.shuns(target.blocks[0]) is shunned
        intention.choose([target], HERE)


@pytest.mark.parametrize(
    ("replies", "outcomes", "taken"),
    [
        (
            [chat({"action": "/give diamond"}), error(500), chat({"action": "dig_down"})],
            ["invalid", "failed", "failed"],
            ["dig_down"],
        ),
        ([chat("no idea")], ["invalid"] * 3, []),
        (
            [chat({"action": "explore_east"}), chat({"action": "explore_west"})],
            ["failed", "resolved"],
            ["explore_east", "explore_west"],
        ),
    ],
)
def test_the_model_gets_three_attempts_and_only_legal_actions(tmp_path, replies, outcomes, taken):
    done = []

    def resolves(action, *_, **__):
        done.append(action.key)
        return action.key == "explore_west"

    with mock(*replies) as server, Journal(tmp_path) as journal:
        client = Client(journal, Endpoint.parse(f"small@{server.url}"), attempts=1)
        escalate(
            Block(TIERS[2], "no iron"),
            client,
            lambda: Observation(HERE, "overworld"),
            resolves,
            journal.write,
        )
        client.close()
    assert [event["outcome"] for event in events(tmp_path, "escalation")] == outcomes
    assert (done, len(server.requests)) == (taken, len(outcomes))
    assert len(events(tmp_path, "plan_resumed")) == ("resolved" not in outcomes)
    assert all("Authorization" not in request.headers for request in server.requests)


@pytest.mark.parametrize(("stalls", "ending"), [(1, "reached it"), (9, "the scheduler keeps stalling")])
def test_a_deadlocked_scheduler_is_replaced_and_can_never_act_again(tmp_path, monkeypatch, stalls, ending):
    monkeypatch.setattr(watchdog, "PATIENCE_S", 0.5)
    monkeypatch.setattr(watchdog, "UNWIND_S", 0)
    lock, threads, woken = threading.Event(), [], []

    def work(alive):
        threads.append(threading.current_thread())
        if len(threads) > stalls:
            return Ending(True, "reached it")
        lock.wait()
        try:
            session.check()
        except Dismissed:
            woken.append("refused")

    with Journal(tmp_path) as journal:
        session = Session(journal, Server("127.0.0.1", 0, "1.16.5"))
        assert watchdog.supervise(session, SimpleNamespace(cancel=lambda: None), work).reason == ending
        lock.set()
        for thread in threads:
            thread.join()
    recoveries = min(stalls, watchdog.RECOVERIES + 1)
    assert (len(events(tmp_path, "recovery")), woken) == (recoveries, ["refused"] * recoveries)
