import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from enderproof.analysis.errors import OutsideRun
from enderproof.analysis.store.run import open_run
from enderproof.capture.journal.config import SecretInSource
from enderproof.capture.journal.layout import CannotResume, CannotWrite, RunExists
from enderproof.capture.journal.seal import compare
from enderproof.capture.journal.writer import Journal
from tests.journal.schema import SCHEMA, VALIDATOR, events, lines

KEY = 'k3y/with"quotes-0123456789'
OPEN = "import sys; from enderproof.capture.journal.writer import Journal\n"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "runs" / "dé [mo]"


def step(journal, logs=1, **keys):
    number = journal.decision("mine", offered=["mine", "wait"], seen={"inventory": {"dirt": 1}}, **keys)
    journal.result(True, "done", inventory={"oak_log": logs}, **keys)
    return number


def numbered(found):
    return [event["seq"] for event in found] == list(range(1, len(found) + 1))


def test_a_short_run_is_valid_sealed_and_readable(folder):
    with Journal(folder, {"seed": 8398967436125155523}) as journal:
        step(journal, logs=2)
    found = events(folder)
    assert [event["type"] for event in found] == ["start", "decision", "result", "stop"]
    assert set(compare(folder).sealed) == {"events.jsonl", "run-config.json"}
    run = open_run(folder)
    assert run.claims.seed == "8398967436125155523"
    assert run.rows("SELECT action, ok, gained, lost FROM steps") == [
        ("mine", True, {"oak_log": 2}, {"dirt": 1})
    ]


def test_the_schema_and_the_page_list_the_same_types():
    page = (Path(__file__).parents[2] / "docs/run-format.md").read_text("utf-8").partition("## Play")[2]
    cells = re.findall(r"^\| (`.*?`) \|", page.partition("## Writing")[0], re.M)
    documented = {name for cell in cells for name in re.findall(r"\w+", cell)}
    assert documented - {"heartbeat"} == {
        rule["if"]["properties"]["type"]["const"] for rule in SCHEMA["allOf"]
    }


@pytest.mark.parametrize(
    "change", [{"seq": 0}, {"time": "noon"}, {"type": "decision"}, {"type": "stop", "reason": 1}]
)
def test_the_schema_rejects(change):
    event = {"seq": 1, "time": "2026-01-01T00:00:00Z", "mono": 0, "actor": "a", "type": "mine", "more": 1}
    assert VALIDATOR.is_valid(event)
    assert not VALIDATOR.is_valid(event | change)


def test_odd_values_stay_json(folder):
    with Journal(folder) as journal:
        journal.write(
            "odd", nan=[float("nan")], array=np.arange(2), path=Path("a"), text="한\u2028\n\ud800", none=None
        )
        with pytest.raises(ValueError, match="seq"):
            journal.write("odd", seq=9)
    [event] = events(folder)
    assert [event[key] for key in ("nan", "array", "path", "text")] == [[None], [0, 1], "a", "한\u2028\n?"]
    assert "none" not in event


def test_back_dating_never_turns_the_clock_back(folder):
    with Journal(folder) as journal:
        journal.write("first")
        time.sleep(0.05)
        journal.write("second", when=time.time() - 0.03)
        journal.write("third", when=time.time() - 60)
    first, second, third = (event["time"] for event in events(folder))
    assert first < second == third


def test_threads_and_a_guest_share_one_sequence(folder):
    with Journal(folder) as journal, ThreadPoolExecutor(5) as pool:
        with Journal(folder, guest=True) as guest:
            beats = pool.submit(lambda: [guest.write("heartbeat") for _ in range(200)])
            steps = list(pool.map(lambda actor: [step(journal, actor=actor) for _ in range(50)], "abcd"))
            beats.result()
        assert not (folder / "manifest.json").exists()
    found = lines(folder)
    assert len(found) == 200 + 4 * 102
    assert numbered(found)
    assert steps == [list(range(1, 51))] * 4


def test_a_killed_writer_loses_nothing_and_resumes(folder):
    code = (
        "j = Journal(sys.argv[1])\nwhile True:\n print(j.decision('a', offered=['a'], seen={}), flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", OPEN + code, folder], stdout=subprocess.PIPE) as process:
        told = [int(process.stdout.readline()) for _ in range(50)]
        process.kill()
        told += map(int, process.stdout)
    with Journal(folder, resume=True) as journal:
        assert step(journal) - told[-1] in (1, 2)
    assert [start["resumed"] for start in events(folder, "start")] == [False, True]


