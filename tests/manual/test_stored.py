"""Files in each released format still open, whole. They are never edited; a new format adds its own."""

from pathlib import Path

from enderproof.analysis import open_run
from enderproof.verify import verify

STORED = Path(__file__).with_name("stored")


def test_a_run_of_format_1():
    run = open_run(STORED / "run-1")
    assert (run.dialect.name, run.claims.seed, run.events.height, run.rejected.height) == (
        "enderproof",
        "-42",
        12,
        0,
    )
    assert run.rows("SELECT action, ok, gained FROM steps") == [("chop", True, {"oak_log": 1})] * 3
    assert verify(run, "team")["seal-intact"].status == "pass"


def test_a_dialect_of_format_1():
    run = open_run(STORED / "dialect-1.jsonl", STORED / "dialect-1.toml")
    assert run.rows("SELECT actor, t, action, seconds, ok, z FROM steps") == [("ann", -2, "dig", 2, True, 3)]
    assert run.deaths["cause"].to_list() == ["lava"]


def test_a_policy_of_format_1():
    verdict = verify("fixtures/runs/nether-final-08", STORED / "policy-1.toml")
    assert (verdict.verdict, verdict["quick-fight"].status) == ("verified", "pass")
