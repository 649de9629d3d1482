import pytest

from enderproof.analysis.forensics.incidents import incidents
from enderproof.analysis.forensics.sections import sections
from enderproof.analysis.store.run import as_run
from tests.longruns.handmade import stamp, write


def test_two_real_agents(shared):
    found = sections(as_run(shared / "corpus/journals/team-two-agents"))
    assert (found["casualties"]["deaths"], found["team"]["messages"]) == (17, 29)
    assert [(row["deaths"], row["messages"]) for row in found["team"]["by_agent"]] == [(12, 14), (5, 15)]
    assert found["casualties"]["between_programs"] is None
    assert found.keys() == {"team", "casualties"}


def test_five_real_days(shared):
    found = sections(as_run(shared / "corpus/journals/team-five-days"))
    assert (found["casualties"]["deaths"], found["cost"]["output_tokens"]) == (38, 453_915)
    assert found["team"]["server_restarts"] == 3
    assert (found["casualties"]["by_dragon"], found["team"]["messages"]) == (None, None)


def test_the_real_kill_is_graded_with_its_commands(shared):
    run = as_run(shared / "corpus/server-logs/vanilla-survival/2026-02-12-1.log.gz")
    (kill,) = (row for row in sections(run)["assistance"]["milestones"] if row["line"] == 159)
    assert kill["grade"] == "assisted"
    assert "Teleported PlayerA" in run.record(kill["evidence"][-1]["file"], kill["evidence"][-1]["line"])


def test_totals_are_cut_at_the_win_and_active_time_leaves_out_a_restart(pair):
    for t in (20, 1900, 2100):
        pair.ran(t, "ann")
        pair.use(t - 11, "ann", t * 10)
    pair.restart(30, seconds=1800)
    pair.heard(1980, "bob has made the advancement [Free the End]")
    pair.die(2000, "bob")
    team = sections(pair.open())["team"]
    to_win, whole = ((row["programs"], row["deaths"], row["input_tokens"]) for row in team["totals"])
    assert (to_win, whole) == ((2, 0, 19_000), (3, 1, 21_000))
    (kill,) = team["milestones"]
    assert (kill["actor"], kill["calendar_h"], kill["active_h"]) == ("bob", 0.55, 0.05)
    assert team["downtime_s"] == 1800


def test_one_agent_losing_its_connection_is_no_restart(pair):
    pair.note(10, "ann", "disconnected (socketClosed); reconnecting in 5s")
    pair.note(15, "ann", "spawned at (0.0, 64.0, 0.0)")
    assert sections(pair.open())["team"]["server_restarts"] == 0


def test_a_restart_that_every_agent_logs_counts_once(pair):
    for delay, agent in enumerate(pair.agents):
        pair.log(100 + 3 * delay, agent, "server", state="stopped")
        pair.log(160 + 4 * delay, agent, "server", state="started")
        pair.note(161 + 4 * delay, agent, "spawned at (0.0, 64.0, 0.0)")
    assert [row["seconds"] for row in sections(pair.open())["team"]["restarts"]] == [60]


@pytest.mark.parametrize(
    ("after", "code", "sign"),
    [
        ({}, "work()", "emptied"),
        ({"dirt": 5}, "work()", "reverted"),
        ({"dirt": 4}, "work()", "valuables"),
        ({"dirt": 4}, "chest.deposit(pearls)", None),
        ({"dirt": 2, "ender_pearl": 9}, "work()", None),
    ],
)
def test_rollbacks(pair, after, code, sign):
    pair.ran(20, "ann", {"dirt": 5})
    pair.ran(50, "ann", {"dirt": 5, "ender_pearl": 9})
    pair.restart(60)
    pair.ran(110, "ann", after, code=code)
    assert [one.details["sign"] for one in incidents(pair.open())] == ([sign] if sign else [])


def test_an_inventory_not_yet_loaded_is_no_rollback(pair):
    pair.ran(50, "ann", {"ender_pearl": 9})
    pair.restart(60)
    pair.ran(90.1, "ann", seconds=0.01)
    pair.ran(110, "ann", {"ender_pearl": 9})
    assert incidents(pair.open()) == []


def test_the_records_layout(tmp_path):
    events = [
        (0, {"type": "server_ready"}),
        *((1, {"type": "bot_connected", "agent": agent}) for agent in ("ann", "bob")),
        (35, {"type": "bot_death", "agent": "ann"}),
        (35.2, {"type": "death", "agent": "ann", "message": "ann was slain by Zombie"}),
        (36, {"type": "bot_respawn", "agent": "ann"}),
        (200, {"type": "server_ready"}),
        *((201, {"type": "bot_connected", "agent": agent}) for agent in ("ann", "bob")),
        (300, {"type": "win"}),
    ]
    programs = [
        ("ann", 10, 30, False),
        ("ann", 40, 100, True),
        ("ann", 90, 120, False),
        ("bob", 5, 15, False),
    ]
    write(tmp_path / "records/events.jsonl", ({"t": stamp(t)} | event for t, event in events))
    write(
        tmp_path / "records/programs.jsonl",
        (
            {
                "agent": agent,
                "startedAt": stamp(start),
                "endedAt": stamp(end),
                "code": "go()",
                "timedOut": late,
            }
            | {"durationMs": 1000 * (end - start)}
            for agent, start, end, late in programs
        ),
    )
    run = as_run(tmp_path)
    found = sections(run)
    assert [(row["seconds"], row["clean"]) for row in found["team"]["restarts"]] == [(None, None)]
    assert (found["programs"]["timed_out"], found["programs"]["running_s"]) == (1, 110)
    assert [one.kind for one in incidents(run)] == ["idle_death", "stale_program"]
    assert found["casualties"]["by_cause"] == [{"cause": "Zombie", "deaths": 1, "share": 1}]
    assert "losses" not in found
