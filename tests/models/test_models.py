import json
import threading

import pytest

from enderproof.agent.models import errors
from enderproof.agent.models.budget import Budget
from enderproof.agent.models.client import Client
from enderproof.agent.models.controller import choose
from enderproof.agent.models.endpoint import Endpoint
from enderproof.agent.models.planner import Plan, plan
from enderproof.analysis.models.prices import Price, Prices
from enderproof.analysis.store.run import open_run
from enderproof.capture.journal.writer import Journal
from tests.journal.schema import events
from tests.models.mock import DRIP, chat, error, mock, reply

KEY = "mock-key-0123456789"
OPTIONS = {"light": "Light the portal", "wait": "Wait"}
WAIT = chat({"action": "wait"})
JEV = "typesafe/jev-1.13"


def decided(choice, **answer):
    usage = {"input_tokens": 2000, "output_tokens": 30, "cost": 0.000084}
    return reply(
        {"model": f"{JEV}-20260917", "answers": {"action": {"choice": choice, **answer}}, "usage": usage}
    )


@pytest.fixture
def journal(tmp_path, monkeypatch):
    monkeypatch.setenv("MOCK_AUTH", KEY)
    with Journal(tmp_path / "run") as journal:
        yield journal


def client(journal, server, model="mock", budget=None, **options):
    return Client(journal, Endpoint.parse(f"{model}@{server.url}#MOCK_AUTH"), budget, backoff_s=0, **options)


def ask(client):
    return choose(client, "Pick", {"stage": "entry"}, OPTIONS)


def test_the_planner(journal):
    said = {"objective": "Loot", "targets": {"minecraft:flint": 1}, "waypoint": {"x": 1, "y": 2, "z": 3}}
    usage = {
        "prompt_tokens": 20,
        "prompt_tokens_details": {"cached_tokens": 8},
        "completion_tokens": 5,
        "cost": 0.5,
    }
    with mock(chat(f"```json\n{json.dumps(said)}\n```", **usage)) as server:
        answer = plan(client(journal, server), "Plan", {"stage": "entry"}, trigger="stage")
    assert answer.value == Plan("Loot", {"flint": 1}, {"x": 1, "y": 2, "z": 3})
    [request] = server.requests
    assert (request.path, request.headers["Authorization"]) == ("/api/v1/chat/completions", f"Bearer {KEY}")
    assert request.body["response_format"] == {"type": "json_object"}
    assert events(journal.folder, "model_request")[0]["request"] == request.body
    sql = "SELECT role, model, trigger, input_tokens, cached_tokens, output_tokens, cost_usd FROM model_calls"
    assert open_run(journal.folder).rows(sql) == [("planner", "mock-20260101", "stage", 20, 8, 5, 0.5)]


@pytest.mark.parametrize(
    "said",
    [{}, {"objective": "a", "targets": {"x": "two"}}, {"objective": "a", "waypoint": {"x": 1e99}}, "[]"],
)
def test_an_unusable_plan(journal, said):
    with mock(chat(said)) as server, pytest.raises(errors.InvalidReply):
        plan(client(journal, server), "Plan", {})


def test_the_decisions_protocol(journal):
    with mock(decided("a0", probabilities={"a0": 0.93, "a1": 0.07})) as server:
        answer = ask(client(journal, server, JEV))
    assert server.requests[0].path == "/api/alpha/decisions"
    assert server.requests[0].body == {
        "model": JEV,
        "state": '{"stage":"entry"}',
        "questions": {
            "action": {
                "type": "choice",
                "instructions": "Pick",
                "criteria": {"a0": "Light the portal", "a1": "Wait"},
            }
        },
    }
    assert (answer.value.key, answer.model, answer.usage.input_tokens) == ("light", f"{JEV}-20260917", 2000)
    assert [option["probability"] for option in answer.value.offered] == [0.93, 0.07]


def test_a_chat_controller_is_held_to_the_legal_keys(journal):
    with mock(chat({"action": "fly"}), chat("<think>hm</think>" + '{"action": "wait"}')) as server:
        assert ask(client(journal, server)).value.key == "wait"
    schema = server.requests[0].body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["action"]["enum"] == list(OPTIONS)
    assert [event["ok"] for event in events(journal.folder, "model_reply")] == [False, True]


