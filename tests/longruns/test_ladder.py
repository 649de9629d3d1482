import pytest

from enderproof.analysis.forensics.incidents import incidents
from enderproof.analysis.forensics.sections import sections
from enderproof.analysis.overview.findings import findings
from enderproof.analysis.store.run import as_run
from fixtures.ladder.generate import BLOCKS, DEADLOCK_SHARE, SHUTTLE_SWITCHES, TIERS, generate


def test_every_planted_fault_is_found(faulty_ladder):
    ladder = sections(faulty_ladder)["ladder"]
    assert faulty_ladder.claims.provenance == "synthetic"
    assert [row["tier"] for row in ladder["out_of_reach"]] == list(BLOCKS)
    assert [(row["tier"], row["reached"]) for row in ladder["premature_calls"]] == [(7, 2)]
    assert ladder["model_attempts"] == 1
    assert [(row["begun"], row["remaining"]) for row in ladder["abandoned"]] == [(True, 4), (True, 4)]
    assert [row["seconds"] for row in ladder["deadlocks"]] == [
        pytest.approx(4 * 3600 * DEADLOCK_SHARE, abs=1)
    ]
    (shuttle,) = (one for one in incidents(faulty_ladder) if one.kind == "shuttle")
    assert shuttle.details["switches"] == SHUTTLE_SWITCHES
    assert '"intention"' in faulty_ladder.record(shuttle.file, shuttle.first_line)


def test_a_clock_that_restarts_from_zero_gives_no_negative_time(faulty_ladder):
    assert faulty_ladder.value("SELECT count(*) FROM clock_faults WHERE kind = 'restart'") == 1
    seconds = [row["seconds"] for row in sections(faulty_ladder)["ladder"]["tiers"]]
    assert min(seconds) > 0
    assert sum(seconds) == pytest.approx(4 * 3600, abs=21)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_clean_run_has_its_figures_and_no_finding(tmp_path, seed):
    run = as_run(generate(tmp_path, seed=seed, hours=1, faults=()))
    ladder = sections(run)["ladder"]
    assert findings(run) == []
    assert [row["name"] for row in ladder["tiers"]] == [tier.name for tier in TIERS]
    assert {row["tier"]: tuple(row["results"]) for row in ladder["escalations"]} == BLOCKS
    assert [row["outcome"] for row in ladder["escalations"]] == ["resolved", "resolved", "plan_resumed"]
    assert ladder["tiers"][-1]["completed_s"] == pytest.approx(3600, abs=0.1)
    assert ladder["abandoned"] == []
    assert ladder["switches"] == run.journals[0].read_text().count('"preempted"') > 0


@pytest.mark.parametrize(
    ("fault", "kinds"),
    [
        ("clock_restart", set()),
        ("shuttle", {"loop"}),
        ("model_out_of_reach", {"model_out_of_reach", "premature_call"}),
        ("deadlock", {"stall"}),
    ],
)
def test_each_fault_switches_on_alone(tmp_path, fault, kinds):
    assert {one.kind for one in findings(as_run(generate(tmp_path, hours=1, faults=[fault])))} == kinds


def test_an_episode_is_one_finding_that_says_what_else_it_is(faulty_ladder):
    told = {one.kind: one for one in findings(faulty_ladder) if "also" in one.details}
    assert {kind: one.details["also"] for kind, one in told.items()} == {
        "loop": "shuttle",
        "stall": "deadlock",
    }
    assert told["loop"].details["switches"] == SHUTTLE_SWITCHES
    assert "left both unfinished" in told["loop"].message and "deadlocked" in told["stall"].message


def test_a_seed_gives_the_same_bytes(tmp_path):
    runs = [generate(tmp_path / str(n), hours=1, seed=seed) for n, seed in enumerate((5, 5, 6))]
    first, again, other = ((run / "events.jsonl").read_bytes() for run in runs)
    assert first == again != other