@pytest.mark.parametrize(("cut", "torn"), [(1, False), (4, True), (30, True)])
def test_a_torn_line_is_closed_and_named(folder, cut, torn):
    with Journal(folder) as journal:
        journal.write("heartbeat")
        journal.write("note", text="한글")
    (folder / "manifest.json").unlink()
    path = folder / "events.jsonl"
    path.write_bytes(path.read_bytes()[:-cut])
    with Journal(folder, resume=True) as journal:
        journal.write("heartbeat")
    run = open_run(folder)
    assert run.rows("SELECT line FROM rejected") == run.rows(
        "SELECT value FROM marks WHERE kind = 'torn_line'"
    )
    assert run.value("SELECT count(*) FROM rejected") == torn
    assert run.value("SELECT list(seq ORDER BY line) FROM events") == [1, 2, 3]


def test_a_full_disk_leaves_whole_lines_and_the_run_goes_on(folder):
    code = """
from resource import *
j = Journal(sys.argv[1])
setrlimit(RLIMIT_FSIZE, (1000, RLIM_INFINITY))
try:
    while True: j.write("heartbeat")
except Exception as error:
    print(type(error).__name__)
setrlimit(RLIMIT_FSIZE, (RLIM_INFINITY, RLIM_INFINITY))
j.write("heartbeat")
"""
    assert subprocess.check_output([sys.executable, "-c", OPEN + code, folder], text=True) == "CannotWrite\n"
    found = events(folder)
    assert numbered(found)
    assert "lost" in found[-2]["error"]


@pytest.mark.parametrize(("error", "reason"), [(KeyboardInterrupt, "interrupted"), (KeyError, "error")])
def test_an_exception_still_seals(folder, error, reason):
    with pytest.raises(error), Journal(folder) as journal:
        journal.start()
        raise error
    assert events(folder)[-1]["reason"] == reason
    assert not compare(folder).changed


def test_secrets_reach_no_file(folder, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", KEY)
    monkeypatch.setenv("RCON_PASSWORD", "minecraft")
    with pytest.raises(OSError, match="bad"), Journal(folder, {"note": KEY, "api_key": "hunter2"}) as journal:
        journal.write("call", nested=json.dumps({"k": KEY}), headers={"Authorization": "Bearer hunter2"})
        journal.write("call", text="sk-or-v1-" + "hunter2" * 5, item="minecraft:dirt", input_tokens=3)
        raise OSError(f"bad {KEY}")
    text = "".join(path.read_text() for path in folder.iterdir())
    assert "k3y" not in text
    assert "hunter2" not in text
    assert (events(folder)[1]["item"], events(folder)[1]["input_tokens"]) == ("minecraft:dirt", 3)


def test_sources_are_copied_unless_they_hold_a_key_or_lead_out(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SOME_TOKEN", KEY)
    Path("bot").mkdir()
    Path("bot/main.py").write_text("pass")
    Path("bot/.env").write_text(KEY)
    with pytest.raises(SecretInSource):
        Journal(folder, sources=["bot/.env"])
    with pytest.raises(OutsideRun):
        Journal(folder, sources={"../../x": "bot/main.py"})
    with Journal(folder, sources="bot") as journal:
        assert list(journal.config["source_sha256"]) == ["bot/main.py"]
    assert (folder / "source/bot/main.py").read_text() == "pass"
    Path("bot/main.py").write_text("changed")
    with pytest.raises(CannotResume, match="other source files"):
        Journal(folder, sources="bot", resume=True)


def test_a_run_is_never_overwritten_or_resealed_over_an_edit(folder):
    with Journal(folder, {"seed": "1"}) as journal:
        step(journal)
    with pytest.raises(RunExists):
        Journal(folder)
    with pytest.raises(CannotResume, match="seed 1, not 2"):
        Journal(folder, {"seed": "2"}, resume=True)
    path = folder / "events.jsonl"
    path.write_bytes(path.read_bytes().replace(b"oak_log", b"diamond"))
    with pytest.raises(CannotResume, match="changed after"):
        Journal(folder, resume=True)
    with pytest.raises(CannotWrite):
        Journal(path / "run")


def test_victory_claims_only_what_was_logged(folder):
    with Journal(folder, {"seed": "7"}) as journal:
        journal.write("dragon_killed", health=0, phase=9)
        journal.victory()
    victory = json.loads((folder / "victory.json").read_bytes())
    assert [victory[key] for key in ("run", "seed", "dragon_killed", "won")] == [
        folder.name,
        "7",
        True,
        False,
    ]