@pytest.mark.parametrize("model", ["mock", JEV])
@pytest.mark.parametrize(
    ("given", "raised", "requests"),
    [
        (error(500), errors.NoReply, 3),
        (error(429), errors.NoReply, 3),
        (error(402, Retry_After=0), errors.NoReply, 3),
        (reply({"error": {"code": 502, "message": "down"}}), errors.NoReply, 3),
        (reply(b" " * 5_000_000), errors.NoReply, 3),
        (DRIP, errors.NoReply, 3),
        (reply(b"<html>\xff"), errors.InvalidReply, 3),
        (reply({"choices": [{"message": {"content": None}}], "usage": []}), errors.InvalidReply, 3),
        (decided("a7"), errors.InvalidReply, 3),
        (error(402), errors.OutOfCredit, 1),
        (reply({"error": {"code": "insufficient_quota"}}, 429), errors.OutOfCredit, 1),
        (error(401, f"Bad key {KEY}"), errors.Refused, 1),
        (error(404), errors.Refused, 1),
        (reply(b"", 307, Location="/elsewhere"), errors.Refused, 1),
        (error(429, Retry_After=86400), errors.ModelStop, 1),
        (error(503, Retry_After="Fri, 01 Jan 2100 00:00:00 GMT"), errors.ModelStop, 1),
    ],
)
def test_every_failure_ends_in_a_readable_journal(journal, model, given, raised, requests):
    with mock(given) as server, pytest.raises(raised) as caught:
        ask(client(journal, server, model, timeout_s=0.2 if given is DRIP else 60))
    found = events(journal.folder)
    assert [event["type"] for event in found] == ["model_request", "model_reply"] * requests
    assert all(event["error"] and not event["ok"] for event in found[1::2])
    assert KEY not in json.dumps(found) + str(caught.value)


def test_a_closed_endpoint(journal):
    with mock(WAIT) as server:
        pass
    with pytest.raises(errors.NoReply, match="Cannot reach"):
        ask(client(journal, server))


def test_retry_after_holds_even_the_next_call(journal):
    with mock(error(429, Retry_After=0.3), WAIT) as server:
        once = client(journal, server, attempts=1)
        with pytest.raises(errors.NoReply):
            ask(once)
        assert ask(once).value.key == "wait"
    assert server.requests[1].at - server.requests[0].at >= 0.3


def test_stopping_ends_a_wait(journal):
    stop = threading.Event()
    with mock(lambda _: stop.set() or DRIP) as server, pytest.raises(errors.Cancelled):
        ask(client(journal, server, stop=stop))
    assert not events(journal.folder)[-1]["ok"]


def test_the_cap_counts_invalid_replies_and_outlives_a_restart(journal):
    with mock(chat("nonsense", cost=0.6)) as server:
        for _ in range(2):
            with pytest.raises(errors.OverBudget, match=r"\$1.2000"):
                ask(client(journal, server, budget=Budget(journal, 1)))
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("prices", "says"), [(None, "reports no cost"), (Prices({"*": Price(2, 2, 0)}), "spent")]
)
def test_a_cap_needs_a_cost_or_a_price(journal, prices, says):
    with mock(chat({"action": "wait"}, prompt_tokens=10**6)) as server:
        capped = client(journal, server, budget=Budget(journal, 1, prices))
        ask(capped)
        with pytest.raises(errors.OverBudget, match=says):
            ask(capped)


def test_a_local_model_gets_no_key_and_costs_nothing(journal, monkeypatch):
    for name in ("OPENROUTER_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, KEY)
    with mock(WAIT) as server:
        local = Client(journal, Endpoint.parse(f"mock@{server.url}"), Budget(journal, 0))
        ask(local)
        ask(local)
    assert [request.headers["Authorization"] for request in server.requests] == [None, None]


@pytest.mark.parametrize(
    ("spec", "url", "key"),
    [
        ("openai/gpt-6-astra", "https://openrouter.ai/api/v1/chat/completions", KEY),
        (JEV, "https://openrouter.ai/api/alpha/decisions", KEY),
        ("m@https://openrouter.ai.example/v1/", "https://openrouter.ai.example/v1/chat/completions", None),
        ("m@2025@http://localhost:8080", "http://localhost:8080/v1/chat/completions", None),
    ],
)
def test_where_a_key_may_go(monkeypatch, spec, url, key):
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    endpoint = Endpoint.parse(spec)
    assert (endpoint.url, endpoint.key) == (url, key)
    assert KEY not in repr(endpoint)


@pytest.mark.parametrize(
    "spec",
    [
        "",
        "m@localhost:8080",
        "m@http://openrouter.ai/api/v1",
        "m@https://host.example/v1#NOT_SET",
        f"m@https://me:{KEY}@host.example/v1",
        f"m@https://host.example/v1?key={KEY}",
        f"m@https://host.example/v1#{KEY}",
    ],
)
def test_a_bad_endpoint_is_refused_without_quoting_a_key(monkeypatch, spec):
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    with pytest.raises(errors.BadEndpoint) as caught:
        Endpoint.parse(spec)
    assert KEY not in str(caught.value)


def test_a_script_is_named_so(journal):
    assert (
        ask(Client(journal, Endpoint.scripted("idle", lambda _: {"action": "wait"}))).model == "scripted/idle"
    )
