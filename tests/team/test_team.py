"""Teams on the arena."""

import json
from pathlib import Path

import pytest

from enderproof.agent.loop.options import BadOption
from enderproof.agent.loop.playing import play
from enderproof.agent.models.errors import InvalidReply
from enderproof.agent.team import conversation
from enderproof.agent.team.calls import CALLS
from enderproof.verify.verification import verify
from tests.journal.schema import events
from tests.models.mock import chat, mock

ROOT = Path(__file__).parents[2]


def team(runs, **options):
    return play(
        "crew", **{"arena": True, "strategy": "team", "allow_code": True, "minutes": 4} | options, runs=runs
    )


def program(code, **usage):
    return chat(f"Here it is.\n```js\n{code}\n```", **usage)


def report(request):
    return json.loads(request.body["messages"][-1]["content"])


def test_the_committed_run_verifies_and_shows_four_agents_sharing_the_goal():
    folder = ROOT / "fixtures/runs/arena-team"
    verdict = verify(folder, policy="team").to_dict()
    assert (verdict["verdict"], verdict["provenance"]) == ("verified", "practice")
    assert len({event["actor"] for event in events(folder, "program")}) == 4
    assert len({event["speaker"] for event in events(folder, "chat") if "I stored" in event["text"]}) == 3


@pytest.mark.realtime
def test_two_scripted_agents_finish_a_goal_through_chat_and_notes(tmp_path):
    played = team(tmp_path, agents=2, goal="oak_log=2")
    assert played.reached
    assert verify(played.folder, policy="team").to_dict()["verdict"] == "verified"
    found = events(played.folder)
    said = [(event["actor"], event["speaker"], event["text"]) for event in found if event["type"] == "chat"]
    assert said.count(("observer", "Birch", "I will fetch 2 oak_log.")) == 1
    assert any(text.startswith("jobs of Birch") for actor, _, text in said if actor == "Alder")
    assert {event["type"] for event in found if event["actor"] == "observer"} == {"chat"}
    assert {event["model"] for event in found if "model" in event} == {"scripted/team"}
    assert [event["actor"] for event in found if event["type"] == "milestone"] == ["Birch"]


@pytest.mark.realtime
def test_a_timed_out_program_loses_the_bot_and_the_run_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(conversation, "PROGRAM_S", 4)
    replies = [
        program(
            "for (let n = 0; n < 50; n++) bot.travel({x: n % 2 ? 5 : 24, y: 7, z: 0}); await bot.wait(9)"
        ),
        program("await bot.wait(1); console.log('spinning'); while (true) {}"),
        program("await team.chat('/give Alder diamond')"),
        program("await team.done()"),
    ]
    with mock(*replies) as server:
        played = team(tmp_path, agents=1, goal="Take a walk", model=f"mock@{server.url}")
    assert played.reached
    walked, spun, cheated, _ = events(played.folder, "program")
    assert (walked["timed_out"], spun["timed_out"]) == (True, True)
    assert walked["position"]["x"] > 2
    assert cheated["position"] == spun["position"] == pytest.approx(walked["position"], abs=1.5)
    assert report(server.requests[2])["output"] == "spinning\n"
    assert "not a command" in report(server.requests[3])["error"]


@pytest.mark.realtime
def test_the_cap_stops_a_run_which_resumes_with_all_that_it_kept(tmp_path, monkeypatch):
    keep = "helpers.twice = n => 2 * n; state.n = 21; await team.note('camp', 'by the oak')"
    use = "await team.done(); return helpers.twice(state.n) + (await team.notes()).camp"
    monkeypatch.setattr(conversation, "CONTEXT_LIMIT", 10)
    with mock(program(keep, cost=0.6), chat("I camp by the oak.", cost=0.6), program(use)) as server:
        options = {"agents": 1, "goal": "Camp", "model": f"mock@{server.url}"}
        stopped = team(tmp_path, max_cost=1, **options)
        assert (stopped.reached, stopped.reason, len(server.requests)) == (False, "spending cap", 2)
        assert team(tmp_path, max_cost=2, **options).reached
    system, _ = server.requests[2].body["messages"]
    assert system["content"].endswith("I camp by the oak.")
    last = events(stopped.folder, "program")[-1]
    assert (last["id"], last["result"]) == (2, "42by the oak")
    assert [event["kind"] for event in events(stopped.folder, "kept")] == ["helper", "state", "memory"]
    assert verify(stopped.folder, policy="team").to_dict()["verdict"] == "verified"


@pytest.mark.realtime
def test_a_model_that_writes_no_program_ends_the_run_with_a_sealed_journal(tmp_path):
    with mock(chat("I would rather not.")) as server, pytest.raises(InvalidReply):
        team(tmp_path, agents=1, model=f"mock@{server.url}")
    assert events(tmp_path / "crew", "error")[-1]["fatal"]
    assert (tmp_path / "crew/manifest.json").exists()


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"allow_code": False}, "Pass --allow-code"),
        ({"agents": 0}, "from 1 to 8"),
        ({"goal": " "}, "A goal has"),
        ({"goal": "Kill the dragon"}, "Pass --model"),
        ({"model": "jev-1.13@http://127.0.0.1:1/v1"}, "cannot write programs"),
    ],
)
def test_bad_options_are_refused_before_anything_starts(tmp_path, options, says):
    with pytest.raises(BadOption, match=says):
        team(tmp_path, **options)
    assert not list(tmp_path.iterdir())


def test_the_page_names_every_call():
    page = (ROOT / "docs/team-agent.md").read_text("utf-8")
    assert [call for call in CALLS if f"`{call.partition('.')[2]}`" not in page] == []
