from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enderproof.analysis.overview.totals import summary
from enderproof.analysis.store.run import as_run
from enderproof.analysis.timing.breakdown import calendar, time_by, time_rows
from enderproof.analysis.timing.partition import spans
from enderproof.analysis.timing.splits import splits
from enderproof.analysis.timing.stages import stages, visits
from tests.analysis.events import act, at, busy

START = (0, "start", {"steps": 0, "inventory": {}})

happenings = st.tuples(
    st.sampled_from(["alpha", "beta"]),
    st.sampled_from(
        ["mine", "wait", "fail", "unanswered", "death", "respawn", "start", "stop", "heartbeat", "call"]
    ),
    st.sampled_from([0, 0.001, 0.4, 3, 45, 700, 9000]),
    st.sampled_from([0, 0.25, 2, 60, 1000]),
    st.sampled_from(["wood", "iron", "end"]),
)


@given(st.lists(happenings, min_size=1, max_size=30))
def test_each_actors_buckets_tile_its_span(journal, story):
    events, t = [], 0
    for step, (actor, what, pause, length, stage) in enumerate(story, 1):
        t += pause
        if what in ("mine", "wait", "fail", "unanswered"):
            pair = act(
                t, length, step, what, ok=what != "fail", actor=actor, latency_s=pause * 2, stage=stage
            )
            events += pair[: 1 if what == "unanswered" else 2]
        elif what == "call":
            events.append((t, "model_reply", {"actor": actor, "role": "planner", "latency_s": length}))
        else:
            events.append((t, what, {"actor": actor}))
    run = as_run(journal(*events))
    totals, staged = Counter(), Counter()
    for row in time_rows(run):
        assert row["seconds"] > 0
        totals[row["actor"]] += row["seconds"]
    for row in time_by(run, "stage"):
        staged[row["actor"]] += row["seconds"]
    for actor in run.actors:
        own = [t for t, _, keys in events if keys["actor"] == actor]
        assert totals[actor] == pytest.approx(max(own) - min(own), abs=0.002)
        assert actor not in staged or staged[actor] == pytest.approx(totals[actor], abs=0.002)
        periods = run.rows(f"SELECT * FROM {spans(run)} WHERE actor = $actor ORDER BY t", actor=actor)
        assert all(a.end_t == b.t and a.bucket != b.bucket for a, b in pairwise(periods))
        assert sum(period.end_t - period.t for period in periods) == pytest.approx(totals[actor])
    days = calendar(run)
    assert days["active_s"] + days["offline_s"] == pytest.approx(days["elapsed_s"])


def test_every_bucket_gets_its_own_seconds(journal):
    background = {"role": "planner", "model": "m", "latency_s": 8, "background": True}
    result = summary(
        journal(
            START,
            *act(3, 10, 1, "mine", latency_s=2),
            (15, "model_reply", background),
            *act(14, 5, 2, "craft", ok=False, latency_s=1),
            *act(20, 20, 3, "wait_dragon"),
            (41, "death", at(0)),
            (48, "respawn", at(0)),
            (54, "model_reply", background | {"background": False, "latency_s": 4}),
            (55, "stop", {}),
            (85, "start", {"steps": 3}),
            *act(86, 2, 4, "mine"),
        )
    )
    assert dict(result.time.select("bucket", "seconds").rows()) == {
        "deciding": 7, "acting": 12, "failed": 5, "waiting": 20, "idle": 7, "dead": 7, "offline": 30,
    }  # fmt: skip
    assert (result["restarts"], result["deaths"], result["elapsed_s"], result["active_s"]) == (1, 1, 88, 58)
    (overlap,) = result["overlap"]
    assert (overlap["seconds"], overlap["during"]) == (8, {"acting": 6, "deciding": 1, "failed": 1})
    assert overlap["each"] == [{"start_s": 7, "seconds": 8, "actions_finished": 1}]


def test_time_without_steps_is_unknown_and_not_idle(journal):
    result = summary(journal(START, (100, "chat", {"speaker": "a", "text": "hello"})))
    assert result["time"] == [{"actor": "agent", "bucket": "unknown", "seconds": 100}]
    assert result["efficiency"]["failed_actions"] is None


def test_the_run_is_active_while_any_actor_is(journal):
    run = as_run(journal(*busy(0, 10, actor="a"), *busy(40, 100, actor="b"), *busy(1000, 10, 11, actor="a")))
    assert calendar(run)["gaps"] == [{"start_s": 539, "seconds": 461}]


def test_a_stage_entered_twice_has_both_stays(journal):
    names = ["wood", "iron", "wood", "end"]
    run = as_run(
        journal(
            START, *(e for i, name in enumerate(names) for e in act(1 + 10 * i, 5, i + 1, "a", stage=name))
        )
    )
    assert [(s.name, s.start_s, s.seconds) for s in stages(run)] == [
        ("wood", 0, 21),
        ("iron", 11, 10),
        ("end", 31, 5),
    ]
    assert [stay.name for stay in visits(run)] == names


def test_splits_come_from_inventory_and_dimensions_where_not_logged(journal):
    kit = {"iron_pickaxe": 1}
    route = [
        "overworld",
        "the_nether",
        "overworld",
        "the_nether",
        "overworld",
        "the_nether",
        "overworld",
        "the_end",
    ]
    run = as_run(
        journal(
            (0, "start", {"inventory": kit}),
            *act(1, 2, 1, "smelt", after={"inventory": kit | {"iron_ingot": 1}}),
            *((100 * i + 5, "sample", at(0, dimension=name)) for i, name in enumerate(route)),
            (104, "milestone", {"name": "enter_nether"}),
            (200, "death", at(0, dimension="the_nether")),
            (800, "dragon", {"health": 0, "phase": 6}),
        )
    )
    assert [(split.name, split.t, split.source) for split in splits(run)] == [
        ("obtain_iron_ingot", 3, "inventory"),
        ("enter_nether", 104, "logged"),
        ("first_portal", 405, "dimension"),
        ("second_portal", 605, "dimension"),
        ("enter_end", 705, "dimension"),
        ("kill_dragon", 800, "dragon"),
    ]
    assert splits(run)[0].evidence.line == 3
