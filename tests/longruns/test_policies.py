import shutil

import pytest

from enderproof.verify.verification import verify
from fixtures.ladder.generate import generate as ladder
from fixtures.team.generate import generate as team
from tests.verify.failing import fails


def failures(verdict):
    return {check["id"] for check in verdict.to_dict()["checks"] if check["status"] in ("fail", "unproven")}


@pytest.mark.parametrize(
    ("faults", "failing"),
    [
        ([], set()),
        (["clock_restart"], set()),
        (["shuttle"], {"fair-preemption"}),
        (["model_out_of_reach"], {"model-only-when-blocked"}),
        (["deadlock"], {"no-long-stall"}),
    ],
)
def test_the_ladder_policy(tmp_path, faults, failing):
    verdict = verify(ladder(tmp_path, hours=1, faults=faults), policy="ladder")
    assert failures(verdict) == failing
    assert verdict.to_dict()["verdict"] == ("failed" if failing else "verified")


def test_the_ladder_policy_needs_only_the_journal(tmp_path):
    folder = ladder(tmp_path, hours=1, faults=())
    for name in ("manifest.json", "run-config.json"):
        (folder / name).unlink()
    assert failures(verify(folder, policy="ladder")) == set()


def test_a_team_with_deaths_restarts_and_a_rollback_is_verified(short_team):
    verdict = verify(short_team.folder, policy="team")
    assert failures(verdict) == set()
    assert [verdict[name].status for name in ("no-assistance", "kill-witnessed")] == ["pass", "pass"]


def test_the_team_policy_needs_only_the_journal(tmp_path):
    folder = team(tmp_path, hours=4, structured=False)
    shutil.rmtree(folder / "server")
    verdict = verify(folder, policy="team")
    assert (failures(verdict), verdict["kill-witnessed"].status) == (set(), "pass")


def test_a_gift_from_the_console_fails_the_team(tmp_path, short_team):
    folder = shutil.copytree(short_team.folder, tmp_path / "helped")
    log = folder / "server/logs/latest.log"
    lines = log.read_text().splitlines(keepends=True)
    lines.insert(10, f"{lines[9][:10]} [Server thread/INFO]: [Rcon: Gave 64 [Arrow] to beta]\n")
    log.write_text("".join(lines))
    assert "no-assistance" in failures(verify(folder, policy="team"))


@pytest.mark.parametrize("name", ["team-two-agents", "team-five-days"])
def test_real_teams_that_claim_no_kill(shared, name):
    assert failures(verify(shared / "corpus/journals" / name, policy="team")) == set()


def claim_kill(pair, dimension):
    for agent in pair.agents:
        for t in (90, 120):
            pair.ran(t, agent, dimension=dimension)
    pair.log(100, "ann", "milestone", name="kill_dragon")
    pair.say(101, "ann", "ann has made the advancement [Free the End]")
    return verify(pair.open(), policy="team")["kill-witnessed"].status


def test_a_kill_on_the_agents_word_alone_is_unproven(pair):
    assert claim_kill(pair, "the_end") == "unproven"


@fails("kill-witnessed")
def test_a_kill_from_outside_the_end_fails(pair):
    assert claim_kill(pair, "overworld") == "fail"


@pytest.mark.parametrize(("speaker", "status"), [("ann", "pass"), ("[ann]", "unproven")])
def test_only_the_game_announces_a_kill(pair, speaker, status):
    pair.heard(100, f"{speaker} has made the advancement [Free the End]")
    assert claim_kill(pair, "the_end") == status
