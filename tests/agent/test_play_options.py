"""Bad input to `play` and `arena` gets its remedy before anything starts."""

import socket

import pytest

from enderproof.agent.loop.playing import play
from enderproof.agent.practice.server import arena
from enderproof.analysis.errors import UserError
from enderproof.capture.journal.writer import Journal
from enderproof.capture.recorder import extra


@pytest.fixture
def closed_port():
    """A port that this test holds, on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def refusal(runs, name="demo", **options):
    before = {path: path.stat().st_mtime_ns for path in runs.rglob("*")}
    with pytest.raises(UserError) as raised:
        play(name, runs=runs, **{"arena": True} | options)
    assert {path: path.stat().st_mtime_ns for path in runs.rglob("*")} == before
    assert "\n" not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"arena": False}, "either --arena or --server"),
        ({"name": "../out"}, "plain name"),
        ({"name": ".."}, "plain name"),
        ({"strategy": "solo"}, "duo, ladder, team"),
        ({"strategy": "ladder", "planner": "x"}, "no use for --planner"),
        ({"allow_code": True}, "no use for --allow-code"),
        ({"username": "a b"}, "--username"),
        ({"seed": "twelve"}, "64-bit"),
        ({"seed": 2**63}, "64-bit"),
        ({"dragon": "asleep"}, "flying or perched"),
        ({"withhold": ["bedrock"]}, "iron_ore"),
        ({"route": "nowhere"}, "arena, nether-shortcut"),
        ({"route": "nether-shortcut"}, "Leave out --route"),
        ({"recorder": "camcorder"}, "--recorder viewer"),
        ({"max_cost": float("nan")}, "--max-cost"),
        ({"minutes": 0}, "--minutes"),
        ({"prices": "missing.toml"}, "missing.toml"),
        ({"planner": "jev-1@http://127.0.0.1:1/v1"}, "chat model"),
        ({"arena": False, "server": "127.0.0.1:port"}, "not a server's address"),
    ],
)
def test_bad_options(tmp_path, options, remedy):
    assert remedy in refusal(tmp_path, **options)


def test_an_unreachable_server(tmp_path, closed_port):
    assert "Start it, or play with --arena" in refusal(
        tmp_path, arena=False, server=f"127.0.0.1:{closed_port}"
    )


def test_a_missing_chromium(tmp_path, monkeypatch):
    monkeypatch.setenv("ENDERPROOF_CHROMIUM", str(tmp_path / "absent"))
    assert "ENDERPROOF_CHROMIUM" in refusal(tmp_path, record=True)


def test_a_missing_extra(tmp_path, monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda _: None)
    assert "[live]" in refusal(tmp_path)


@pytest.mark.parametrize("strategy", ["duo", "ladder"])
def test_a_finished_run_keeps_its_name(tmp_path, strategy):
    with Journal(tmp_path / "demo", {"strategy": strategy}) as journal:
        journal.start()
        journal.close("reached netherite armour")
    assert "Choose another name" in refusal(tmp_path, strategy=strategy)


def test_the_ladder_does_not_resume_another_strategys_run(tmp_path):
    Journal(tmp_path / "demo", {"strategy": "duo"}).close()
    assert "began with strategy duo" in refusal(tmp_path, strategy="ladder")


def test_the_arena_leaves_another_servers_folder_alone(tmp_path):
    (tmp_path / "server.properties").write_text("level-name=mine")
    with pytest.raises(UserError, match="another server's files"):
        arena(tmp_path, port=0)


def test_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UserError, match="another port"):
        arena(tmp_path, port=taken.getsockname()[1]).__enter__()


def test_the_command_exits_2_with_one_line(tmp_path, cli):
    (tmp_path / "runs/demo").mkdir(parents=True)
    (tmp_path / "runs/demo/notes.txt").touch()
    done = cli("play", "demo", "--arena", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "Choose another name" in done.stderr
