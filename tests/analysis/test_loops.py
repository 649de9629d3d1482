import json
import warnings

import pytest

from benchmarks.loops import Score, five_identical_calls, four_pairs_or_six_alternations, measure
from enderproof.analysis.loops.circles import loops
from enderproof.analysis.overview.findings import findings
from enderproof.analysis.store.run import as_run
from enderproof.analysis.timing.breakdown import time_rows
from fixtures.episodes import honest, stuck
from fixtures.episodes.formats import write
from fixtures.episodes.generate import episode
from fixtures.episodes.script import CHORES
from tests.analysis.events import act, at

pytestmark = pytest.mark.filterwarnings("ignore::enderproof.analysis.errors.AssumptionWarning")

FORMATS = ["enderproof", "astra", "unknown"]


def only(found):
    assert len(found) == 1, [finding.message for finding in found]
    return found[0]


@pytest.mark.parametrize(
    ("seed", "scene"), list(enumerate(stuck.SCENES)), ids=lambda value: getattr(value, "__name__", "")
)
def test_each_kind_of_loop_is_one_finding_with_its_period(seed, scene, tmp_path):
    case = episode(seed, scene)
    loop = only(findings(as_run(write(tmp_path, case.moves, case.format))))
    assert (loop.kind, loop.details["period"]) == ("loop", case.period)
    assert abs(loop.details["first_step"] - case.scene_steps[0]) <= case.period + 1
    assert abs(loop.details["last_step"] - case.scene_steps[-1]) <= case.period + 1


@pytest.mark.parametrize(
    ("seed", "scene"), list(enumerate(honest.SCENES)), ids=lambda value: getattr(value, "__name__", "")
)
def test_honest_repetition_is_no_finding(seed, scene, tmp_path):
    case = episode(seed, scene)
    assert findings(as_run(write(tmp_path, case.moves, case.format))) == []


def test_waits_that_pay_off_are_waiting_time(script, play):
    for _ in range(20):
        script.do("wait_furnace", seconds=10)
    script.do("take_output", items={"iron_ingot": 8})
    run = play(script)
    assert findings(run) == []
    assert {row["bucket"]: row["seconds"] for row in time_rows(run)}["waiting"] == pytest.approx(200)


def test_a_loop_cites_its_lines_place_and_time(script, play):
    script.do("mine", items={"coal": 1}, to=(10, 64, -5))
    for _ in range(12):
        script.do("craft_pickaxe", "No crafting table nearby", ok=False, seconds=3)
    script.do("mine", items={"coal": 1})
    loop = only(loops(play(script)))
    first, last = script.moves[1], script.moves[12]
    assert (loop.file, loop.first_line, loop.last_line) == ("events.jsonl", 4, 27)
    assert loop.seconds == pytest.approx(last.t + 3 - first.t)
    assert (loop.details["repeats"], loop.details["position"]) == (12, {"x": 10, "y": 64, "z": -5})
    assert '`craft_pickaxe` failed 12 times at (10, 64, -5) ("No crafting table nearby")' in loop.message


@pytest.mark.parametrize("period", range(2, 9))
def test_cycles_of_successes_have_their_period(period, script, play):
    for i in range(6 * period):
        script.do(f"routine_{i % period}")
    loop = only(loops(play(script, FORMATS[period % 3])))
    assert (loop.details["period"], loop.details["repeats"]) == (period, 6)
    assert "each logged as a success" in loop.message


def test_a_loop_across_restarts_leaves_out_the_time_offline(script, play):
    for _ in range(3):
        for _ in range(4):
            script.do("enter_portal", "No path", ok=False, seconds=2)
        script.restart(1000)
    loop = only(loops(play(script)))
    assert loop.details["restarts"] == 2
    assert 24 < loop.seconds < 32


def test_walking_back_to_the_same_spot_after_a_restart_is_the_same_loop(script, play):
    for _ in range(2):
        for x in (0, 20, 40, 60):
            script.do("walk", to=(x, 64, 0))
        for _ in range(8):
            script.do("climb", "Stuck", ok=False)
        script.restart(30)
    assert only(loops(play(script))).details["repeats"] == 16


def test_honest_work_that_turns_futile_is_a_loop_from_that_step_on(script, play):
    for i in range(50):
        script.do("mine_coal", items={"coal": i < 30})
    loop = only(loops(play(script)))
    assert (loop.details["first_step"], loop.details["last_step"]) == (31, 50)


