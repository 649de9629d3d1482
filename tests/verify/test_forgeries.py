import ast
from dataclasses import replace
from pathlib import Path

import pytest

from enderproof.verify.checks.catalogue import all_checks
from enderproof.verify.policies.loading import load_policy, selected
from enderproof.verify.verification import verify
from fixtures.forgeries import FORGERIES
from fixtures.tampering import Copy

# Damage and a guessed mapping contradict nothing, so these can only leave a run unproven.
NEVER_FAIL = {"journal-intact", "telemetry-unbroken", "dialect-reviewed", "own-log-placed"}


def caught(name, copy):
    forgery = FORGERIES[name]
    line = forgery.forge(copy)
    policy = load_policy(forgery.policy)
    assert forgery.check in {one.id for one in selected(policy)}
    verdict = verify(copy.save(), replace(policy, checks=(forgery.check,)), hashes=False)
    result = verdict[forgery.check]
    assert result.status == forgery.status, result.message
    assert not verdict and "broke" not in result.details
    if line:
        assert ("events.jsonl", line) in [(place.file, place.line) for place in result.evidence], result


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_caught_at_its_line(name, copy):
    caught(name, copy)


@pytest.mark.parametrize(
    "name",
    ["end_never_visited", "teleport", "items_from_nowhere", "selected_changed", "snap_turn_reported_small"],
)
def test_a_forgery_of_the_stand_in_is_caught(name, shared, tmp_path):
    caught(name, Copy(shared / "standin/runs/nether-final-08", tmp_path))


def test_every_check_has_a_test_in_which_it_fails():
    covered = {one.check for one in FORGERIES.values() if one.status == "fail"}
    for path in Path(__file__).parents[1].rglob("test_*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "fails":
                covered |= {argument.value for argument in node.args if isinstance(argument, ast.Constant)}
    assert set(all_checks()) - covered - NEVER_FAIL == set()
