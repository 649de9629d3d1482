"""Other people's folders: Voyager's curriculum, and teams laid out or named in other ways."""

import json

from enderproof.analysis.overview.display import blocks
from enderproof.analysis.overview.totals import summary
from enderproof.analysis.store.run import open_run


def lay_out(root, files):
    for name, records in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        lines = map(json.dumps, records) if name.endswith(".jsonl") else [json.dumps(records)]
        (root / name).write_text(records if isinstance(records, str) else "\n".join(lines))
    return root


def at(seconds):
    return f"2026-03-14T09:{seconds // 60:02}:{seconds % 60:02}Z"


def test_voyagers_curriculum_says_which_attempts_succeeded(tmp_path):
    tasks = ["Mine_1_log", "Mine_1_log", "Kill_1_cow.", "Mine_1_log_more", "Deposit_items"]
    seen = [["observe", {"status": {"elapsedTime": 20}, "inventory": {}}]]
    attempts = {f"events/{task}_20240420_2000{n}0": seen for n, task in enumerate(tasks)}
    assert open_run(lay_out(tmp_path, attempts)).steps["ok"].to_list() == [True] * 5
    lists = {
        "curriculum/completed_tasks.json": ["Mine 1 log", "Mine 1 log more"],
        "curriculum/failed_tasks.json": ["Kill 1 cow."],
    }
    assert open_run(lay_out(tmp_path, lists)).steps["ok"].to_list() == [False, True, False, True, None]


def test_a_lone_bot_that_only_the_server_names_is_one_actor(tmp_path):
    events = [
        {"t": at(0), "type": "bot_connected"},
        {"t": at(50), "type": "bot_death"},
        {"t": at(50), "type": "death", "message": "Alex was slain by Zombie"},
    ]
    programs = [
        {"startedAt": at(n), "endedAt": at(n + 9), "durationMs": 9000, "code": f"dig({n})"}
        for n in range(0, 100, 10)
    ]
    found = summary(lay_out(tmp_path, {"records/events.jsonl": events, "records/programs.jsonl": programs}))
    assert (found["actors"], found["deaths"], found.findings) == (["Alex"], 1, [])


def test_agents_in_a_subfolder_keep_their_server_log_and_time_outs(tmp_path):
    program = {"t": at(70), "id": 1, "timeout": 60, "seconds": 60, "code": "dig()", "error": "Too slow"}
    log = "[14:30:00] [Server thread/INFO]: ann joined the game\n"
    log += "[14:31:00] [Server thread/INFO]: ann has made the advancement [Stone Age]\n"
    files = {
        "agents/ann/events.jsonl": [{"t": at(0), "text": "spawned at (0, 64, 0)"}],
        "agents/ann/programs.jsonl": [program],
        "agents/observer/events.jsonl": [{"t": at(t), "text": "autoload"} for t in (5, 65)],
        "logs/latest.log": log,
    }
    found = summary(lay_out(tmp_path, files))
    assert (found["programs"]["timed_out"], len(found["assistance"]["milestones"])) == (1, 1)
    time = next(block for block in blocks(found.data) if block.title == "Where the time went")
    assert ([row[0] for row in time.rows], time.notes) == (["ann"], ("Took no step: observer.",))


def test_astra_records_of_the_wrong_shape_count_for_nothing(tmp_path):
    asked = {
        "request": {"questions": {"action": {"criteria": ""}}},
        "response": {"answers": {"action": {"choice": "a0"}}},
    }
    events = [
        {"time": at(0), "type": "decision", "step": 0, "selected": "dig", "latencyMs": 5, **asked},
        {"time": at(1), "type": "game_won", "packet": {"reason": 3}},
        {"time": at(2), "type": "game_won", "packet": {"reason": 4}},
    ]
    run = open_run(lay_out(tmp_path, {"events.jsonl": events}), "astra-jev")
    assert (run.steps["action"].to_list(), run.milestones["line"].to_list()) == (["dig"], [3])
