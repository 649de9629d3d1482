import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enderproof.analysis.sharing.scrubber import Scrubber
from enderproof.analysis.store.run import open_run
from enderproof.analysis.store.tables import TABLES
from tests.reports.journals import PRIVATE, SEED, TELLTALES, saying

ALWAYS = {
    "key sk-ant-api03-AbCdEfGh1234567890_-xyz.": "key [redacted].",
    "cut sk-or-v1-9f8…": "cut [redacted]",
    "AIzaSyA1234567890abcdefghijklmnopqrstuv": "[redacted]",
    "Authorization: Bearer abcdef0123456789": "Authorization: [redacted] [redacted]",
    '{"apiKey": "hunter22", "key": "a0"}': '{"apiKey": "[redacted]", "key": "a0"}',
    "rcon.password=hunter22 next": "rcon.password=[redacted] next",
    "OPENAI_KEY=0123456789abcdef0123": "OPENAI_KEY=[redacted]",
    "at /home/zoë/bot/a.js:12:3": "at ~/bot/a.js:12:3",
    "file:///Users/jo/x": "file://~/x",
    "C:\\Users\\Jo Ann\\x": "~\\x",
    "in /root/bot": "in ~/bot",
    "ECONNREFUSED 192.168.1.20:25565": "ECONNREFUSED [address]",
    "Bot[/10.0.0.3:51234] logged in": "Bot[/[address]] logged in",
    "from 2001:db8::8a2e:7334 and ::1": "from [address] and [address]",
    "https://user:pw@llm.corp:8080/v1": "https://[address]/v1",
    "mc.example.de:25565, localhost:11434, tower:25565": "[address], [address], [address]",
    "ENOTFOUND mine.aternos.me": "ENOTFOUND [address]",
    "mail jo.ann+mc@example.co.uk now": "mail [address] now",
}
REDACTED = {
    "Steve died at (12.5, 64, -3)": "player1 died at ([position])",
    "mine_12_64_-3 then 1 2 3": "mine_[position] then [position]",
    "x=12 z: -4.5, towards (100, -200)": "x=[position] z: [position], towards ([position])",
    "steve/events.jsonl and Steven": "player1/events.jsonl and Steven",
    f"world {SEED}, Seed: 42": "world [seed], Seed: [seed]",
    'Said "I have it", but no': 'Said "[chat]", but no',
    "<Alex> hello there": "[chat]",
    "goToPlayer('Alex', 3)": "goToPlayer('[player]', 3)",
    "2,453,207 records": "2\u202f453\u202f207 records",
}
HARMLESS = [
    "Minecraft 1.16.5 at 12:30:45.120",
    "events.jsonl:25565 and agent.mjs:120:7 and alpha/programs.jsonl:19-25",
    "minecraft:oak_log openai/gpt-6-astra task-0123456789abcdefghij",
    "std::vector, mineflayer@4.20.1, bot.entity.position, /home",
    '{"input_tokens":1234567890123456,"key":"a0"}',
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    text = "Steve at (7000, 64, -3141)\n" + "\n".join(PRIVATE.values())
    return open_run(saying(tmp_path_factory.mktemp("sharing") / "run", text, "Steve", seed=SEED))


@pytest.fixture(scope="module")
def scrubbers(run):
    return {redact: Scrubber(run, redact) for redact in (False, True)}


@pytest.mark.parametrize(("redact", "cases"), [(False, ALWAYS | {t: t for t in HARMLESS}), (True, REDACTED)])
def test_python_and_sql_scrub_alike(run, scrubbers, redact, cases):
    safe = scrubbers[redact]
    assert {text: safe.text(text) for text in cases} == cases
    rows = run.rows(f"SELECT v, {safe.sql('v')} FROM unnest($texts) AS texts(v)", texts=list(cases))
    assert dict(rows) == cases


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*PRIVATE.values(), *ALWAYS, '"', "é", "x"])),
    st.sampled_from(" \n\t\"'=(中"),
    st.booleans(),
)
def test_a_scrubbed_record_is_still_json(parts, between, ascii_only):
    scrubbed = Scrubber().text(json.dumps({"text": between.join(parts), "n": 1}, ensure_ascii=ascii_only))
    assert json.loads(scrubbed)["n"] == 1
    assert [word for word in TELLTALES if word in scrubbed.lower()] == []


@pytest.mark.parametrize("redact", [False, True])
def test_every_table_keeps_its_shape_and_loses_what_is_private(run, scrubbers, redact):
    private = [*TELLTALES, *(["steve", "3141", SEED[1:]] if redact else [])]
    before = after = ""
    for table in TABLES:
        whole, safe = run.frame(f"FROM {table}"), run.frame(scrubbers[redact].select(table))
        assert (safe.schema, safe.height) == (whole.schema, whole.height)
        before, after = before + str(whole.rows()).lower(), after + str(safe.rows()).lower()
    assert [word for word in private if word in before] == private
    assert [word for word in private if word in after] == []
    records = run.value(f"SELECT count(data) FROM ({scrubbers[redact].select('events')})")
    assert records == (0 if redact else run.value("SELECT count(*) FROM events"))


def test_values_lose_named_secrets_and_with_redact_positions(scrubbers):
    value = {"api_key": "abc", "key": "a0", "at": [{"position": {"x": 1}, "who": "Steve"}], "n": 3}
    assert scrubbers[False].value(value) == value | {"api_key": "[redacted]"}
    assert scrubbers[True].value(value)["at"] == [{"position": None, "who": "player1"}]


def test_a_key_of_this_environment_is_removed_whatever_its_shape(monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", "p@ss+w0rd(77)")
    assert Scrubber().text("sent p@ss+w0rd(77) twice") == "sent [redacted] twice"


def test_players_stay_apart_when_one_is_called_player1():
    safe = Scrubber(redact=True, names=["Alex", "player1"])
    assert len(set(re.findall(r"\w+", safe.text("Alex player1")))) == 2
