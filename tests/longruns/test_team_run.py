"""The generated team against the paper's figures."""

import json
from collections import Counter
from pathlib import Path

import pytest

from enderproof.analysis.forensics.cost import cost
from enderproof.analysis.forensics.incidents import incidents
from enderproof.analysis.forensics.sections import sections
from enderproof.analysis.models.prices import read_prices
from enderproof.analysis.overview.findings import findings
from enderproof.analysis.store.run import as_run
from fixtures.team import figures
from fixtures.team.figures import at
from fixtures.team.generate import generate


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return as_run(generate(tmp_path_factory.mktemp("team")))


@pytest.fixture(scope="module")
def found(run):
    return sections(run)


def has(section, **expected):
    assert {key: section[key] for key in expected} == expected


def test_the_papers_figures(run, found):
    team, programs, fight = found["team"], found["programs"], found["fight"]
    assert run.claims.provenance == "synthetic"
    has(team, agents=4, won_s=at(27, 14), server_restarts=6, messages=229)
    assert team["downtime_s"] == pytest.approx(20 * 60, abs=30)
    assert team["totals"][0]["active_h"] == pytest.approx(at(26, 54) / 3600, abs=0.01)
    has(programs, programs=2783, kept_items=146, helpers=42, guarded=1519, timed_out=390, failed=560)
    assert programs["distinct_lines"] > 60_000
    assert next(row["programs"] for row in programs["kept"] if row["kind"] == "helper") == 655
    has(found["casualties"], deaths=605, by_dragon=69, between_programs=38, deliberate=12)
    times = {row["name"]: row["t"] for row in team["milestones"]}
    has(times, nether_portal_lit=at(1, 42), end_portal_lit=at(13, 17), enter_end=at(13, 33))
    has(found["search"], located_s=at(10, 46), error_m=43)
    assert len(found["search"]["throws"]) == 2
    has(fight, crystals_s=at(4, 40), last_crystal_s=at(26, 34), lowest_health_before_last_crystal=198.5)
    has(fight, last_hit_by="beta", healed=13.5, damage=213.5)
    assert [row["crystals"] for row in fight["by_agent"]] == [6, 3, 1]
    assert [row["role"] for row in team["roles"] if row["actor"] == "alpha"] == [
        "building",
        "crafting",
        "fighting",
    ]


@pytest.mark.parametrize(("prices", "dollars"), [("low", 520), ("high", 1040)])
def test_cost_under_two_price_lists(run, prices, dollars):
    spent = cost(run, read_prices(Path(figures.__file__).with_name(f"prices-{prices}.toml")))
    has(spent, calls=24_000, input_tokens=1_350_000_000, cache_share=0.91, cost_usd=dollars)
    for breakdown in ("by_agent", "by_model", "by_milestone"):
        assert sum(row["cost_usd"] for row in spent[breakdown]) == pytest.approx(dollars)


def test_the_papers_incidents(run):
    kinds = Counter(one.kind for one in incidents(run))
    single = dict.fromkeys(("items_lost", "items_recovered", "rollback", "false_claim"), 1)
    assert kinds == {"idle_death": 38, "stale_program": 23, **single}
    one = {finding.kind: finding for finding in incidents(run)}
    has(one["items_lost"].details, items={"blaze_powder": 12})
    has(one["items_recovered"].details, items={"ender_eye": 12}, recovered_by="delta", spare_s=150)
    assert one["rollback"].details["items"]["ender_eye"] == 14
    said, state = (run.record(place.file, place.line) for place in one["false_claim"].evidence)
    assert "Fourteen eyes" in said
    assert json.loads(state)["status"]["inventory"] == {}


def test_free_text_alone_shows_the_same_incidents(tmp_path, short_team):
    bare = as_run(generate(tmp_path, hours=4, seed=2, structured=False))
    told = [
        [(one.kind, one.actor, one.start_s, one.details) for one in incidents(run)]
        for run in (bare, short_team)
    ]
    assert told[0] == told[1]
    assert len({kind for kind, *_ in told[0]}) == 6
    assert {"search", "fight"} == sections(short_team).keys() - sections(bare).keys()


@pytest.mark.parametrize(("seed", "structured"), [(3, True), (4, False)])
def test_a_clean_run_has_no_finding(tmp_path, seed, structured):
    run = as_run(generate(tmp_path, hours=4, seed=seed, faults=(), structured=structured))
    assert findings(run) == []
    has(sections(run)["casualties"], deliberate=0, between_programs=0)


def test_a_seed_gives_the_same_bytes(tmp_path, short_team):
    again = generate(tmp_path, hours=4, seed=2)
    files = [path.relative_to(again) for path in again.rglob("*.*")]
    assert len(files) > 20
    assert all((again / name).read_bytes() == (short_team.folder / name).read_bytes() for name in files)