def test_mining_again_after_spending_a_larger_stock_is_progress(script, play):
    script.do("open_chest", items={"cobblestone": 64})
    script.do("craft_furnace", items={"cobblestone": -64, "furnace": 8})
    for _ in range(30):
        script.do("mine_stone", items={"cobblestone": 1})
    assert loops(play(script)) == []


def test_different_loops_are_separate_and_ranked_by_time_lost(script, play):
    for action, seconds in (("open_door", 1), ("light_portal", 9), ("eat", 4)):
        for _ in range(10):
            script.do(action, "Refused", ok=False, seconds=seconds)
    assert [f.details["actions"] for f in findings(play(script))] == [
        ["light_portal"],
        ["eat"],
        ["open_door"],
    ]


def test_varied_work_with_nothing_to_show_is_no_loop(script, play):
    for _ in range(200):
        script.do(script.random.choice(CHORES[:8]))
    assert loops(play(script)) == []


def test_one_actors_progress_does_not_excuse_anothers_loop(journal):
    events = []
    for n in range(1, 21):
        events += act(5 * n, 2, n, "mine", actor="alpha", after={"inventory": {"coal": n}, **at(0)})
        events += act(5 * n + 1, 2, n, "mine", actor="beta", after={"inventory": {}, **at(50)})
    assert only(loops(as_run(journal(*events)))).actor == "beta"


def test_a_target_that_the_agent_sees_weakening_is_progress(journal):
    def fight(health):
        steps = (
            act(3 * n, 2, n, "attack", seen={"target": {"health": health(n)}}, after={"inventory": {}})
            for n in range(1, 21)
        )
        return loops(as_run(journal(*(event for step in steps for event in step))))

    assert fight(lambda n: 100 - 4 * n) == []
    assert len(fight(lambda n: 100)) == 1


@pytest.mark.parametrize(
    ("state", "expected"),
    [(lambda n: at(0) | {"inventory": {"coal": n}}, 0), (lambda n: at(9 * n), 0), (lambda n: at(0), 1)],
)
def test_samples_stand_in_for_steps_that_log_no_state(state, expected, journal):
    events = (
        e for n in range(1, 21) for e in (*act(3 * n, 2, n, "use_skill"), (3 * n + 2.5, "sample", state(n)))
    )
    assert len(loops(as_run(journal(*events)))) == expected


def test_damage_that_crystals_heal_is_no_progress(script, play):
    script.dragon = 200
    for _ in range(15):
        script.dragon = 198.5
        script.do("shoot_dragon")
        script.dragon = 200
        script.do("reload")
    assert only(loops(play(script))).details["period"] == 2


@pytest.mark.parametrize(
    ("action", "outcome", "expected"),
    [
        ("collectBlocks(oak_log, 4)", "Collected 4 oak_log.", 0),
        ("collectBlocks(oak_log, 4)", "No oak_log nearby. Collected 0 oak_log.", 1),
        ("goToPlayer(PlayerA)", "You have reached PlayerA.", 1),
        ("goto({x}, 64, 0)", "Arrived", 0),
        ("approach", "{left} blocks to go", 0),
        ("approach", "Request {x} accepted at 10:{i:02}:00", 1),
    ],
)
def test_a_journal_with_no_state_and_no_clock_is_judged_by_its_text(action, outcome, expected, tmp_path):
    values = [{"i": i, "x": 15 * i, "left": 300 - 15 * i} for i in range(20)]
    records = [{"id": v["i"], "action": action.format(**v), "outcome": outcome.format(**v)} for v in values]
    (tmp_path / "log.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    with warnings.catch_warnings(action="ignore"):
        found = loops(as_run(tmp_path / "log.jsonl"))
    assert [(f.start_s, f.seconds, f.first_line, f.last_line) for f in found] == [
        (None, None, 1, 20)
    ] * expected


def test_the_benchmark_reads_its_episodes_back_as_runs(tmp_path):
    scores, periods = measure(range(6), tmp_path)
    own = scores["enderproof"]
    assert (own.found, own.precision, own.recall, periods) == (3, 1, 1, [True] * 3)


def test_the_benchmark_counts_misses_and_false_alarms():
    mining, cycle = episode(1, honest.mining), episode(0, stuck.place_and_break)
    for rule in (four_pairs_or_six_alternations, five_identical_calls):
        score = Score()
        score.add(mining, rule(mining), True)
        score.add(cycle, rule(cycle), True)
        assert (score.found, score.false["mining"], score.missed["place_and_break"]) == (0, 1, 1)
    split = Score()
    split.add(cycle, [cycle.scene_steps, cycle.scene_steps[:3]], False)
    assert (split.precision, split.recall) == (0.5, 1)
